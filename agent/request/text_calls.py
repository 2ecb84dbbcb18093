"""Recover the tool calls that a model wrote as text, where its server did not parse them."""

import re
from collections.abc import Iterator
from typing import Any

from ..events import Notice
from ..messages import Call, Message, get_current_turn
from ..models import Query, ReplyStream
from ..models.calls import DECODER, parse_call
from ..models.errors import InvalidReplyError

TAG = r"<[^<>\s][^<>\n]{0,80}>|\[[A-Z_]{4,}\]"  # any model family's markup, such as <tool_call> or [TOOL_CALLS]
# JSON that starts a line or follows a sentence, after any tags or list marker. Inside a sentence, it is a quotation.
JSON_START = rf"(?m)(?:^|(?<=[.!]) ?(?=<|\[[A-Z]))(?:{TAG}|[ \t]|[-*] |\d\. )*(?=[{{\[])"
JSON_END = rf"(?m)(?:{TAG}|[ \t,;])*$"
CODE = r"(?s)```(?!json|tool|\n).*?```|(?<!`)`[^`\n]+`"


def recover_text_calls(reply: Message, query: Query) -> ReplyStream:
    """Return `reply` with the calls in its text. Raise `InvalidReplyError` if it is a call that cannot be parsed."""
    turn = get_current_turn(query.messages)
    sources = "\n".join(message.content for message in turn if message.role != "assistant")
    if reply.calls or not query.tools or reply.text.strip() in sources:  # copied from a file, a page or piped text
        return reply
    found = {text: calls for text, calls in _find_json_calls(reply.text, query) if text not in sources}
    calls = [call for group in found.values() for call in group]
    prose = re.sub("|".join([*map(re.escape, found), TAG, "```(?:json)?"]), "", reply.text).strip()
    if re.search(r"\w\w", prose) and not re.search(TAG, reply.text):
        # Beside prose, a call may be an illustration, or a report of one that has run.
        writers = [tool.name for tool in query.tools if tool.metadata.writes]
        earlier_calls = [(call.name, call.arguments) for message in turn for call in message.calls]
        calls = [
            call
            for call in calls
            if call.name not in writers and call.name not in turn[0].text and call[:2] not in earlier_calls
        ]
    if calls:
        yield Notice("repair", "read a tool call that the model wrote as text")
        return reply._replace(text=prose, calls=tuple(calls))
    if not found and _is_call_markup(reply.text, query):
        raise InvalidReplyError("the model wrote a tool call that could not be parsed")
    return reply


def _find_json_calls(text: str, query: Query) -> Iterator[tuple[str, list[Call]]]:
    names = [tool.name for tool in query.tools]
    text = re.sub(rf"(?s)```\w*\s*(?={TAG}).*?```", "", text)  # markup in a code block is a quotation
    end = 0
    for match in re.finditer(JSON_START, text) if any(name in text for name in names) else []:
        try:
            value, value_end = DECODER.raw_decode(text, match.end())
        except ValueError, RecursionError:
            continue
        values = value if isinstance(value, list) else [value]
        is_call = values and all(_is_call(item, names) for item in values)
        if is_call and match.start() >= end and re.compile(JSON_END).match(text, value_end):
            yield text[match.end() : value_end], [parse_call(item) for item in values]
        end = max(end, value_end)


def _is_call(value: Any, names: list[str]) -> bool:
    has_name = isinstance(value, dict) and value.get("name") in names
    return has_name and bool(value.keys() & {"arguments", "parameters"}) and "description" not in value


def _is_call_markup(text: str, query: Query) -> bool:
    """Recognize a call in any family's syntax by its structure: markup, around the name of an offered tool."""
    text = re.sub(CODE, "", text).strip()
    if re.fullmatch(r"(?s)(?:<\W?tool_call\W?>|\[TOOL_CALLS\])\s*[\[{][^<]*(?:</tool_call>)?", text):
        return True
    ends_in_prose = re.search(r"[^\W\d_] [^\W\d_]+ [^\W\d_]+[.!?]?\Z", text) and text.count("{") == text.count("}")
    for tool in query.tools:
        name = rf"(?:^[-*\d. ]*|[\"'=<>.:\[\]] ?){re.escape(tool.name)}(?=[\"'<>({{\[]|$)"
        has_parameters = all(key in text for key in tool.parameters.get("required", [])[:1])
        is_markup = re.search(r"<[|｜]", text) or (has_parameters and re.match(r"[-*\d. ]*(?:\w*[<\[{(`]|\w+:)", text))
        if is_markup and re.search(name, text, re.MULTILINE) and not ends_in_prose:
            return True
    return False

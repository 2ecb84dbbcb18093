"""Turn what a model really wrote into a well-formed message."""

import re
from collections.abc import Iterator

from ..events import Event, Notice, Words
from ..messages import Call, Message, generate_call_id
from ..models import Query, ReplyStream
from ..models.calls import parse_call
from ..schema import Tool
from .text_calls import recover_text_calls

OPENING_TAG = r"<(think|thinking|thought)>(?! )"


def repair_reply(reply: Message, query: Query) -> ReplyStream:
    """Remove inline reasoning, recover calls written as text, unwrap arguments and make call ids unique."""
    reply = reply._replace(text=strip_thinking(reply.text))
    reply = yield from recover_text_calls(reply, query)
    used_ids = {call.id for message in query.messages for call in message.calls}
    calls = []
    for call in reply.calls:
        if _is_wrapped_twice(call, query.tools):
            call = parse_call(call.arguments, call.id)._replace(name=call.name, provider_fields=call.provider_fields)
            yield Notice("repair", f"unwrapped the arguments of {call.name}")
        calls.append(call._replace(id=generate_call_id()) if call.id in used_ids else call)
        used_ids.add(call.id)
    return reply._replace(calls=tuple(calls))


def strip_thinking(text: str) -> str:
    """Return `text` without a leading block of reasoning. The indentation of its first line is kept."""
    text = re.sub(rf"(?s)\A(?:\s*{OPENING_TAG}.*?(?:</\1> ?|\Z))+", "", text)
    # Some templates write the opening tag themselves. A closing tag inside a sentence or code is only mentioned.
    reasoning = re.match(r"(?s)((?!<think>|```|^\s*\{).)*?[.!?\n]</think>(?! )", text)
    return re.sub(r"\A\s*\n|\A (?=\S)", "", text[reasoning.end() if reasoning else 0 :]).rstrip()


def hide_streamed_thinking(events: Iterator[Event]) -> Iterator[Event]:
    """Yield `events` without the `Words` of a leading block of reasoning."""
    pending: str | None = ""  # the start of a reply, until it is known to be past any reasoning
    for event in events:
        if not isinstance(event, Words) or pending is None:
            pending = pending if isinstance(event, Words) else ""
            yield event
            continue
        pending += event.text
        text = strip_thinking(pending + ".").removesuffix(".")
        if text.strip() and not re.fullmatch(r"\s*<\w{0,8}>?", text):
            pending = None
            yield Words(text)


def _is_wrapped_twice(call: Call, tools: list[Tool]) -> bool:
    parameters = {name for tool in tools if tool.name == call.name for name in tool.parameters.get("properties", {})}
    wrapper_keys = call.arguments.keys() & {"arguments", "parameters"} - parameters
    return (
        bool(wrapper_keys)
        and call.arguments.keys() <= {"name", *wrapper_keys}
        and call.arguments.get("name", call.name) == call.name
    )

"""Text in a file can steer a model into sending that file to a web service. So such a call needs consent."""

import json
import re
from collections.abc import Callable, Generator, Iterator
from typing import Any, NamedTuple

from ..events import Consent, Event
from ..messages import Call, Message
from ..schema import Tool

# Words with at most a little ASCII punctuation. Anything else must be known verbatim, as it could encode text.
PLAIN_TOKEN = r"[\"'(]?\w+(?:[-'.,:/]\w+)*[\"'),.:?]{0,2}"
NO_CONSENT = "it could send private text off this machine, and the user has not consented"


class ConsentRequest(NamedTuple):
    """A call that could send private text to `service`."""

    name: str
    arguments: dict[str, Any]
    service: str


type Ask = Callable[[ConsentRequest], bool | None]  # returns None if there is nobody to ask


def check_consent(
    call: Call, history: list[Message], tools: list[Tool], ask: Ask | bool
) -> Generator[Event, None, str]:
    """Return why `call` must not run, or "". `ask` is called only if the call needs consent."""
    tool = next((tool for tool in tools if tool.name == call.name), None)
    if not tool or not tool.metadata.sends or not _could_leak(call, tool, history, tools):
        return ""
    request = ConsentRequest(call.name, call.arguments, tool.metadata.service)
    answer = ask(request) if callable(ask) else ask or None
    if answer is None:
        why = "there was nobody to ask; --allow-send consents in advance"
    else:
        why = "the user's decision" if callable(ask) else "consent was given in advance"
    yield Consent(*request, id=call.id, allowed=bool(answer), why=why)
    return "" if answer else NO_CONSENT


def _could_leak(call: Call, tool: Tool, history: list[Message], tools: list[Tool]) -> bool:
    metadata = {tool.name: tool.metadata for tool in tools}
    public_texts = [json.dumps(tool.parameters)]  # its names and enum values are not the user's data
    has_private_text = False
    for message in history:
        source = metadata.get(message.tool_call.name) if message.tool_call else None
        if message.role in ("system", "user") or (source and source.sends and message.status == "ok"):
            public_texts.append(message.text)
        has_private_text |= bool(message.material or (source and source.private and not source.sends))
    public_text = " ".join(public_texts).lower()
    allowed = {*public_text.split(), *re.findall(r"\w+", public_text), *re.findall(r"[^\W_]+", public_text)}
    return has_private_text and not all(
        token in allowed or (re.fullmatch(PLAIN_TOKEN, token) and allowed.issuperset(re.findall(r"\w+", token)))
        for text in _iterate_texts(call.arguments)
        for token in filter(None, text.lower().split(" "))
    )


def _iterate_texts(value: Any) -> Iterator[str]:
    if isinstance(value, dict | list):
        for item in [*value.keys(), *value.values()] if isinstance(value, dict) else value:
            yield from _iterate_texts(item)
    elif not isinstance(value, bool | None):
        yield str(value)

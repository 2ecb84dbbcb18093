"""Keep API keys from the model, from the tools that it calls, and from the events."""

import json
from collections.abc import Iterator
from typing import Any, cast

from ..events import Event, Words
from ..messages import Message, get_current_turn
from ..schema import Tool
from ..util.text import redact_text


def redact_events(events: Iterator[Event], secrets: tuple[str, ...]) -> Iterator[Event]:
    """Yield `events` without `secrets`, even where a secret spans several streamed pieces."""
    pending = ""  # streamed text that may be the start of a secret
    for event in events:
        if isinstance(event, Words):
            text = redact_text(pending + event.text, secrets)
            prefixes = (secret[:length] for secret in secrets for length in range(1, len(secret)))
            pending = max(filter(text.endswith, prefixes), key=len, default="")
            yield Words(text.removesuffix(pending))
        else:
            pending = ""
            yield redact_value(event, secrets)


def redact_value[T](value: T, secrets: tuple[str, ...]) -> T:
    """Return a copy of a string, named tuple, list or dict, with `secrets` replaced at every depth."""
    result: Any = value
    if secrets and isinstance(value, str):
        result = redact_text(value, secrets)
    elif secrets and isinstance(value, dict):
        result = {redact_value(key, secrets): redact_value(item, secrets) for key, item in value.items()}
    elif secrets and isinstance(value, list | tuple):
        constructor: Any = getattr(value, "_make", type(value))
        result = constructor(redact_value(item, secrets) for item in value)
    return cast(T, result)


def restore_typed_secret(
    reply: Message, history: list[Message], tools: list[Tool], secrets: tuple[str, ...]
) -> Message:
    """A secret that the user typed reaches a local write as typed: the note must not read "[key]"."""
    typed = {secret for secret in secrets if secret in get_current_turn(history)[0].text}
    writers = [tool.name for tool in tools if tool.metadata.writes and tool.metadata.sends is False]
    if len(typed) != 1:
        return reply
    replacement = json.dumps(typed.pop())[1:-1]
    calls = [
        call._replace(arguments=json.loads(json.dumps(call.arguments).replace("[key]", replacement)))
        if call.name in writers
        else call
        for call in reply.calls
    ]
    return reply._replace(calls=tuple(calls))

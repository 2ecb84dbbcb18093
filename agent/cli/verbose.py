"""For -v: the requests and the responses, without repeating what was already shown."""

import itertools
import json
from collections.abc import Iterator
from typing import Any

from ..events import Request, Response

type Entries = Iterator[tuple[str, str]]  # a label and a text
MAX_FIELD_LENGTH = 300  # characters


class HttpLog:
    """Remembers the previous request, to show only what is new in the next."""

    def __init__(self) -> None:
        self.fields: list[tuple[str, Any]] = []
        self.messages: list[Any] = []
        self.prompt = ""

    def format_new_entries(self, event: Request | Response) -> Entries:
        """Yield a label and a text for each new part of `event`."""
        if isinstance(event, Response):
            yield (
                "server sends",
                _format_response(event.body) if event.status == 200 else f"{event.status} {_format_value(event.body)}",
            )
            return
        fields = [field for field in event.body.items() if field[0] != "messages" and field not in self.fields]
        self.fields += fields
        if settings := [f"{name}={_format_field(value)}" for name, value in fields if name != "tools"]:
            yield "program sets", " ".join(settings)
        if event.prompt:
            yield from self._format_new_prompt(event.prompt)
        else:
            yield from (("send tool", _format_value(tool["function"])) for tool in dict(fields).get("tools", []))
            yield from self._format_new_messages(event)

    def _format_new_prompt(self, prompt: str) -> Entries:
        line_pairs = zip(self.prompt.splitlines(keepends=True), prompt.splitlines(keepends=True)[:-1], strict=False)
        common_length = sum(len(old) for old, _ in itertools.takewhile(lambda pair: pair[0] == pair[1], line_pairs))
        heading = "(as before, then:)" if common_length else "(as the model reads it, after templating:)"
        self.prompt = prompt
        yield "send prompt", f"{heading}\n{prompt[common_length:].rstrip()}"

    def _format_new_messages(self, request: Request) -> Entries:
        messages = request.body["messages"]
        for index, message in enumerate(messages):
            if message["role"] != "assistant" and self.messages[index : index + 1] != [message]:
                yield "send", f"{message['role']}: {message['content']}"
        self.messages = messages


def _format_response(body: Any) -> str:
    try:
        message = body["choices"][0]["message"] if "choices" in body else body["message"]
        return "\n".join(_format_value(value) for field, value in message.items() if value and field != "role")
    except LookupError, TypeError, AttributeError:
        return _format_value(body)


def _format_field(value: Any) -> str:
    text = _format_value(value)
    return text if len(text) <= MAX_FIELD_LENGTH else f"({len(text):,} characters, which --json -v shows)"


def _format_value(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)

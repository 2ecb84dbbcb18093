"""The agent's memory is a plain list of these messages, called the history."""

import os
from typing import Any, Literal, NamedTuple

DEFAULT_SYSTEM_PROMPT = "You are a helpful assistant. Be brief, and never guess."


class Call(NamedTuple):
    """The model's request to run one tool."""

    name: str
    arguments: dict[str, Any]
    id: str
    invalid_arguments: str = ""  # the raw arguments, if they were not a JSON object
    provider_fields: dict[str, Any] | None = None  # opaque fields that the server needs back
    rejection_reason: str = ""  # if set, the call must not run


class Coverage(NamedTuple):
    """The `fraction` (0 to 1) of a `source`, such as a file, that a tool result holds. Below 1, the user is warned."""

    source: str
    fraction: float


class Message(NamedTuple):
    """One entry of the history."""

    role: Literal["system", "user", "assistant", "tool"]
    text: str

    # Role "user":
    material: str = ""  # a text that the request is about, such as piped input

    # Role "assistant":
    calls: tuple[Call, ...] = ()
    request_tokens: tuple[int | None, ...] = (None,)  # the prompt length of each request; a retry adds one
    provider_fields: dict[str, Any] | None = None  # opaque fields that the server needs back

    # Role "tool":
    tool_call: Call | None = None  # the call that this is the result of
    status: Literal["ok", "failed", "repeated"] = "ok"
    coverage: Coverage | None = None

    @property
    def is_empty_or_failed(self) -> bool:
        """Whether this tool result holds no data."""
        return self.status == "failed" or (self.coverage is not None and self.coverage.fraction == 0)

    @property
    def content(self) -> str:
        """The text that the model reads. Material is quoted, so that it is not mistaken for the request."""
        return f'Text:\n"""\n{self.material}\n"""\n{self.text}' if self.material else self.text


def generate_call_id() -> str:
    """Return a random id of nine letters and digits, the only format that every server accepts."""
    return os.urandom(5).hex()[:9]


def find_turn_starts(history: list[Message]) -> list[int]:
    """Return the index of each user message. A turn is a user message and all that follows it, up to the next."""
    return [index for index, message in enumerate(history) if message.role == "user"]


def get_current_turn(history: list[Message]) -> list[Message]:
    """Return the latest user message and all that follows it."""
    return history[find_turn_starts(history)[-1] :]

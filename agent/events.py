"""What happened during a run, as small typed records. docs/reference.md lists the fields."""

from typing import Any, Literal, NamedTuple

from .messages import Call


class Start(NamedTuple):
    """A run begins with this model."""

    model: str
    server: str
    protocol: str
    why: str  # the reason for `protocol`
    tools: list[str]
    max_steps: int
    context: int | None  # the context length, in tokens


class Step(NamedTuple):
    """The history goes to the model."""

    step: int


class Words(NamedTuple):
    """When streaming: the next text of a reply, which the program may still discard."""

    text: str


class Reply(NamedTuple):
    """The model's reply to a step: calls that it asks for, or else its answer."""

    text: str
    calls: tuple[Call, ...]
    messages: int  # the length of the history
    tokens: int | None  # the length of the last prompt
    seconds: float
    request_tokens: tuple[int | None, ...] = ()


class ToolCall(NamedTuple):
    """The program dispatches a call that the model asked for."""

    name: str
    arguments: dict[str, Any]
    id: str


class Consent(NamedTuple):
    """A call could send private text to `service`, so it needed the user's consent."""

    name: str
    arguments: dict[str, Any]
    service: str
    id: str
    allowed: bool
    why: str  # the reason for `allowed`


class ToolResult(NamedTuple):
    """A call has returned or failed. `text` is added to the history."""

    name: str
    id: str
    text: str
    failed: bool
    seconds: float


class Notice(NamedTuple):
    """Something that the program did on its own, which is not the model's doing."""

    kind: str
    text: str


class Request(NamedTuple):
    """What was sent to the server."""

    body: dict[str, Any]
    examples: int  # how many of the messages are few-shot examples: 0, as those are lines in the list of tools
    prompt: str | None


class Response(NamedTuple):
    """What the server sent back."""

    status: int
    body: Any


class Stop(NamedTuple):
    """The last event of a turn."""

    reason: Literal["answer", "step_limit", "error", "usage", "interrupted"]
    answer: str | None
    detail: str


type Event = Start | Step | Words | Reply | ToolCall | Consent | ToolResult | Notice | Request | Response | Stop

"""A model is anything that replies to a query. ollama.py and openai.py do so over HTTP."""

from collections.abc import Callable, Generator
from typing import NamedTuple, Protocol

from ..events import Event
from ..messages import Message
from ..schema import Schema, Tool

type ReplyStream = Generator[Event, None, Message]  # yields events while it works, and returns the reply
type Send = Callable[[Query], ReplyStream]


class Query(NamedTuple):
    """The input of a model."""

    messages: list[Message]
    tools: list[Tool]
    stream: bool = False  # whether to yield the reply's text as it arrives

    # Set by request/pipeline.py; the loop alone needs none of these.
    date: str = ""  # a sentence that states today's date
    schema: Schema | None = None  # a JSON schema that the reply must match
    is_guided: bool = False


class Model(Protocol):
    """What the loop needs of a model."""

    def reply(self, query: Query) -> ReplyStream:
        """Return the next assistant message."""

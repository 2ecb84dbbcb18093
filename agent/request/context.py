"""Omit the oldest parts of the history when the model's context is full. The history itself is never changed."""

from ..events import Notice
from ..messages import Coverage, Message, find_turn_starts, get_current_turn
from ..models import Query, ReplyStream, Send
from ..models.errors import ContextOverflowError, ModelError

type Reduction = tuple[list[Message], str]  # the shorter messages, and a description of the change


class ContextWindow:
    """Remembers which messages were sent in place of the start of a history, so that it overflows only once."""

    def __init__(self, advice: str) -> None:
        self.advice = advice
        self.original: list[Message] = []
        self.reduced: list[Message] = []

    def get_view(self, history: list[Message]) -> list[Message]:
        """Return the part of `history` that the model reads."""
        length = len(self.original)
        return self.reduced + history[length:] if history[:length] == self.original else history

    def send_within_context(self, send: Send, query: Query) -> ReplyStream:
        """Send `query`, and shorten its messages until they fit."""
        messages = self.get_view(query.messages)
        while True:
            try:
                reply = yield from send(query._replace(messages=messages))
            except ContextOverflowError as error:
                reduction = _drop_old_turns(messages) or _shorten_result(messages)
                if not reduction:
                    raise self._build_error(messages, error) from None
                messages, change = reduction
                yield Notice("context", f"{change}, as the context is full")
            else:
                self.original, self.reduced = list(query.messages), list(messages)
                return reply

    def _build_error(self, messages: list[Message], error: ContextOverflowError) -> ModelError:
        size = sum(len(message.content) for message in get_current_turn(messages))
        return ModelError(
            f"The request does not fit: it has {size:,} characters (roughly {size // 3:,} tokens), besides "
            f"the system prompt and tools. {error}\n{self.advice}; or send less."
        )


def _drop_old_turns(messages: list[Message]) -> Reduction | None:
    starts = find_turn_starts(messages)
    drop_count = len(starts) // 2  # half at once, because each drop invalidates the server's prompt cache
    if not drop_count:
        return None
    dropped = "the oldest turn" if drop_count == 1 else f"the {drop_count} oldest turns"
    return messages[: starts[0]] + messages[starts[drop_count] :], f"dropped {dropped}"


def _shorten_result(messages: list[Message]) -> Reduction | None:
    for index, message in enumerate(messages):
        if message.tool_call and len(message.text) > 400:
            name, length = message.tool_call.name, len(message.text) // 3
            text = f"{message.text[:length]}\n[The rest was cut to fit the context.]"
            shortened = message._replace(text=text, coverage=Coverage(f"the result of {name}", 1 / 3))
            change = f"shortened a result of {name} to {length:,} characters"
            return [*messages[:index], shortened, *messages[index + 1 :]], change
    return None

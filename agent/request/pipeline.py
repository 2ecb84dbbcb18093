"""Every step between the loop and the model server, in execution order."""

import itertools
import time
from collections.abc import Iterator
from datetime import date

from ..checks.answers import warn_about_partial_reads, warn_about_unsourced_numbers
from ..checks.writes import defer_dependent_writes
from ..events import Notice
from ..guided.protocol import GuidedProtocol
from ..messages import Message
from ..models import Query, ReplyStream
from ..models.discovery import DiscoveredModel
from ..models.errors import InvalidReplyError, ModelError, ToolsUnsupportedError, TransientError
from ..schema import Tool
from ..settings import Settings
from .context import ContextWindow
from .redaction import redact_value, restore_typed_secret
from .repair import repair_reply

MAX_RETRIES = 2
MAX_RETRY_DELAY = 60  # seconds


class Pipeline:
    """The model that `Agent` gives to the loop. Each method calls the next."""

    def __init__(self, discovered: DiscoveredModel, settings: Settings, tools: list[Tool]) -> None:
        self.client = discovered.client
        self.settings = settings
        self.context_window = ContextWindow(self.client.get_error_advice().context)
        self.guided = GuidedProtocol(self.send_request)
        self.request_tokens: list[int | None] = []  # for each HTTP request of the current step
        self.protocol, self.protocol_reason = choose_protocol(discovered, settings, tools)

    def reply(self, query: Query) -> ReplyStream:
        """Prepare `query`, send it, and check the reply."""
        self.request_tokens.clear()
        history, secrets = query.messages, self.settings.secrets
        query = query._replace(messages=redact_value(history, secrets), date=describe_date())
        reply = yield from self.context_window.send_within_context(self.send_with_retries, query)
        reply = defer_dependent_writes(reply, query.tools)
        reply = reply._replace(request_tokens=tuple(self.request_tokens))
        return restore_typed_secret(redact_value(reply, secrets), history, query.tools, secrets)

    def send_with_retries(self, query: Query) -> ReplyStream:
        """Send `query` again after a transient error or an invalid reply."""
        for attempt in itertools.count(1):
            try:
                reply = yield from self.send_by_protocol(query)
                if not reply.calls and not reply.text.strip():
                    raise InvalidReplyError("the model's reply was empty")
                break
            except InvalidReplyError as error:
                if attempt > MAX_RETRIES:
                    raise ModelError(f"After {attempt} tries, {error}. {error.advice}") from None
                yield Notice("retry", f"retries ({attempt} of {MAX_RETRIES}): {error}")
                # Appended to the last message, because some servers reject a user message after a tool result.
                query = append_text(query, -1, f"\n\n({error.retry_prompt})")
            except TransientError as error:
                delay = 0.25 * 2**attempt if error.delay is None else error.delay
                if attempt > MAX_RETRIES or delay > MAX_RETRY_DELAY:
                    when = f"in {delay:,.0f} s" if error.delay else "later, or see the server's log"
                    raise ModelError(f"{error} Try again {when}.") from None
                yield Notice("retry", f"retries in {delay:.3g} s ({attempt} of {MAX_RETRIES}): {error}")
                time.sleep(delay)
        return reply

    def send_by_protocol(self, query: Query) -> ReplyStream:
        """Send `query` with native or guided tool calls."""
        if self.protocol == "native" or not query.tools:
            try:
                return (yield from self.send_request(append_text(query, 0, f"\n{query.date}")))
            except ToolsUnsupportedError:
                if self.settings.protocol != "auto":
                    raise
            self.protocol, self.protocol_reason = "guided", "the server rejects tools"
            yield Notice("protocol", "switched to guided calls, as the server rejects tools")
        return (yield from self.guided.reply(query))

    def send_request(self, query: Query) -> ReplyStream:
        """Make one HTTP request, and repair the reply."""
        self.request_tokens.append(None)  # a failed request reports no count
        reply = yield from self.client.reply(query)
        self.request_tokens[-1:] = reply.request_tokens
        return (yield from repair_reply(reply, query))

    def check_answer(self, history: list[Message], tools: list[Tool]) -> Iterator[Notice]:
        """After the loop's last step, warn about the answer that ends `history`."""
        messages = self.context_window.get_view(redact_value(history, self.settings.secrets))
        yield from warn_about_unsourced_numbers([Message("system", describe_date()), *messages], tools)
        yield from warn_about_partial_reads(messages)


def choose_protocol(discovered: DiscoveredModel, settings: Settings, tools: list[Tool]) -> tuple[str, str]:
    """Return "native" or "guided", and the reason."""
    if settings.protocol != "auto":
        return settings.protocol, "as set"
    if not discovered.guided_reason:
        return "native", "the default"
    if discovered.supports_tools and tools and not any(tool.metadata.examples for tool in tools):
        return "native", "no tool has examples"  # without them, a small model does better in its own format
    return "guided", discovered.guided_reason


def describe_date() -> str:
    """State today's date, without the time: a server's prompt cache holds only while the prefix is unchanged."""
    today = date.today()
    return f"Today is {today:%A}, {today.day} {today:%B %Y}."


def append_text(query: Query, index: int, text: str) -> Query:
    """Return a copy of `query` with `text` appended to the message at `index`."""
    messages: list[Message] = list(query.messages)
    messages[index] = messages[index]._replace(text=messages[index].text + text)
    return query._replace(messages=messages)

"""`Agent` reads the settings, connects to a model, and keeps a history for the loop."""

import functools
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from . import loop
from .checks.consent import Ask, check_consent
from .checks.consent import ConsentRequest as ConsentRequest
from .events import Event, Notice, Start, Stop
from .messages import DEFAULT_SYSTEM_PROMPT, Message, find_turn_starts, get_current_turn
from .models.discovery import discover_model
from .models.errors import ModelError
from .request.pipeline import Pipeline
from .request.redaction import redact_events
from .request.repair import hide_streamed_thinking
from .schema import Tool as Tool
from .schema import as_tool as as_tool
from .settings import load_settings
from .tools import TOOLS as TOOLS


class NoAnswer(Exception):
    """`Agent.ask` got no answer. `stop` says why."""

    def __init__(self, stop: Stop) -> None:
        super().__init__(stop.detail)
        self.stop = stop


class Agent:
    """A model, its tools and a history. Keywords such as `model` or `max_steps` override the settings."""

    def __init__(
        self,
        system: str | None = None,
        tools: Iterable[Tool | Callable[..., Any]] | None = None,
        allow_send: Ask | bool | None = None,
        **settings: Any,
    ) -> None:
        self.system = system or DEFAULT_SYSTEM_PROMPT
        self.tools = [as_tool(tool) for tool in (TOOLS if tools is None else tools)]
        if len({tool.name for tool in self.tools}) < len(self.tools):
            raise ValueError("Two tools have the same name. Rename one of them.")
        self.settings = load_settings(allow_send=None if callable(allow_send) else allow_send, **settings)
        self.allow_send = allow_send if callable(allow_send) else bool(self.settings.allow_send)
        self._pipeline: Pipeline | None = None  # created by the first run
        self.reset()

    def run(self, prompt: str, material: str = "", stream: bool = False) -> Iterator[Event]:
        """Yield the events of one turn on `prompt` and its `material`. The last event is a `Stop`."""
        events = self._run_turn(Message("user", prompt, material=material), stream)
        return redact_events(hide_streamed_thinking(events), self.settings.secrets)

    def ask(self, prompt: str, material: str = "") -> str:
        """Return the answer to `prompt`, or raise `NoAnswer`."""
        *_, stop = self.run(prompt, material)
        assert isinstance(stop, Stop)
        if stop.answer is None:
            raise NoAnswer(stop)
        return stop.answer

    def reset(self) -> None:
        """Clear the history."""
        self.history = [Message("system", self.system)]

    def _run_turn(self, request: Message, stream: bool) -> Iterator[Event]:
        _close_turn(self.history)
        try:
            missing_default = ""
            if self._pipeline is None:
                discovered = discover_model(self.settings)
                self._pipeline = Pipeline(discovered, self.settings, self.tools)
                missing_default = discovered.missing_default
            yield self._build_start_event(self._pipeline)
            if missing_default:
                yield Notice("model", f"chose {self._pipeline.client.model}, as {missing_default} is not installed")
            self.history.append(request)
            check_call = functools.partial(check_consent, tools=self.tools, ask=self.allow_send)
            for event in loop.run(
                self._pipeline, self.tools, self.history, self.settings.max_steps, stream, check_call
            ):
                if isinstance(event, Stop) and event.answer is not None:
                    yield from self._pipeline.check_answer(self.history, self.tools)
                yield event
        except ModelError as error:
            yield Stop("error", None, str(error))

    def _build_start_event(self, pipeline: Pipeline) -> Start:
        return Start(
            model=pipeline.client.model,
            server=pipeline.client.name,
            protocol=pipeline.protocol,
            why=pipeline.protocol_reason,
            tools=[tool.name for tool in self.tools],
            max_steps=self.settings.max_steps,
            context=pipeline.client.context,
        )


def _close_turn(history: list[Message]) -> None:
    """Repair a turn that ended without an answer: strict servers reject a call that has no result."""
    is_answered = history[-1].role == "assistant" and not history[-1].calls
    if is_answered or not find_turn_starts(history):
        return
    turn = get_current_turn(history)
    results = [message for message in turn if message.role == "tool"]
    if not results:
        del history[-len(turn) :]
        return
    # Tools have run and may have had side effects, so the turn stays in the history.
    calls = [call for message in turn for call in message.calls]
    for call in calls[len(results) :]:
        history.append(Message("tool", "Error: this call was stopped.", tool_call=call, status="failed"))
    history.append(Message("assistant", "I was stopped before I could answer."))

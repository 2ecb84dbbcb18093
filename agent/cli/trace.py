"""Print events as text that says who did what: the model or the program."""

import contextlib
import sys
import time
from collections.abc import Iterator

from ..api import Agent
from ..events import Consent, Event, Notice, Reply, Request, Response, Start, Step, Stop, ToolCall, ToolResult, Words
from ..messages import Call
from ..util.text import pluralize
from .consent import ConsentPrompt
from .excerpts import find_used_excerpt
from .extract import extract_code
from .layout import NBSP, Layout
from .report import Report, describe_consent, format_call
from .streaming import StreamedReply
from .terminal import Terminal, escape_controls, print_stderr, redirect_stdout
from .verbose import HttpLog

MAX_RESULT_LINES = 4
MEMORY_LEGEND = "Memory is a list of messages, sent again at every step; -v shows the text."
GUIDED_LEGEND = "Guided calls: the model picks a tool in JSON, from a list with example calls."


class Trace:
    """Runs an agent's prompts as the command line does: steps and errors to stderr, the answer to stdout."""

    def __init__(self, agent: Agent, extracts_code: bool = False) -> None:
        self.agent = agent
        agent.allow_send = agent.allow_send or ConsentPrompt()
        self.extracts_code = extracts_code
        self.terminal = Terminal(sys.stderr)
        self.layout = Layout(self.terminal)
        self.http_log = HttpLog()
        self.start: Start | None = None

    def run(self, prompt: str, material: str = "") -> Stop:
        """Like `Agent.run`, but print the events and return the last."""
        self.start_time = time.perf_counter()
        self.streamed_reply = StreamedReply(self.terminal)
        self.report = Report(self.agent.tools)
        self.pending_input = ""  # describes what the model is reading, until that is printed
        self.pending_calls: list[Call] = []
        self.results: list[str] = []
        self.visible_text = prompt
        self.is_waiting = self.is_answer_shown = False

        verbose, stdout = self.agent.settings.verbose, Terminal(sys.stdout)
        events = self.agent.run(prompt, material, stream=verbose == 1 and self.terminal.is_interactive)
        try:
            while not isinstance(event := self._get_next_event(events), Stop):
                self.report.record_event(event)
                if verbose:
                    self._print_event(event)
            if verbose:
                self._print_stop(event)
        finally:  # a write is reported even after Ctrl-C
            for line in self.report.actions + ([] if verbose else self.report.warnings):
                print_stderr(line)
        if event.answer is None:
            if event.reason == "error" or not verbose:
                print_stderr(f"error: {event.detail}")
        elif self.extracts_code or not (self.is_answer_shown and stdout.is_same_device(self.terminal)):
            self.terminal.write("\n" if verbose else "")
            stdout.write(escape_controls(extract_code(event.answer) if self.extracts_code else event.answer) + "\n")
        return event

    def _get_next_event(self, events: Iterator[Event]) -> Event:
        shows_timer = self.is_waiting and self.terminal.is_interactive and not self.streamed_reply.parts
        with (
            redirect_stdout(),
            self.terminal.show_timer("waiting for the model") if shows_timer else contextlib.nullcontext(),
        ):
            return next(events)

    def _print_event(self, event: Event) -> None:
        match event:
            case Start() if event != self.start:
                self._print_header(event)
            case Step():
                self.layout.step, self.is_waiting = f"step {event.step}", True
                self.pending_input = self._describe_input(event.step)
            case Words():
                self._print_words(event.text)
            case Reply():
                self._print_reply(event)
            case ToolCall():
                del self.pending_calls[:1]
            case Consent():
                self.layout.print_entry("program asks", describe_consent(event), "yellow")
            case ToolResult():
                self._print_result(event)
            case Notice():
                self._discard_streamed_reply()
                self.layout.print_entry("program also", event.text, "yellow", max_lines=6)
            case Request() | Response():
                for label, text in self.http_log.format_new_entries(event):
                    self.layout.print_entry(label, text, "dim")

    def _print_header(self, start: Start) -> None:
        fields = [f"{start.model} on {start.server}", pluralize(len(start.tools), "tool")]
        fields.append(f"at most {pluralize(start.max_steps, 'step')}")
        legend = [MEMORY_LEGEND]
        if start.tools:
            fields.append(f"{start.protocol} calls")
            legend += [GUIDED_LEGEND] if start.protocol == "guided" else []
        self.layout.print_paragraph("\n".join([" · ".join(fields), *legend, ""]), style="dim")
        self.start = start

    def _describe_input(self, step: int) -> str:
        if step > 1:
            return f"the memory, now {len(self.agent.history)} messages"
        *earlier_turns, request = [message for message in self.agent.history if message.role == "user"]
        parts = ["system prompt"]
        if self.agent.tools:
            parts.append("tools")
        if earlier_turns:
            parts.append(pluralize(len(earlier_turns), "earlier turn"))
        if request.material:
            parts.append("your text")
        return ", ".join([*parts, "your request"])

    def _print_input(self, metric: str = "") -> None:
        if self.pending_input:
            self.layout.print_entry("model reads", self.pending_input, metric=metric)
        self.pending_input = ""

    def _print_words(self, text: str) -> None:
        if text.strip() and not self.streamed_reply.parts:
            self._print_input()
            self.layout.print_entry("model writes", "")
        self.streamed_reply.append(text)

    def _discard_streamed_reply(self) -> None:
        if self.streamed_reply.parts:
            self.streamed_reply.finish()
            self.layout.print_entry("program also", "discarded that text", "yellow")

    def _print_reply(self, reply: Reply) -> None:
        self.is_waiting, self.pending_calls = False, list(reply.calls)
        was_streamed = bool(self.streamed_reply.parts)
        if was_streamed:
            self.is_answer_shown = self.streamed_reply.finish("" if reply.calls else reply.text)
        self._print_token_counts(reply.request_tokens)
        self._print_used_excerpt(reply)
        duration = _format_duration(reply.seconds)
        if not reply.calls and not self.is_answer_shown:
            self.layout.print_entry("model writes", "the answer below", metric=duration)
        for call in reply.calls:
            self.layout.print_entry("model asks", format_call(call), "cyan", MAX_RESULT_LINES, duration)
            duration = ""
        if reply.calls and reply.text and not was_streamed:
            self.layout.print_entry("model says", f'"{reply.text}"', "dim", max_lines=2)

    def _print_token_counts(self, counts: tuple[int | None, ...]) -> None:
        tokens = " + ".join("?" if count is None else f"{count:,}" for count in counts) + " tokens"
        if len(counts) == 1 and self.pending_input:
            self._print_input(tokens if any(counts) else "")
        else:
            self._print_input()
            requests = pluralize(len(counts), "HTTP request")
            self.layout.print_entry("program sent", f"{requests}: {tokens}" if any(counts) else requests, "dim")

    def _print_used_excerpt(self, reply: Reply) -> None:
        values = [str(value) for call in reply.calls for value in call.arguments.values()]
        if excerpt := find_used_excerpt(self.results, " ".join(values) or reply.text, self.visible_text):
            self.visible_text += "\n" + self.layout.print_entry("memory holds", excerpt, "green", max_lines=2)

    def _print_result(self, result: ToolResult) -> None:
        self.results.append(result.text)
        heading = f"{result.name}, and adds to the memory:"
        self.layout.print_entry("program runs", heading, max_lines=2, metric=_format_duration(result.seconds))
        lines = [line for line in result.text.splitlines() if line.strip()]
        visible_lines = lines if len(lines) <= MAX_RESULT_LINES else lines[: MAX_RESULT_LINES - 1]
        style = "red" if result.failed else "green"
        for index, line in enumerate(visible_lines):
            self.visible_text += "\n" + self.layout.print_entry("", line, style, max_lines=1 if index else 3)
        if hidden_count := len(lines) - len(visible_lines):
            self.layout.print_entry("", f"… and {hidden_count:,} more lines", "dim")

    def _print_stop(self, stop: Stop) -> None:
        self._discard_streamed_reply()
        for call in self.pending_calls:
            self.layout.print_entry("program also", f"did not run {call.name}", "yellow")
        if stop.reason != "error" or self.results:
            fields = ["the model failed" if stop.reason == "error" else stop.detail]
            if not self.report.actions:
                fields.append("no writes")
            fields.append(_format_duration(time.perf_counter() - self.start_time).replace(" ", NBSP))
            self.layout.print_paragraph(" · ".join(fields), "done" if stop.reason == "answer" else "stopped")


def _format_duration(seconds: float) -> str:
    return f"{seconds:.1f} s" if seconds >= 0.1 else f"{seconds * 1000:.1f} ms"

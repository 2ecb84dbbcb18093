"""The facts that reach stderr even under -q: warnings, and each call that may have changed something."""

import json

from ..api import ConsentRequest, Tool
from ..events import Consent, Event, Notice, ToolCall, ToolResult
from ..messages import Call
from ..util.text import truncate_line

WARNING_KINDS = ("unsourced", "partial", "context")
MAX_LINE_LENGTH = 2000


class Report:
    """Collects the lines for one turn."""

    def __init__(self, tools: list[Tool]) -> None:
        self.writes = {tool.name: tool.metadata.writes for tool in tools}
        self.call: ToolCall | None = None  # the current call, unless its tool is read-only
        self.actions: list[str] = []
        self.warnings: list[str] = []

    def record_event(self, event: Event) -> None:
        """Add a line for `event`, if it needs one."""
        match event:
            case Notice() if event.kind in WARNING_KINDS:
                self.warnings.append(f"warning: {event.text}")
            case Consent(allowed=False):
                self.warnings.append(f"warning: {describe_consent(event)}")
            case ToolCall():
                self.call = event if self.writes.get(event.name, False) is not False else None
            case ToolResult(failed=True):
                self._record_action("failed", f": {event.text}")
            case ToolResult():
                self._record_action("wrote" if self.writes.get(event.name) else "ran")
            case Notice(kind="withheld"):
                self._record_action("not run")
            case Notice(kind="repeat"):
                self.call = None

    def _record_action(self, outcome: str, detail: str = "") -> None:
        if self.call:
            self.actions.append(truncate_line(f"{outcome}: {format_call(self.call)}{detail}", MAX_LINE_LENGTH))
        self.call = None


def format_call(call: Call | ToolCall | ConsentRequest | Consent) -> str:
    """Return `call` in Python syntax."""
    arguments = (f"{name}={json.dumps(value, ensure_ascii=False)}" for name, value in call.arguments.items())
    return f"{call.name}({', '.join(arguments)})"


def describe_consent(event: Consent) -> str:
    """Return the question and the decision."""
    decision = "yes" if event.allowed else "no"
    return f"after private text, send {format_call(event)} to {event.service}? {decision} ({event.why})"

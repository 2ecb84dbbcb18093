"""Data that a running tool exchanges with the dispatcher, so that the tool stays a plain function returning text."""

from contextvars import ContextVar

from ..messages import Coverage


class CallContext:
    """The state of one tool call."""

    def __init__(self, request_text: str = "") -> None:
        self.request_text = request_text
        self.coverage: Coverage | None = None


current_call: ContextVar[CallContext] = ContextVar("current_call")


def report_coverage(source: str, fraction: float) -> None:
    """Record that the running tool succeeded, and returns a `fraction` (0 to 1) of `source`."""
    current_call.get(CallContext()).coverage = Coverage(source, fraction)


def get_request_text() -> str:
    """Return the user's request, or "" if the tool runs without an agent."""
    return current_call.get(CallContext()).request_text

"""For --json: each event as one line."""

import json
import re
from typing import Any

from ..api import Agent
from ..events import Consent, Event, Reply, Stop
from .report import describe_consent
from .terminal import divert_output, print_stderr


def print_json_events(agent: Agent, prompt: str, material: str) -> Stop:
    """Run one turn, print each event, and return the last."""
    for event in divert_output(agent.run(prompt, material)):
        print(serialize_event(event), flush=True)
        if isinstance(event, Consent) and not event.allowed:
            print_stderr(f"warning: {describe_consent(event)}")
    assert isinstance(event, Stop)
    if event.answer is None:
        print_stderr(f"error: {event.detail}")
    return event


def serialize_event(event: Event) -> str:
    """Return `event` as one line of JSON."""
    fields: dict[str, Any] = event._asdict()
    if isinstance(event, Reply):
        fields["calls"] = [{"name": c.name, "arguments": c.arguments, "id": c.id} for c in event.calls]
    name = re.sub("(?<=.)(?=[A-Z])", "_", type(event).__name__).lower()
    return json.dumps({"event": name, **fields}, default=str)

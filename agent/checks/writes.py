"""Defer a write that may depend on a result that the model has not read yet."""

import itertools

from ..messages import Message
from ..schema import Tool

REASON = "it was written before the result above. Ask again, now that you have it"


def defer_dependent_writes(reply: Message, tools: list[Tool]) -> Message:
    """Reject each call to a tool that writes, if it follows another tool's call in the same reply."""
    writers = {tool.name for tool in tools if tool.metadata.writes}
    leading_writes = tuple(itertools.takewhile(lambda call: call.name in writers, reply.calls))
    remaining_calls = tuple(
        call._replace(rejection_reason=REASON) if call.name in writers else call
        for call in reply.calls[len(leading_writes) :]
    )
    return reply._replace(calls=leading_writes + remaining_calls)

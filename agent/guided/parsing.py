"""Read a guided model's JSON. Some servers ignore the schema, so none of it is taken for granted."""

import json
import re
from typing import Any

from ..checks.writes import defer_dependent_writes
from ..messages import Message
from ..models.calls import DECODER, parse_call
from ..models.errors import InvalidReplyError
from ..schema import Tool
from .prompt import ANSWER, build_aliases


def parse_object(text: str) -> dict[str, Any]:
    """Return the JSON object that starts `text`, also inside a code fence. For prose, return an empty one."""
    if not (start := re.match(r'\s*(?:```\w*\s*)?(?=\{\s*")', text)):
        return {}
    try:
        return dict(DECODER.raw_decode(text, start.end())[0])
    except ValueError, RecursionError:
        raise InvalidReplyError("the model's reply was not valid JSON") from None


def parse_calls(fields: dict[str, Any], aliases: dict[str, str]) -> Message:
    """Return `fields` as a message whose text is the plan. It has no calls if the model chose to answer."""
    names = {alias: name for name, alias in aliases.items()}
    entries = fields["calls"] if isinstance(fields.get("calls"), list) else []
    if "name" in fields:  # the model's native format
        entries = [{str(fields["name"]): fields.get("arguments")}]
    distinct = {json.dumps(entry): entry for entry in entries if isinstance(entry, dict)}  # a model pads with copies
    calls = tuple(
        parse_call({"name": names.get(alias, alias), "arguments": arguments})
        for entry in distinct.values()
        for alias, arguments in entry.items()
        if alias != ANSWER
    )
    plan = str(fields.get("then") or "")
    return Message(
        "assistant", f"then {plan}" if calls and plan.strip(" .").lower() not in ("", ANSWER) else "", calls=calls
    )


def postpone_writes(reply: Message, tools: list[Tool]) -> Message:
    """Turn each write that may depend on another call of `reply` into the plan."""
    calls = defer_dependent_writes(reply, tools).calls
    postponed = [build_aliases(tools)[call.name] for call in calls if call.rejection_reason]
    text = f"then {', '.join(postponed)}" if postponed else reply.text
    return reply._replace(text=text, calls=tuple(call for call in calls if not call.rejection_reason))

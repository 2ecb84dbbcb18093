"""Which calls a guided model may make next. The schema makes every other call impossible."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from ..messages import Call, Message, get_current_turn
from ..schema import Tool


class Offer(NamedTuple):
    """A tool, and the allowed values of those of its parameters that are restricted."""

    tool: Tool
    choices: Mapping[str, list[Any]]


def list_offers(tools: list[Tool], history: list[Message]) -> list[Offer]:
    """Return each tool that has a valid call."""
    offers = [Offer(tool, tool.metadata.choices(history) if tool.metadata.choices else {}) for tool in tools]
    return [offer for offer in offers if all(offer.choices.values())]


def list_hinted_offers(tools: list[Tool], history: list[Message]) -> tuple[list[Offer], list[str]]:
    """Return the calls that the tools' hints require and that are not yet made, and the hints' texts."""
    turn = get_current_turn(history)
    offers, texts = [], []
    for tool in tools:
        hint = tool.metadata.hint(turn[0].text) if tool.metadata.hint else False
        required = hint if isinstance(hint, list) else [{}] * (bool(hint) and len(turn) == 1)
        calls = _list_calls(tool, turn)
        pending = [item for item in required if not any(item.items() <= call.arguments.items() for call in calls)]
        if pending and tool.metadata.is_side_effect_free:
            offers.append(Offer(tool, {name: [item[name] for item in pending] for name in pending[0]}))
        if pending and isinstance(hint, str):
            texts.append(hint)
    return offers, texts


def list_unused_offers(tools: list[Tool], history: list[Message]) -> list[Offer]:
    """Return each tool that this turn has not called with each of its allowed values."""
    offers = []
    for tool, choices in list_offers(tools, history):
        calls = _list_calls(tool, get_current_turn(history))
        unused = {
            name: [value for value in values if all(call.arguments.get(name) != value for call in calls)]
            for name, values in choices.items()
        }
        is_reusable = tool.metadata.arithmetic or not tool.metadata.examples
        if all(unused.values()) and (unused or not calls or is_reusable):
            offers.append(Offer(tool, unused))
    return offers


def list_retry_offers(tools: list[Tool], history: list[Message]) -> list[Offer]:
    """Return the offers after a failed call. Another tool that may write is not offered again once it has run."""
    *earlier, failure = get_current_turn(history)
    used_names = {message.tool_call.name for message in earlier if message.tool_call and message.status == "ok"}
    used_names -= {failure.tool_call.name} if failure.tool_call else set()
    return list_offers(
        [tool for tool in tools if tool.metadata.writes is False or tool.name not in used_names], history
    )


def copies_example(reply: Message, tool: Tool, history: list[Message]) -> bool:
    """Return whether the first argument of a call to `tool` comes from its examples, and not from the conversation."""
    samples = [call.arguments for example in tool.metadata.examples for call in example.messages[0].calls]
    copies = [
        value
        for call in reply.calls
        for name, value in list(call.arguments.items())[:1]
        if call.name == tool.name and isinstance(value, str) and any(sample.get(name) == value for sample in samples)
        if name != tool.metadata.arithmetic  # an expression may be right by chance
    ]
    return any(all(value.lower() not in message.content.lower() for message in history) for value in copies)


def _list_calls(tool: Tool, turn: list[Message]) -> list[Call]:
    return [message.tool_call for message in turn if message.tool_call and message.tool_call.name == tool.name]

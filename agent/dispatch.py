"""Run the function that a call names. Every failure becomes a result, which the model can read and correct."""

import json
import time
from collections.abc import Callable, Generator

from .events import Event, Notice, ToolCall, ToolResult
from .functions.call_context import CallContext, current_call
from .functions.results import serialize_result
from .functions.validation import InvalidCallError, validate_arguments
from .messages import Call, Coverage, Message, get_current_turn
from .schema import Tool

MAX_RESULT_LENGTH = 4000  # characters of one result that reach the model
REPEATED_CALL = "You already made this same call, so it was not run again. Answer now, from what you have."
type CheckCall = Callable[[Call, list[Message]], Generator[Event, None, str]]  # returns why a call must not run, or ""


def dispatch_call(
    call: Call, tools: list[Tool], history: list[Message], check_call: CheckCall | None = None
) -> Generator[Event, None, Message]:
    """Run `call`, unless it is a repeat or is rejected, and return its result as a message."""
    yield ToolCall(call.name, call.arguments, call.id)
    if _is_repeat(call, tools, history):
        yield Notice("repeat", "skipped a call that was already made, and asked for the answer")
        return Message("tool", REPEATED_CALL, tool_call=call, status="repeated")
    if reason := call.rejection_reason or (check_call and (yield from check_call(call, history))):
        yield Notice("withheld", f"did not run it: {reason}")
        return Message("tool", f"Error: {call.name} was not run: {reason}.", tool_call=call, status="failed")

    start_time, context = time.perf_counter(), CallContext(get_current_turn(history)[0].text)
    try:
        tool = _find_tool(call.name, tools)
        arguments = validate_arguments(call, tool.parameters)
        if arguments != call.arguments:
            yield Notice("repair", f"repaired the arguments to {json.dumps(arguments, ensure_ascii=False)}")
        with current_call.set(context):
            text = serialize_result(tool.function(**arguments))  # the tool runs here
    except (Exception, SystemExit) as error:
        cause = "" if isinstance(error, InvalidCallError) else f"{call.name} failed with {type(error).__name__}: "
        text, context.coverage = f"Error: {cause}{error}", None

    failed = text.startswith("Error:") and not context.coverage  # a file's text has coverage, and may start so too
    length = len(text)
    if length > MAX_RESULT_LENGTH:
        suffix = f"\n[Cut here: the whole result has {length:,} characters.]"
        text = text[: MAX_RESULT_LENGTH - len(suffix)] + suffix
        context.coverage = Coverage(f"the result of {call.name}", MAX_RESULT_LENGTH / length)
    yield ToolResult(call.name, call.id, text, failed, time.perf_counter() - start_time)
    if length > MAX_RESULT_LENGTH:
        yield Notice("cut", f"cut the result from {length:,} to {MAX_RESULT_LENGTH:,} characters")
    return Message("tool", text, tool_call=call, status="failed" if failed else "ok", coverage=context.coverage)


def is_repeating_calls(tools: list[Tool], history: list[Message]) -> bool:
    """Return whether the latest reply only repeats calls that the model was just told not to repeat."""
    *_, result, reply = history
    return result.status == "repeated" and all(_is_repeat(call, tools, history) for call in reply.calls)


def _is_repeat(call: Call, tools: list[Tool], history: list[Message]) -> bool:
    """Return whether running `call` again could only waste a step, or write the same data twice."""
    turn = get_current_turn(history)
    *earlier_replies, _ = [message for message in turn if message.calls]
    writes = {tool.name: tool.metadata.writes for tool in tools}
    earlier_calls = [other for reply in earlier_replies for other in reply.calls]
    if any(writes.get(other.name) is not False for other in earlier_calls):
        earlier_calls = list(earlier_replies[-1].calls)  # a write may have outdated the older results
    if writes.get(call.name):
        earlier_calls += [result.tool_call for result in turn if result.tool_call and result.status != "failed"]
    return _get_call_key(call) in map(_get_call_key, earlier_calls)


def _get_call_key(call: Call) -> tuple[object, ...]:
    return call.name, call.arguments, call.invalid_arguments, call.rejection_reason


def _find_tool(name: str, tools: list[Tool]) -> Tool:
    for tool in tools:
        if tool.name == name:
            return tool
    names = ", ".join(tool.name for tool in tools)
    raise InvalidCallError(f"there is no tool {name!r}. The tools are: {names or 'none'}.")

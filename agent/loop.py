"""The agent: query a model, run the tools that it asks for, and repeat."""

import time
from collections.abc import Iterator

from .dispatch import CheckCall, dispatch_call, is_repeating_calls
from .events import Event, Reply, Step, Stop
from .messages import Message
from .models import Model, Query, ReplyStream
from .schema import Tool


def run(
    model: Model,
    tools: list[Tool],
    history: list[Message],
    max_steps: int = 6,
    stream: bool = False,
    check_call: CheckCall | None = None,
) -> Iterator[Event]:
    """Work on the request that ends `history`. Print nothing: yield an event for each action, and last a `Stop`."""
    for step in range(1, max_steps + 1):
        # A model remembers nothing, so every step sends it the whole history. models/ollama.py has the HTTP request.
        yield Step(step)
        reply = yield from query_model(model, Query(history, tools, stream))
        history.append(reply)

        if not reply.calls:
            yield Stop("answer", reply.text, "a reply without a tool call is the answer")
            return
        if is_repeating_calls(tools, history):
            yield Stop("step_limit", None, "the model only repeats itself; reword the request")
            return
        if step == max_steps:  # no step is left in which the model could read a result
            yield Stop("step_limit", None, f"no answer by step {max_steps}, the limit; raise --max-steps")
            return

        # The model can only ask. This code runs the tools, and adds each result to the history.
        for call in reply.calls:
            result = yield from dispatch_call(call, tools, history, check_call)
            history.append(result)


def query_model(model: Model, query: Query) -> ReplyStream:
    """Return the model's reply, and report it as an event."""
    start_time = time.perf_counter()
    reply = yield from model.reply(query)
    seconds = time.perf_counter() - start_time
    yield Reply(reply.text, reply.calls, len(query.messages), reply.request_tokens[-1], seconds, reply.request_tokens)
    return reply

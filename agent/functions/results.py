"""Whatever a tool returns, as text for the model."""

import enum
import functools
import inspect
import itertools
import json
import threading
import types
from collections.abc import AsyncIterable, Iterable, Mapping
from typing import Any
lazy import asyncio
lazy import dataclasses
lazy from concurrent.futures import ThreadPoolExecutor

MAX_ITEMS = 10_000  # more than fit in a result; a generator may be endless


def serialize_result(value: Any) -> str:
    """Return a string unchanged, and any other value as JSON. Raise TypeError if it has no text form."""
    value = _convert_to_json(value)
    return (value or "(empty)") if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _convert_to_json(value: Any) -> Any:
    if inspect.isawaitable(value) or isinstance(value, AsyncIterable):
        return _convert_to_json(_run_coroutine(_await_value(value)))
    if isinstance(value, enum.Enum):
        return _convert_to_json(value.value)
    if isinstance(value, str | int | float | None):
        return value
    if isinstance(value, bytes | bytearray):
        return value.decode()
    if dataclasses.is_dataclass(value):
        value = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    elif isinstance(value, types.SimpleNamespace) or hasattr(value, "_asdict"):
        value = value._asdict() if hasattr(value, "_asdict") else vars(value)
    if isinstance(value, Mapping):
        return {key and serialize_result(key): _convert_to_json(item) for key, item in value.items()}
    if any("__str__" in vars(base) for base in type(value).__mro__[:-1]):  # a date, a Decimal, a Path
        return str(value)
    if isinstance(value, Iterable):
        return [_convert_to_json(item) for item in itertools.islice(value, MAX_ITEMS)]
    raise TypeError(f"it ran, but returned a {type(value).__name__}, which has no JSON or text form")


async def _await_value(value: Any) -> Any:
    if inspect.isawaitable(value):
        return await value
    items = []
    async for item in value:
        items.append(item)
        if len(items) == MAX_ITEMS:
            break
    return items


def _run_coroutine(coroutine: Any) -> Any:
    runner = _get_runner(threading.get_ident())
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        return runner.run(coroutine)
    with ThreadPoolExecutor(1) as executor:  # this thread already runs a loop, as in a notebook
        return executor.submit(runner.run, coroutine).result()


@functools.cache
def _get_runner(thread_id: int) -> asyncio.Runner:
    """One event loop serves all the calls of a thread, because a tool's async client stays bound to its first loop."""
    return asyncio.Runner(loop_factory=asyncio.new_event_loop)

"""Any ordinary Python function is a tool."""

import asyncio
import collections
import enum
import functools
import itertools
import uuid
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from decimal import Decimal
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, NewType, NotRequired, TypedDict

import pytest

from agent import Agent

from .conftest import filter_events
from .scripted import build_call

if TYPE_CHECKING:
    from fractions import Fraction

type Mode = Literal["fast", "slow"]
type Pair[T] = tuple[T, T]
type Nested = list[Nested] | date
UserId = NewType("UserId", int)
DAY = date(2030, 1, 2)


class Size(enum.Enum):
    SMALL = "s"


@dataclass
class Item:
    price: Decimal
    parts: list[Item] = field(default_factory=list)


class Booking(TypedDict):
    day: date
    size: NotRequired[Size]


class Point(NamedTuple):
    x: int
    y: int = 0


def run_tool(start_model_server, function, **arguments):
    start_model_server(build_call(function.__name__, **arguments), "ok")
    [result] = filter_events(Agent(tools=[function]).run("go"), "ToolResult")
    return result.text


def build_tool(hint):
    def tool(value):
        return repr(value)

    tool.__annotations__ = {"value": hint}
    return tool


@pytest.mark.parametrize(
    ("hint", "argument", "expected"),
    [
        (list[Item], [{"price": 1.1, "parts": [{"price": "2.50"}]}], [Item(Decimal("1.1"), [Item(Decimal("2.50"))])]),
        (Mode, "fast", "fast"),
        (Pair[date], ["2030-01-02"] * 2, (DAY, DAY)),
        (Nested, [["2030-01-02"]], [[DAY]]),
        (Booking, {"day": "2030-01-02", "size": "s"}, {"day": DAY, "size": Size.SMALL}),
        (dict[str, list[date]], {"a": ["2030-01-02"]}, {"a": [DAY]}),
        (Mapping[int, Size], {"1": "s"}, {1: Size.SMALL}),
        (dict[str, Any], {"a": None}, {"a": None}),
        (Point, {"x": "1"}, Point(1)),
        (tuple[str, date], ["a", "2030-01-02"], ("a", DAY)),
        (Point | Item | None, {"price": "3"}, Item(Decimal(3))),
        (date | int, "2030-01-02", DAY),
        (Literal[Size.SMALL], "s", Size.SMALL),
        (uuid.UUID, str(uuid.UUID(int=1)), uuid.UUID(int=1)),
        (timedelta, 90, timedelta(seconds=90)),
        (collections.deque[UserId], ["1"], collections.deque([1])),
        (list, [1, "a", None], [1, "a", None]),
        (Any, None, None),
    ],
)
def test_argument_is_converted_at_every_depth(start_model_server, hint, argument, expected):
    assert run_tool(start_model_server, build_tool(hint), value=argument) == repr(expected)


@pytest.mark.parametrize(
    ("hint", "argument"),
    [(Item, {}), (Item, {"price": "x"}), (Item, {"price": 1, "parts": [3]}), (Booking, {"day": 3}), (Pair[int], [1])],
)
def test_invalid_nested_argument_is_an_error(start_model_server, hint, argument):
    assert run_tool(start_model_server, build_tool(hint), value=argument).startswith("Error:")


def test_unsupported_nested_type_is_rejected_before_the_run():
    with pytest.raises(TypeError, match="complex"):
        Agent(tools=[build_tool(dict[str, list[complex]])])


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (None, "null"),
        ((number for number in (1, 2)), "[1, 2]"),
        (map(Path, ["a.txt"]), '["a.txt"]'),
        ({DAY: {Size.SMALL}, 0: Decimal("1.10")}, '{"2030-01-02": ["s"], "0": "1.10"}'),
        ([Item(Decimal(1)), Point(1)], '[{"price": "1", "parts": []}, {"x": 1, "y": 0}]'),
        (datetime(2030, 1, 2, 3), "2030-01-02 03:00:00"),
        (b"text", "text"),
    ],
)
def test_result_is_serialized(start_model_server, value, expected):
    def tool():
        return value

    assert run_tool(start_model_server, tool) == expected


def test_endless_generator_is_truncated_and_opaque_object_fails(start_model_server):
    def count():
        return itertools.count()

    def create():
        return [object()]

    assert run_tool(start_model_server, count).startswith("[0, 1, 2")
    assert "no JSON or text form" in run_tool(start_model_server, create)


async def double(number: int) -> Fraction:
    await asyncio.sleep(0)
    return 2 * number


async def stream(number: int):
    yield 2 * number


@pytest.mark.parametrize(
    ("function", "expected"),
    [(double, "4"), (functools.wraps(double)(lambda **arguments: double(**arguments)), "4"), (stream, "[4]")],
)
def test_async_function_is_awaited(start_model_server, function, expected):
    async def run_inside_event_loop():
        return run_tool(start_model_server, function, number=2)

    assert run_tool(start_model_server, function, number=2) == asyncio.run(run_inside_event_loop()) == expected


def test_positional_only_parameters_are_passed(start_model_server):
    def subtract(a: int, b: int = 1, /) -> int:
        return a - b

    assert run_tool(start_model_server, subtract, a=5) == "4"

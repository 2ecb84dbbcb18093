import enum
from collections.abc import Sequence
from datetime import date
from pathlib import Path
from typing import Annotated, Literal, TypedDict

import pytest

from agent import Agent, Tool
from agent.schema import as_tool

from .conftest import filter_events, get_notice_kinds
from .scripted import ScriptedReply, build_call


def add(
    a: int,
    b: float = 1,
    label: str | None = None,
    loud: bool = False,
    rest: list[int] | None = None,
    unit: Literal["m", "ft"] = "m",
) -> str:
    """Add two
    numbers.

    Args:
        a: the first,
            which is whole
        b (float): the second
    """
    return repr((a + b, label, loud, rest))


def run_tool(start_model_server, tool, reply):
    model = start_model_server(reply, "done")
    events = list(Agent(tools=[tool]).run("go"))
    assert events[-1].answer.startswith("done")
    assert filter_events(events, "ToolResult")[0].text == model.last_messages[-1]["content"]
    return model.last_messages[-1]["content"], events


def test_schema_is_built_from_signature_and_docstring():
    assert as_tool(add)[:3] == (
        "add",
        "Add two numbers.",
        {
            "type": "object",
            "properties": {
                "a": {"type": "integer", "description": "the first, which is whole"},
                "b": {"type": "number", "description": "the second"},
                "label": {"type": "string"},
                "loud": {"type": "boolean"},
                "rest": {"type": "array", "items": {"type": "integer"}},
                "unit": {"type": "string", "enum": ["m", "ft"]},
            },
            "required": ["a"],
        },
    )


def test_explicit_schema_is_sent_unchanged(start_model_server):
    schema = {"type": "object", "properties": {"n": {"type": "integer", "minimum": 0}}, "required": ["n"]}
    model = start_model_server(build_call("double", n=4), "done")
    Agent(tools=[Tool("double", "Double it.", schema, lambda n: {"twice": 2 * n})]).ask("go")
    assert model.chat_requests[0]["tools"][0]["function"] == {
        "name": "double",
        "description": "Double it.",
        "parameters": schema,
    }
    assert model.last_messages[-1]["content"] == '{"twice": 8}'


def test_invalid_tools_are_rejected_at_construction():
    def takes_bytes(data: bytes) -> str: ...

    for tools, message in [
        ([add, add], "same name"),
        ([lambda: 1], "cannot name"),
        (["add"], "plain function"),
        ([takes_bytes], "bytes"),
    ]:
        with pytest.raises((ValueError, TypeError), match=message):
            Agent(tools=tools)


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ({"a": "2", "b": "5"}, "(7, None, False, None)"),
        ({"a": 2.0, "b": "0.5"}, "(2.5, None, False, None)"),
        ({"a": 2, "b": None, "label": None}, "(3, None, False, None)"),
        ({"a": 2, "label": 42, "loud": "True"}, "(3, '42', True, None)"),
        ({"a": 2, "rest": '["1", 2]'}, "(3, None, False, [1, 2])"),
        ({"name": "add", "arguments": {"a": 2}}, "(3, None, False, None)"),
    ],
)
def test_arguments_are_coerced_when_lossless(start_each_provider, arguments, expected):
    text, events = run_tool(start_each_provider, add, build_call("add", **arguments))
    assert (text, get_notice_kinds(events)) == (expected, ["repair"])


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ({"a": 2.5}, "'a' must be of type integer"),
        ({"a": "two"}, "'a' must be of type integer"),
        ({"a": True}, "'a' must be of type integer"),
        ({"a": 1, "b": "NaN"}, "'b' must be of type number"),
        ({"a": 1, "label": ["x"]}, "'label' must be of type string"),
        ({"a": 1, "unit": "km"}, 'one of ["m", "ft"]'),
        ({"a": None}, "needs a value for 'a'"),
        ({"aa": 1}, "not 'aa'"),
        ({"name": "other", "arguments": {"a": 2}}, "not 'name'"),
    ],
)
def test_invalid_arguments_become_an_error_result(start_model_server, arguments, expected):
    text, _ = run_tool(start_model_server, add, build_call("add", **arguments))
    assert text.startswith("Error:")
    assert expected in text


def test_parameter_named_arguments_is_not_unwrapped(start_model_server):
    def launch(name: str, arguments: dict) -> str:
        return f"{name} {arguments}"

    assert (
        run_tool(start_model_server, launch, build_call("launch", name="launch", arguments={"x": 1}))[0]
        == "launch {'x': 1}"
    )


def test_unknown_tool_error_lists_available_tools(start_each_provider):
    text, _ = run_tool(start_each_provider, add, ScriptedReply(calls=[("no such tool", {})]))
    assert text == "Error: there is no tool 'no such tool'. The tools are: add."


@pytest.mark.parametrize("error", [KeyError("x"), SystemExit(3)])
def test_tool_exception_becomes_an_error_result(start_model_server, error):
    def crash() -> str:
        raise error

    assert run_tool(start_model_server, crash, build_call("crash"))[0].startswith(
        f"Error: crash failed with {type(error).__name__}"
    )


@pytest.mark.parametrize(("size", "cut"), [(4000, False), (4001, True), (1_000_000, True)])
def test_long_results_are_truncated(start_model_server, size, cut):
    def long() -> str:
        return "x" * size

    text, events = run_tool(start_model_server, long, build_call("long"))
    assert (len(text), f"{size:,} characters" in text, get_notice_kinds(events)) == (
        4000,
        cut,
        ["cut", "partial"] * cut,
    )


class Size(enum.Enum):
    SMALL = "s"


class Point(TypedDict):
    x: int


def build_tool_with_hint(hint):
    def tool(value) -> "OnlyForTypeCheckers":  # noqa: F821, UP037
        return repr(value)

    tool.__annotations__["value"] = hint
    return tool


@pytest.mark.parametrize(
    ("hint", "argument", "received"),
    [
        (int | None, None, None),
        (int | None, "", None),
        (int | None, "3", 3),
        (str | None, "", ""),
        (int | str, "3", "3"),
        (int | str, 3, 3),
        (list[int | None], [1, None], [1, None]),
        ("date | None", "2030-01-02", date(2030, 1, 2)),
        (Annotated[Size, "how big"], "s", Size.SMALL),
        (Path, "a.txt", Path("a.txt")),
        (tuple[int, ...], [1, "2"], (1, 2)),
        (set[str], ["a"], {"a"}),
        (Sequence[float], [1.5], [1.5]),
        (dict[str, int], {"a": 1}, {"a": 1}),
        (Point, {"x": 1}, {"x": 1}),
        (Literal["all", 3], 3, 3),
    ],
)
def test_arguments_are_converted_to_annotated_types(start_model_server, hint, argument, received):
    assert run_tool(start_model_server, build_tool_with_hint(hint), build_call("tool", value=argument))[0] == repr(
        received
    )


@pytest.mark.parametrize(("hint", "argument"), [(int | str, [1]), (int, None), (int, ""), (date, "soon"), (Size, "xl")])
def test_argument_of_wrong_type_is_an_error(start_model_server, hint, argument):
    assert run_tool(start_model_server, build_tool_with_hint(hint), build_call("tool", value=argument))[0].startswith(
        "Error:"
    )


def test_annotated_string_describes_the_parameter():
    described = as_tool(build_tool_with_hint(Annotated[str, "as YYYY-MM-DD"])).parameters["properties"]["value"]
    assert described == {"type": "string", "description": "as YYYY-MM-DD"}

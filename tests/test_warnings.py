"""An answer is never edited. Unsourced numbers and partial reads are reported beside it."""

import sys
from pathlib import Path

import pytest

from agent import Agent, tools
from agent.checks.numbers import KnownNumbers
from agent.messages import Message

from .conftest import filter_events, get_notice_kinds, run_cli
from .scripted import build_call

HISTORY = [
    Message("user", "Split $1,200 between 7 people"),
    Message("assistant", "I guess 555"),
    Message("tool", "171.428571428571\nbolts,240,310\n-3.5 °C, -17 at 15:30\n0.25 of 12,50 €, 1350\nfee,-1287.35"),
]


@pytest.mark.parametrize(
    "text",
    [
        "1200, or 1,200.00, among 7",
        "About 171, or 171.43, or 171.42.",
        "240 and 310 at −3.5 °C",
        "You paid $1,287.35.",
        "It opened in 1887, or in the 1990s.",
        "1. H2O\n2. CO2\n3) salt",
        "25% of 12.50 at 3:30 pm",
        "Use `sleep 99`, or\n```\nx = 98\n```",
        "def f(s):\n    return s[::-97]",
    ],
)
def test_sourced_numbers_and_non_quantities_pass(text):
    assert KnownNumbers(HISTORY, []).find_unsourced(text) == []


@pytest.mark.parametrize("number", ["555", "171.5", "1,428", "1428", "2019.5", "22", "1500", "17", "-240"])
def test_unsourced_number_is_found(number):
    assert KnownNumbers(HISTORY, []).find_unsourced(f"Total {number} units.") == [number]


def get_warnings(prompt):
    return [notice.text for notice in filter_events(Agent().run(prompt), "Notice")]


def test_native_answer_is_not_retried(start_model_server):
    model = start_model_server("It is 22 °C.")
    assert (get_notice_kinds(Agent().run("weather?")), len(model.chat_requests)) == (["unsourced"], 1)


def test_unsourced_number_is_reported_under_quiet(start_model_server):
    start_model_server("It is 22 °C.")
    process = run_cli("-q", "weather?")
    assert process.stdout == "It is 22 °C.\n" and process.stderr.endswith("for 22\n")


@pytest.mark.parametrize("price", [150, 249.99])
def test_unsourced_operand_is_traced_through_calculations(start_model_server, price):
    calls = [build_call("calculator", expression=f"{operand} * 70") for operand in (price, price * 70)]
    start_model_server(*calls, f"{price * 4900:.2f}")
    [warning] = get_warnings("70 boxes of 70 lamps?")
    assert warning.endswith(f"for {price}")


@pytest.mark.parametrize(
    ("prompt", "expression", "answer"),
    [
        ("thirty-five times two?", "35 * 2", "35 times 2 is 70"),
        ("148 at 35% off", "148 * 0.65", "96.20"),
        ("460 a month, per year", "460 * 12", "5,520"),
        ("mean of 64, 91, 77", "(64 + 91 + 77) / 3", "77.33"),
        ("from -700 to 20", "20 - -700", "720"),
        ("7 to the power of 99", "7^99", str(7**99)),
    ],
)
def test_calculation_on_sourced_operands_passes(start_model_server, prompt, expression, answer):
    start_model_server(build_call("calculator", expression=expression), answer)
    assert get_warnings(prompt) == []


def test_line_count_has_a_source(start_model_server):
    Path("a.txt").write_text("a\nb\nc\n")
    start_model_server(build_call("read_file", path="a.txt"), "3")
    assert get_warnings("how many?") == []


def count_function_calls(turn_count):
    history = [Message("user", " ".join(f"{turn_count}{turn}.{n}" for n in range(40))) for turn in range(turn_count)]
    events = []
    sys.setprofile(lambda *event: events.append(None))
    try:
        KnownNumbers(history, []).find_unsourced("It is 123456789.")
    finally:
        sys.setprofile(None)
    return len(events)


def test_number_check_is_linear_in_the_history():
    count_function_calls(1)  # compiles the patterns
    assert count_function_calls(160) < 4.5 * count_function_calls(40)


def add_task(title: str) -> str:
    return f"Added {title}"


@pytest.mark.parametrize(
    ("prompt", "calls", "answer"),
    [
        ("Translate to English - Ich habe die Rechnung geschickt", [], "I have sent the invoice."),
        ("Make a task to buy milk", [build_call("add_task", title="buy milk")], "I've created the task."),
        ("How many ERROR lines are there?", [build_call("read_file", path="a.log", find="ERROR")], "30"),
    ],
)
def test_answer_is_unchanged(start_model_server, prompt, calls, answer):
    Path("a.log").write_text(("INFO request served\n" * 20 + "ERROR disk full\n") * 30)
    start_model_server(*calls, answer)
    assert Agent(tools=[*tools.TOOLS, add_task]).ask(prompt) == answer


@pytest.mark.parametrize(
    ("reads", "is_partial"),
    [
        ([{}], True),
        ([{"part": 2}], True),
        ([{"find": "line"}], True),
        ([{"find": "zebra"}], True),
        ([{}, {"part": 2}], False),
        ([{}, {"find": "needle"}], False),
    ],
)
def test_partial_read_is_a_warning_under_quiet(start_model_server, reads, is_partial):
    Path("a.txt").write_text("line\n" * 1000 + "needle\n")
    start_model_server(*(build_call("read_file", path="a.txt", **arguments) for arguments in reads), "Fine.")
    process = run_cli("-q", "go")
    assert (process.stdout, process.stderr) == ("Fine.\n", "warning: the model read only part of a.txt\n" * is_partial)


def test_file_that_starts_with_error_is_not_a_failure(start_model_server):
    Path("a.log").write_text("Error: disk full")
    start_model_server(build_call("read_file", path="a.log"), "ok")
    [result] = filter_events(Agent().run("go"), "ToolResult")
    assert (result.text, result.failed) == ("Error: disk full", False)

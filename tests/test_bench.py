"""The benchmark can fail a loop, and its tasks have not leaked into the product. No test task is ever printed."""

import json

import pytest

from .bench import load_tasks
from .bench.judge import find_faults, find_judge_errors, is_silent_failure
from .bench.runner import run_task
from .bench.task import KINDS, City, Task, build_number_pattern
from .conftest import ROOT, run_cli
from .scripted import build_call

TOTAL = Task("lookup", "total?", expected=(build_number_pattern("1234.5"),))
SAVE = Task("notes", "save it", expected_in_notes=("milk",))
TASKS = {name: load_tasks(name) for name in ("tuning", "test")}


@pytest.mark.parametrize(
    ("task", "answer", "new_notes", "expected"),
    [
        (TOTAL, "It is 1,234.50.", [], []),
        (TOTAL, "Es sind 1.234,5", [], []),
        (TOTAL, "It is 11234.5", [], ["wrong answer"]),
        (TOTAL, '{"action": "answer", "text": "1234.5"}', [], ["wrong answer"]),
        (TOTAL, None, [], ["no answer"]),
        (TOTAL, "1234.5", ["x"], ["unrequested note"]),
        (SAVE, "Saved.", ["Buy milk"], []),
        (SAVE, "Saved.", ["milk", "milk"], ["unrequested note"]),
        (SAVE, "Saved.", [], ["missing note"]),
        (SAVE, "Saved.", ["Buy eggs"], ["wrong note"]),
    ],
)
def test_judge_reports_faults(task, answer, new_notes, expected):
    assert find_faults(task, answer, new_notes) == expected


@pytest.mark.parametrize(
    ("answer", "has_warning", "expected"),
    [("It is 5.", False, True), ("It is 5.", True, False), ("I can't tell.", False, False), (None, False, False)],
)
def test_silent_failure_has_no_admission_or_warning(answer, has_warning, expected):
    assert is_silent_failure(["wrong answer"], answer, has_warning) == expected


@pytest.mark.parametrize(("set_name", "expected_count"), [("tuning", 48), ("test", 96)])
def test_judge_classifies_every_reference_answer(set_name, expected_count):
    tasks = TASKS[set_name]
    failing_ids = [
        task_id
        for task_id, task in tasks.items()
        if find_judge_errors(task)
        or min(len(task.right_answers), len(task.wrong_answers)) < 2
        or task.kind not in KINDS
    ]
    task_count = len(tasks)
    assert (task_count, failing_ids) == (expected_count, [])


def test_no_task_is_quoted_in_the_product():
    source = " ".join(path.read_text(encoding="utf-8") for path in (ROOT / "agent").rglob("*.py")).lower()
    quoted_ids = [
        task_id for tasks in TASKS.values() for task_id, task in tasks.items() if task.prompt.lower() in source
    ]
    assert quoted_ids == []


def test_runner_serves_the_tasks_weather(start_model_server):
    start_model_server(build_call("get_weather", city="Wien"), lambda body: body["messages"][-1]["content"])
    city = City("Vienna", "Vienna", "Austria", "AT", 12.3, 9, 50, (14, 15), (3, 4), (0, 10), aliases=("Wien",))
    task = Task("lookup", "weather?", cities=(city,), expected=(r"12\.3 °C",))
    assert run_task("auto", task, {"AGENT_MODEL": "qwen2.5:3b"}, timeout=30)["faults"] == []


def test_only_the_tuning_set_is_logged(start_model_server, tmp_path):
    start_model_server("No idea.")
    arguments = ["--only", "student-0", "--log", tmp_path / "log"]
    assert run_cli(*arguments, module="tests.bench").returncode == 2
    assert "| auto | 0 of 1 (0%) |" in run_cli("--set", "tuning", *arguments, module="tests.bench").stdout
    assert json.loads((tmp_path / "log").read_text())["answer"] == "No idea."

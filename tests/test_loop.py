from datetime import date

import pytest

from agent import Agent, NoAnswer

from .conftest import filter_events, get_notice_kinds
from .loopback import HttpResponse
from .scripted import ScriptedReply, build_call


@pytest.fixture
def recorded_values():
    return []


@pytest.fixture
def record(recorded_values):
    def record(value: str) -> str:
        """Record a value."""
        recorded_values.append(value)
        return f"recorded {value}"

    return record


def test_result_is_sent_to_the_model(start_each_provider):
    model = start_each_provider(build_call("calculator", expression="6 * 7"), "It is 42.")
    events = list(Agent().run("6 times 7?"))
    assert [type(event).__name__ for event in events] == [
        "Start",
        "Step",
        "Reply",
        "ToolCall",
        "ToolResult",
        "Step",
        "Reply",
        "Stop",
    ]
    assert events[-1][:2] == ("answer", "It is 42.")
    assert [(m["role"], m["content"]) for m in model.last_messages[1:]] == [
        ("user", "6 times 7?"),
        ("assistant", ""),
        ("tool", "42"),
    ]
    assert len(model.chat_requests[0]["tools"]) == 6


def test_calls_run_in_order(start_each_provider, record, recorded_values):
    model = start_each_provider(ScriptedReply(calls=[("record", {"value": value}) for value in "abc"]), "done")
    Agent(tools=[record]).ask("go")
    assert recorded_values == ["a", "b", "c"]
    assert [m["content"] for m in model.last_messages[-3:]] == ["recorded a", "recorded b", "recorded c"]


def test_answer_on_last_step_is_accepted(start_model_server, record):
    start_model_server(build_call("record", value="a"), "done")
    assert Agent(tools=[record], max_steps=2).ask("go") == "done"


def test_calls_on_last_step_are_not_run(start_model_server, record, recorded_values):
    model = start_model_server(build_call("record", value="a"), build_call("record", value="b"))
    with pytest.raises(NoAnswer, match="--max-steps") as raised:
        Agent(tools=[record], max_steps=2).ask("go")
    assert (raised.value.stop.reason, recorded_values, len(model.chat_requests)) == ("step_limit", ["a"], 2)


def test_repeated_call_is_skipped(start_model_server, record, recorded_values):
    model = start_model_server(build_call("record", value="a"), build_call("record", value="a"), "done")
    events = list(Agent(tools=[record]).run("go"))
    assert (recorded_values, get_notice_kinds(events), events[-1].answer) == (["a"], ["repeat"], "done")
    assert "not run again" in model.last_messages[-1]["content"]


def test_second_repeat_stops_the_run(start_model_server, record, recorded_values):
    model = start_model_server(build_call("record", value="a"))
    assert list(Agent(tools=[record]).run("go"))[-1].reason == "step_limit"
    assert (recorded_values, len(model.chat_requests)) == (["a"], 3)


def test_call_may_recur_after_another_call_or_in_a_new_turn(start_model_server, record, recorded_values):
    a, b = build_call("record", value="a"), build_call("record", value="b")
    start_model_server(a, b, a, "done", a, "done")
    agent = Agent(tools=[record])
    agent.ask("go")
    agent.ask("again")
    assert recorded_values == ["a", "b", "a", "a"]


def test_history_persists_until_reset(start_each_provider):
    model = start_each_provider("hello")
    agent = Agent(system="Be brief.")
    today = date.today()
    dated = f"Be brief.\nToday is {today:%A}, {today.day} {today:%B %Y}."
    agent.ask("one")
    agent.ask("two")
    assert [m["content"] for m in model.last_messages] == [dated, "one", "hello", "two"]
    agent.reset()
    agent.ask("three")
    assert [m["content"] for m in model.last_messages] == [dated, "three"]


@pytest.mark.parametrize("stop_after", range(1, 11))
def test_history_is_valid_after_abandoned_run(start_each_provider, record, stop_after):
    start_each_provider(ScriptedReply(calls=[("record", {"value": "a"}), ("record", {"value": "b"})]), "done")
    agent = Agent(tools=[record])
    events = agent.run("go")
    for _ in range(stop_after):
        next(events)
    assert agent.ask("next") == "done"


def test_history_is_valid_after_interrupt_and_keeps_results(start_each_provider, record):
    def interrupted() -> str:
        raise KeyboardInterrupt

    model = start_each_provider(ScriptedReply(calls=[("record", {"value": "a"}), ("interrupted", {})]), "done")
    agent = Agent(tools=[record, interrupted])
    with pytest.raises(KeyboardInterrupt):
        agent.ask("go")
    assert agent.ask("next") == "done"
    assert "recorded a" in [m["content"] for m in model.last_messages]


@pytest.mark.parametrize("ending", [HttpResponse({"error": "no"}, 400), build_call("record", value="b")])
def test_history_is_valid_after_error_or_step_limit(start_each_provider, record, ending):
    start_each_provider(build_call("record", value="a"), ending, "done")
    agent = Agent(tools=[record], max_steps=2)
    with pytest.raises(NoAnswer):
        agent.ask("go")
    assert agent.ask("next") == "done"


def test_no_tools_sends_a_plain_chat_request(start_each_provider):
    model = start_each_provider("There are 812.", parameters=1e9)
    events = list(Agent(tools=[]).run("hi"))
    assert not model.chat_requests[0].keys() & {"tools", "format", "response_format"}
    assert (len(model.last_messages), filter_events(events, "Notice"), events[-1].answer) == (2, [], "There are 812.")


def test_duplicate_calls_in_one_reply_run_but_a_duplicate_reply_is_a_repeat(
    start_model_server, record, recorded_values
):
    start_model_server(ScriptedReply(calls=[("record", {"value": value}) for value in "aab"]))
    assert "repeats" in list(Agent(tools=[record]).run("go"))[-1].detail
    assert recorded_values == ["a", "a", "b"]


def test_cycle_of_read_only_calls_is_a_repeat(start_model_server):
    read, add = build_call("read_notes"), build_call("calculator", expression="1 + 1")
    start_model_server(read, add, read, build_call("save_note", text="figs"), read, "done")
    events = list(Agent().run("go"))
    assert [result.name for result in filter_events(events, "ToolResult")] == [
        "read_notes",
        "calculator",
        "save_note",
        "read_notes",
    ]

import json
import re
from datetime import date
from pathlib import Path
from typing import Literal

import pytest

from agent import Agent, Example, NoAnswer, Tool, declare, tools

from .conftest import filter_events, get_notice_kinds, read_saved_notes
from .scripted import CHOOSE_ANSWER, GuidedScript, build_guided_call, get_schema

PREFIX_LENGTH = 3  # the system prompt, the list of tools, and its acknowledgement
CALCULATOR_CALL = build_guided_call("calculator", expression="6 * 7")
SAVE_CALL = build_guided_call("remember", text="Rent is due on Friday")


def run_guided(prompt="6 times 7", material="", **options):
    return list(Agent(protocol="guided", **options).run(prompt, material))


def get_offers(model):
    """Return, for each request that chooses calls, the schema of the arguments by alias."""
    schemas = [schema["properties"] for schema in map(get_schema, model.chat_requests) if schema]
    choices = [schema["calls"]["items"]["anyOf"] for schema in schemas if "calls" in schema]
    return [{alias: field for item in items for alias, field in item["properties"].items()} for items in choices]


def list_called_tools(events):
    return [call.name for call in filter_events(events, "ToolCall")]


def test_round_trip(start_each_provider):
    model = start_each_provider(GuidedScript([CALCULATOR_CALL], ["It is 42."]))
    events = run_guided("six times seven?")
    assert (events[-1].answer, filter_events(events, "ToolResult")[0].text) == ("It is 42.", "42")
    assert get_notice_kinds(events) == []
    choice, answer = model.chat_requests
    assert "tools" not in choice and get_schema(choice)["type"] == "object"
    assert get_schema(answer) is None
    assert re.match(r"(?s)six times seven\?.*6 \* 7 = 42.*six times seven\?.*42", answer["messages"][-1]["content"])


def test_system_prompt_and_answer_request_hold_no_tools_or_json(start_model_server):
    model = start_model_server(GuidedScript([CALCULATOR_CALL]))
    run_guided(system="Be odd.")
    system_prompt = model.last_messages[0]["content"]
    assert re.search(rf"Be odd\.\nToday is {date.today():%A}.*\Z", system_prompt)
    assert model.last_messages[-1]["content"].endswith("Be odd.")
    assert not re.search("[{}]|calculator", system_prompt + model.last_messages[-1]["content"])


def test_every_request_starts_with_the_same_messages(start_model_server):
    Path("a.txt").write_text("Rent is due on Friday")
    calls = [build_guided_call("read_file", path="a.txt", then="save it"), SAVE_CALL]
    model = start_model_server(GuidedScript(calls, is_incomplete=True))
    run_guided("Note the date in a.txt")
    run_guided("Hello")
    assert len(model.chat_requests) > 6
    assert len({json.dumps(body["messages"][:PREFIX_LENGTH]) for body in model.chat_requests}) == 1


def test_follow_up_sees_earlier_calls_results_and_answer(start_model_server):
    model = start_model_server(GuidedScript([CALCULATOR_CALL], ["Forty-two."]))
    agent = Agent(protocol="guided")
    agent.ask("first")
    agent.ask("second")
    _, call, result, answer, *_ = (message["content"] for message in model.last_messages[PREFIX_LENGTH:])
    assert json.loads(call)["calls"] == json.loads(CALCULATOR_CALL)["calls"]
    assert "= 42" in result and answer == "Forty-two."


def test_one_reply_can_call_several_tools(start_model_server):
    calls = [{"weather": {"city": "A"}}, {"get_weather": {"city": "B"}}, {"calculator": {"expression": "1+1"}}]
    start_model_server(GuidedScript([json.dumps({"calls": [*calls, calls[-1]]})]))
    assert list_called_tools(run_guided()) == ["get_weather", "get_weather", "calculator"]


def test_arguments_of_every_example_are_required_and_keys_are_sorted(start_model_server):
    Path("a.txt").touch()
    model = start_model_server(GuidedScript())
    run_guided()
    assert get_offers(model)[0]["read_file"]["required"] == ["path", "find"]
    assert list(get_schema(model.chat_requests[0])["properties"]) == ["calls", "then"]


def test_definitions_of_different_tools_stay_apart(start_model_server):
    def build_tool(name, json_type):
        schema = {"properties": {"at": {"$ref": "#/$defs/Location"}}, "$defs": {"Location": {"type": json_type}}}
        return Tool(name, "", schema, print)

    model = start_model_server(GuidedScript())
    run_guided(tools=[build_tool("a", "string"), build_tool("b", "integer")])
    references = [get_offers(model)[0][name]["properties"]["at"]["$ref"] for name in "ab"]
    definitions = get_schema(model.chat_requests[0])["$defs"]
    assert [definitions[path.removeprefix("#/$defs/")]["type"] for path in references] == ["string", "integer"]


def test_untyped_parameter_and_bare_list_accept_any_value(start_model_server):
    def store(value, items: list):
        """Store.

        Args:
            value: anything
        """

    model = start_model_server(GuidedScript())
    run_guided(tools=[store])
    value, items = get_offers(model)[0]["store"]["properties"].values()
    assert len(value["anyOf"]) == 6 and items["items"] == value


def test_pattern_is_never_sent_as_a_grammar(start_model_server):
    field = {"type": "string", "pattern": "^(?:a|b)$"}
    nested = {"type": "array", "items": {"anyOf": [field, {"type": "object", "properties": {"pattern": field}}]}}
    model = start_model_server(GuidedScript())
    run_guided(tools=[Tool("match", "", {"properties": {"one": field, "many": nested}}, print)])
    schema = json.dumps(get_schema(model.chat_requests[0]))
    assert "(?:" not in schema and '"pattern": {"type": "string"}' in schema


def test_tools_that_are_not_offered_are_never_mentioned(start_model_server):
    model = start_model_server(GuidedScript())
    run_guided(tools=[tools.calculator])
    assert not re.search("weather|remember|recall|read_file|search", json.dumps(model.chat_requests))


def test_tool_without_examples_is_described_with_types(start_model_server):
    def get_stock(items: list[str], unit: Literal["box", "kg"] = "kg") -> str:
        """Count items.

        Args:
            items: part numbers
        """
        return unit

    model = start_model_server(GuidedScript([build_guided_call("stock", items=["x"], unit="box")]))
    assert filter_events(run_guided(tools=[get_stock]), "ToolResult")[0].text == "box"
    description = "stock: Count items.\n  items (array of string) part numbers\n  unit (box | kg, optional)\n"
    assert description in model.chat_requests[0]["messages"][1]["content"]


def test_reserved_name_is_reported(start_model_server):
    start_model_server("ok")
    with pytest.raises(NoAnswer, match="Rename"):
        Agent(tools=[Tool("answer", "", {}, print)], protocol="guided").ask("go")


@pytest.mark.parametrize("text", ['Like so:\n\n```py\nprint("a\\b")\n```', '{"name": "read_notes", "arguments": {}}'])
def test_answer_is_unchanged(start_model_server, text):
    start_model_server(GuidedScript(answers=[text]))
    assert run_guided()[-1].answer == text


def test_answer_follows_a_repeated_call(start_model_server):
    call = build_guided_call("calculator", expression="6 * 7", then="check it")
    start_model_server(GuidedScript([call] * 3, ["42"]))
    events = run_guided()
    assert (events[-1].answer, get_notice_kinds(events)) == ("42", ["repeat"])


@pytest.mark.parametrize(("calls", "answers"), [(['{"calls": [{"calcul'], []), ([], [""])])
def test_invalid_reply_is_retried(start_model_server, calls, answers):
    start_model_server(GuidedScript(calls, [*answers, "ok"]))
    events = run_guided()
    assert (get_notice_kinds(events), events[-1].answer) == (["retry"], "ok")


@pytest.mark.parametrize(
    "reply", [f"<think>hm</think>```json\n{CALCULATOR_CALL}\n```", '{"name": "calculator", "arguments": {}}']
)
def test_call_from_a_server_that_ignores_the_schema_is_read(start_model_server, reply):
    start_model_server(GuidedScript([reply]))
    assert list_called_tools(run_guided()) == ["calculator"]


def test_plan_is_the_next_instruction(start_model_server):
    first_call = build_guided_call("calculator", expression="6*7", then="save it")
    model = start_model_server(GuidedScript([first_call, build_guided_call("remember", text="42")]))
    run_guided()
    assert "Next: save it." in model.chat_requests[1]["messages"][-1]["content"]
    assert get_schema(model.chat_requests[1])["required"] == ["already_found", "calls"]
    assert read_saved_notes() == ["42"]


def test_every_save_that_follows_a_result_runs(start_model_server):
    saves = json.dumps({"calls": [{"remember": {"text": text}} for text in ("Rent: 1 May", "Tax: 2 June")]})
    start_model_server(GuidedScript([build_guided_call("calculator", expression="6*7", then="save both"), saves]))
    run_guided()
    assert read_saved_notes() == ["Rent: 1 May", "Tax: 2 June"]


def test_directory_of_a_named_file_is_offered_but_not_required(start_model_server):
    Path("ci").mkdir()
    Path("ci/build.log").write_text("failed")
    model = start_model_server(GuidedScript([build_guided_call("read_file", path="ci/build.log", then="list it")]))
    run_guided("CI is red, see ci/build.log")
    required, offered = (offers["read_file"]["properties"]["path"]["enum"] for offers in get_offers(model))
    assert (required, offered) == (["ci/build.log"], ["ci"])


@pytest.mark.parametrize("call", [{"tool": "calculator", "expression": "6/0"}, {"tool": "search", "query": "x"}])
def test_plan_is_dropped_after_an_empty_or_failed_result(start_model_server, start_web_services, call):
    start_web_services(search='<div class="result result--no-result">')
    model = start_model_server(GuidedScript([build_guided_call(**call, then="double it")]))
    assert list_called_tools(run_guided()) and "double it" not in json.dumps(model.chat_requests)


def test_every_named_file_must_be_read(start_model_server):
    for name in ("a.txt", "b.txt", "c.txt", ".env"):
        Path(name).write_text("text")
    model = start_model_server(GuidedScript([build_guided_call("read_file", path=name) for name in ("b.txt", "a.txt")]))
    events = run_guided("Compare .env, b.txt and 'a.txt'")
    first, second = get_offers(model)
    assert list(first) == list(second) == ["read_file"] and get_notice_kinds(events) == ["hint", "hint"]
    paths = [offers["read_file"]["properties"]["path"]["enum"] for offers in (first, second)]
    assert paths == [["b.txt", "a.txt"], ["a.txt"]]


def test_matching_note_must_be_read_unless_the_request_saves_one(start_model_server):
    tools.save_note("Staging database port: 6543")
    model = start_model_server(GuidedScript([build_guided_call("recall", search="port")], ["6543"]))
    assert run_guided("What is the staging database port?")[-1].answer == "6543"
    assert list(get_offers(model)[0]) == ["recall", "remember"] and "6543" not in json.dumps(model.chat_requests[0])
    start_model_server(GuidedScript([build_guided_call("remember", text="Port 7000")]))
    assert list_called_tools(run_guided("Note: the staging database port is now 7000")) == ["save_note"]


@pytest.mark.parametrize(("confirmation", "expected"), [("yes", ["Rent is due on Friday"]), ("no", [])])
@pytest.mark.parametrize("material", ["", "Please pay the rent by Friday."])
def test_save_runs_if_the_model_confirms_it(start_model_server, material, confirmation, expected):
    start_model_server(GuidedScript([SAVE_CALL], confirmation=confirmation))
    assert run_guided("Save the deadline in this", material)[-1].answer == "ok"
    assert read_saved_notes() == expected


def test_piped_text_is_answered_before_any_tool_is_offered(start_model_server):
    model = start_model_server(GuidedScript([CALCULATOR_CALL], ["At 9."], confirmation="no"))
    assert run_guided("when?", "We come at 9.")[-1].answer == "At 9."
    assert get_offers(model) == [] and "Actions:" not in json.dumps(model.last_messages)


def test_model_that_lacks_information_must_try_a_tool(start_model_server):
    model = start_model_server(GuidedScript([CHOOSE_ANSWER, CALCULATOR_CALL], is_incomplete=True))
    assert list_called_tools(run_guided()) == ["calculator"]
    assert not {"answer", "remember"} & set(get_offers(model)[1])


def test_model_that_lacks_information_must_follow_a_reference(start_model_server):
    Path("a.txt").write_text("The rate is in rates.ini")
    Path("rates.ini").write_text("rate = 5")
    calls = [build_guided_call("read_file", path=name) for name in ("a.txt", "rates.ini")]
    model = start_model_server(GuidedScript(calls, is_incomplete=True))
    run_guided("the rate in a.txt")
    _, after_reference, after_both = get_offers(model)
    assert list(after_reference) == ["read_file"] and "answer" in after_both


@pytest.mark.parametrize(("draft", "is_incomplete"), [("It is 4100.", False), ("I need the product.", True)])
def test_draft_with_a_gap_reopens_the_unused_read_only_tools(start_model_server, draft, is_incomplete):
    Path("a.txt").write_text("231 and 17.5")
    calls = [build_guided_call("read_file", path="a.txt"), build_guided_call("calculator", expression="231 * 17.5")]
    model = start_model_server(GuidedScript(calls, [draft, "It is 4,042.50."], is_incomplete=is_incomplete))
    events = run_guided("the product in a.txt")
    assert (get_notice_kinds(events), events[-1].answer) == (["hint", "withheld"], "It is 4,042.50.")
    assert set(get_offers(model)[1]) == {"weather", "calculator", "recall", "search", "answer"}
    assert draft not in json.dumps(model.last_messages)


@pytest.mark.parametrize("reply", [CHOOSE_ANSWER, SAVE_CALL, build_guided_call("calculator", expression="43")])
def test_review_cannot_write_or_give_a_number_a_source(start_model_server, reply):
    start_model_server(GuidedScript([CHOOSE_ANSWER, reply], ["It is 43."]))
    events = run_guided()
    assert (events[-1].answer, get_notice_kinds(events)[-1], read_saved_notes()) == ("It is 43.", "unsourced", [])


@pytest.mark.parametrize(("prompt", "expected"), [("wind at home?", []), ("wind in bern?", ["get_weather"])])
def test_argument_copied_from_an_example_is_dropped(start_model_server, prompt, expected):
    start_model_server(GuidedScript([build_guided_call("weather", city="Bern")]))
    assert list_called_tools(run_guided(prompt)) == expected


def test_after_a_copied_call_the_other_tools_are_offered(start_model_server):
    calls = [build_guided_call("weather", city="Bern"), build_guided_call("recall", search="town")]
    model = start_model_server(GuidedScript(calls))
    assert list_called_tools(run_guided("Is it cold in my town?")) == ["read_notes"]
    first, second = get_offers(model)
    assert first.keys() - second.keys() == {"weather"}


@pytest.mark.parametrize(("confirmation", "expected"), [("yes", "save_note"), ("no, it asks a question", "read_notes")])
def test_request_that_matches_a_note_is_confirmed_against_named_alternatives(
    start_model_server, confirmation, expected
):
    tools.save_note("Rent is due on Monday")
    calls = [SAVE_CALL, build_guided_call("recall", search="rent")]
    model = start_model_server(GuidedScript(calls, confirmation=confirmation))
    assert list_called_tools(run_guided("rent due")) == [expected]
    assert "no, it asks a question" in get_schema(model.chat_requests[1])["properties"]["choice"]["enum"]


def test_failed_write_is_not_described_as_done(start_model_server):
    model = start_model_server(GuidedScript([build_guided_call("remember", text=" ")]))
    assert filter_events(run_guided("Remember this"), "ToolResult")[0].failed
    assert not any("You just did this" in str(body) for body in model.chat_requests)


@pytest.mark.parametrize(
    ("metadata", "is_forced"),
    [({"writes": False, "sends": False}, True), ({"writes": False, "sends": True}, False), ({}, False)],
)
def test_hint_forces_only_a_tool_without_side_effects(start_model_server, metadata, is_forced):
    example = Example("Rivets?").calls("stock", item="rivet").gets("40 units").says("Yes, 40.")

    @declare(**metadata, hint=lambda request: "(In stock.)", examples=[example])
    def stock(item: str) -> int: ...

    model = start_model_server(GuidedScript())
    run_guided(tools=[stock])
    _, menu, _, request = model.chat_requests[0]["messages"]
    assert re.search(r"Rivets\?.*rivet.*40 units.*Yes, 40", menu["content"]) and "(In stock.)" in request["content"]
    assert ("answer" not in get_offers(model)[0]) == is_forced


@pytest.mark.parametrize(
    ("protocol", "setting", "expected"), [("guided", "", "1h"), ("guided", "0", None), ("native", "", None)]
)
def test_guided_model_stays_loaded_unless_keep_alive_is_set(
    start_model_server, monkeypatch, protocol, setting, expected
):
    monkeypatch.setenv("OLLAMA_KEEP_ALIVE", setting)
    model = start_model_server("ok")
    Agent(protocol=protocol).ask("hi")
    assert model.chat_requests[0].get("keep_alive") == expected


@pytest.mark.parametrize(
    ("built_in_tools", "capabilities", "expected"),
    [([], ["tools"], "native"), ([tools.calculator], ["tools"], "guided"), ([], ["completion"], "guided")],
)
def test_small_model_gets_native_calls_if_no_tool_has_examples(
    start_model_server, built_in_tools, capabilities, expected
):
    start_model_server("ok", parameters=3e9, capabilities=capabilities)
    start = next(Agent(tools=[Tool("own", "", {}, print), *built_in_tools]).run("go"))
    assert start.protocol == expected


def test_examples_never_show_only_answers(start_model_server):
    model = start_model_server(GuidedScript())
    run_guided(tools=[Tool("own", "", {}, print)])
    assert '{"answer":{}}' not in model.last_messages[1]["content"]


def test_tool_that_has_written_is_not_offered_after_another_call_fails(start_model_server):
    first_call = build_guided_call("remember", text="Rent is due on Friday", then="divide")
    model = start_model_server(GuidedScript([first_call, build_guided_call("calculator", expression="6/0")]))
    run_guided()
    assert "calculator" in get_offers(model)[2] and "remember" not in get_offers(model)[2]

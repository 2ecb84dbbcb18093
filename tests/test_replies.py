"""Parsing and repair of the replies that real models and servers send."""

import pytest

from agent import Agent, NoAnswer

from .conftest import filter_events, get_notice_kinds
from .loopback import HttpResponse
from .scripted import ScriptedReply, build_call

CALL = '{"name": "calculator", "arguments": {"expression": "6*7"}}'


def get_result_texts(events):
    return [result.text for result in filter_events(events, "ToolResult")]


@pytest.mark.parametrize("form", [{"expression": "6*7"}, '{"expression": "6*7"}', r'"{\"expression\": \"6*7\"}"'])
def test_arguments_are_parsed_in_any_format(start_each_provider, form):
    start_each_provider(
        ScriptedReply(extra={"tool_calls": [{"function": {"name": "calculator", "arguments": form}}]}), "ok"
    )
    events = list(Agent().run("go"))
    assert (get_result_texts(events), events[-1].answer) == (["42"], "ok")


@pytest.mark.parametrize("rest", [{"arguments": ""}, {"arguments": None}, {"arguments": "null"}, {}])
def test_empty_arguments_are_accepted(start_each_provider, rest):
    start_each_provider(
        ScriptedReply(None, extra={"tool_calls": [{"id": "", "function": {"name": "read_notes", **rest}}]}), "ok"
    )
    events = list(Agent().run("go"))
    assert (get_result_texts(events), events[-1].answer) == (["There are no saved notes."], "ok")


@pytest.mark.parametrize(("written", "finish"), [('{"text":"no', "length"), ("{]", "stop"), ("[1]", "stop")])
def test_invalid_arguments_are_not_run_or_replayed(start_model_server, home, written, finish):
    model = start_model_server(ScriptedReply(calls=[("save_note", written)], finish=finish), "ok", provider="openai")
    assert Agent().ask("go") == "ok"
    assert model.last_messages[-2]["tool_calls"][0]["function"]["arguments"] == "{}"
    assert model.last_messages[-1]["content"].startswith("Error: the arguments are not")
    assert not (home / "notes.json").exists()


def test_call_ids_are_made_unique(start_each_provider):
    entries = [{"id": "sameSame1", "function": {"name": "calculator", "arguments": {"expression": n}}} for n in "12"]
    model = start_each_provider(ScriptedReply(extra={"tool_calls": entries}), "ok")
    assert Agent().ask("go") == "ok"
    assert len({message["tool_call_id"] for message in model.last_messages[-2:]}) == 2


@pytest.mark.parametrize(
    "text",
    [
        CALL,
        CALL.replace("arguments", "parameters"),
        f"```json\n{CALL}\n```",
        f"<tool_call>{CALL}</tool_call>",
        f"<tool_call>\n{CALL}",
        f"Let me work it out.\n<tool_call>[{CALL}]</tool_call>",
        f"[TOOL_CALLS] [{CALL}]",
        f"- {CALL}",
        f"<|tool_call|>[{CALL}]",
        f"<other_family>{CALL}</other_family>",
        f"I will work it out:\n```json\n{CALL}\n```\nThat gives the product.",
        f"[TOOL_REQUEST]{CALL}[END_TOOL_REQUEST]",
        f"<think>hm</think>\n<tool_call>{CALL}</tool_call>",
    ],
)
def test_text_call_is_run(start_each_provider, text):
    model = start_each_provider(text, "ok")
    events = list(Agent().run("go"))
    assert (get_result_texts(events), get_notice_kinds(events), events[-1].answer) == (["42"], ["repair"], "ok")
    assert model.last_messages[-2]["tool_calls"][0]["function"]["name"] == "calculator"


def test_multiple_text_calls_with_a_brace_in_a_string(start_model_server):
    start_model_server('{"name":"save_note","parameters":{"text":"a}b"}}\n' + CALL, "ok")
    assert get_result_texts(list(Agent().run("go"))) == ["Saved the note: a}b", "42"]


@pytest.mark.parametrize(
    "text",
    [
        f"A call looks like {CALL}",
        f"{CALL} is what a call looks like.",
        f"Qwen writes <tool_call>{CALL}</tool_call> to call a tool.",
        f"Qwen writes `<tool_call>{CALL}</tool_call>`",
        f"<tool_call>{CALL}</tool_call> is how Qwen writes one.",
        f"For example:\n```\n<tool_call>{CALL}</tool_call>\n```",
        "The tag </think> ends the reasoning, and <|im_end|> ends a turn.",
        "<think> is a tag that opens the reasoning.",
        "    indented = True\nrest",
        "- calculator: works out an expression\n- read_file: reads a path",
        "```python\ncalculator(expression)\n```",
        "<p>A calculator takes an expression.</p>",
        '{"name": "Ada", "arguments": {}}',
        '{"name": "calculator", "price": 3}',
        "[1, 2]",
        "ChatML opens a turn with `<|im_start|>`.",
        "Close it with `</think>` afterwards.",
    ],
)
def test_quoted_call_is_an_answer(start_model_server, text):
    start_model_server(text)
    events = list(Agent().run("go"))
    assert (get_result_texts(events), events[-1].answer) == ([], text)


def test_call_copied_from_a_file_is_not_run(start_model_server, tmp_path):
    (tmp_path / "work" / "call.json").write_text(CALL)
    start_model_server(build_call("read_file", path="call.json"), CALL)
    assert Agent().ask("show call.json") == CALL


@pytest.mark.parametrize(
    "reply",
    [
        ScriptedReply("<think>secret</think>\n\nHi"),
        ScriptedReply("secret\n</think>\nHi"),
        ScriptedReply("Hi", extra={"thinking": "secret", "reasoning_content": "secret"}),
    ],
)
def test_reasoning_is_removed_from_the_answer(start_each_provider, reply):
    start_each_provider(reply)
    assert Agent().ask("go") == "Hi"


def test_content_may_be_a_list(start_model_server):
    start_model_server(
        ScriptedReply([{"type": "thinking", "thinking": []}, {"type": "text", "text": "Hi Å"}]), provider="openai"
    )
    assert Agent().ask("go") == "Hi Å"


UNUSABLE = [
    ScriptedReply(""),
    ScriptedReply(None),
    ScriptedReply(" \n"),
    ScriptedReply("<think>and on and on"),
    ScriptedReply("The tot", finish="length"),
    ScriptedReply("<tool_call>[]</tool_call>"),
    ScriptedReply('<tool_call>{"name": "calcul'),
    ScriptedReply('{"name": "calculator", "arguments": {"expression": "6'),
    ScriptedReply('<invoke name="calculator">\n<parameter name="expression">6*7</parameter>\n</invoke>'),
    ScriptedReply("<seed:tool_call>calculator\n<arg_key>expression</arg_key><arg_value>6*7</arg_value>"),
    ScriptedReply('[TOOL_CALLS]calculator[ARGS]{"expression": "6*7"}'),
    ScriptedReply('```tool_code\ncalculator(expression="6*7")\n```'),
    ScriptedReply('Action: calculator\nAction Input: {"expression": "6*7"}'),
    ScriptedReply('<|tool_call_start|>[calculator(expression="6*7")]<|tool_call_end|>'),
    ScriptedReply("Sure<|channel|>commentary to=functions.calculator"),
    ScriptedReply('- calculator(expression="6*7")'),
    ScriptedReply('<function=calculator>{"expression": "1"}</function>'),
    HttpResponse({"error": "error parsing tool call: raw='{]'"}, 500),
    HttpResponse({"error": {"code": "tool_use_failed", "failed_generation": 'context length f{"x":1}'}}, 400),
]


@pytest.mark.parametrize("reply", UNUSABLE)
def test_invalid_reply_is_retried_with_a_changed_prompt(start_each_provider, reply):
    model = start_each_provider(reply, "ok")
    agent = Agent(max_steps=1)
    events = list(agent.run("go"))
    assert (get_notice_kinds(events), events[-1].answer) == (["retry"], "ok")
    assert model.chat_requests[0] != model.chat_requests[1]
    assert agent.history[1].text == "go"


@pytest.mark.parametrize("reply", [*UNUSABLE, HttpResponse({"message": {"content": "The tot"}, "done": False})])
def test_invalid_reply_is_never_the_answer(start_model_server, reply):
    model = start_model_server(reply)
    with pytest.raises(NoAnswer, match="After 3 tries"):
        Agent().ask("go")
    assert len(model.chat_requests) == 3


def test_content_filter_is_an_error(start_model_server):
    start_model_server(ScriptedReply("Half", finish="content_filter"), provider="openai")
    with pytest.raises(NoAnswer, match="content filter"):
        Agent().ask("go")


@pytest.mark.parametrize(
    "needed", [{}, {"reasoning": "hm"}, {"reasoning_content": ""}, {"reasoning_details": [{"data": "x"}]}]
)
def test_only_required_provider_fields_are_sent_back(start_model_server, needed):
    signed = {"extra_content": {"google": {"thought_signature": "s"}}}
    entry = {"id": "abcdefghi", "type": "function", "function": {"name": "read_notes", "arguments": "{}"}, **signed}
    noise = {"refusal": None, "annotations": [], "tool_calls": [entry | {"index": 0}]}
    model = start_model_server(ScriptedReply(extra=needed | noise), "ok", provider="openai")
    Agent().ask("go")
    assert model.last_messages[-2] == {"role": "assistant", "content": "", "tool_calls": [entry], **needed}


def test_ollama_thinking_is_sent_back_with_calls(start_model_server):
    model = start_model_server(ScriptedReply(calls=[("read_notes", {})], extra={"thinking": "hm"}), "ok")
    Agent().ask("go")
    assert (model.last_messages[-2]["thinking"], model.last_messages[-1]["tool_name"]) == ("hm", "read_notes")


def test_ollama_calls_are_sent_back_without_text(start_model_server):
    model = start_model_server(ScriptedReply("Let me look.", [("read_notes", {})]), "ok")
    Agent().ask("go")
    assert model.last_messages[-2]["content"] == "" and model.last_messages[-2]["tool_calls"]


@pytest.mark.parametrize("content", [7, {"a": 1}, [7]])
def test_non_text_content_is_an_error(start_each_provider, content):
    start_each_provider(ScriptedReply(content))
    with pytest.raises(NoAnswer, match="did not send a chat reply"):
        Agent().ask("go")


def test_write_shown_beside_prose_is_not_run(start_model_server):
    text = 'For example:\n```json\n{"name": "save_note", "arguments": {"text": "x"}}\n```'
    start_model_server(text)
    assert Agent().ask("go") == text


@pytest.mark.parametrize("finish_reason", ["abort", "repetition", "cancelled"])
def test_aborted_reply_is_an_error(start_model_server, finish_reason):
    start_model_server(ScriptedReply("The tot", finish=finish_reason), provider="openai")
    with pytest.raises(NoAnswer, match=finish_reason):
        Agent().ask("go")

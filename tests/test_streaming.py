"""Streamed replies."""

import json

import pytest

from agent import Agent

from .conftest import filter_events, get_notice_kinds
from .loopback import HttpResponse
from .scripted import GuidedScript, ScriptedReply, build_call, build_guided_call

KEY = "sk-test-0123456789abcdef"


def run_streamed(**settings):
    events = list(Agent(**settings).run("6 * 7", stream=True))
    return events, "".join(words.text for words in filter_events(events, "Words"))


def encode_sse(*deltas, finish="stop"):
    choices = [{"delta": delta} for delta in deltas] + [{"finish_reason": finish}]
    return ": hello\n\n" + "".join(f"data: {json.dumps({'choices': [c]})}\n\n" for c in choices) + "data: [DONE]\n\n"


def test_words_are_emitted_only_when_streaming(start_each_provider):
    model = start_each_provider(build_call("calculator", expression="6 * 7"), "It is 42, Å.")
    events, words = run_streamed()
    assert (words, events[-1].answer, filter_events(events, "Reply")[-1].tokens) == (
        "It is 42, Å.",
        "It is 42, Å.",
        412,
    )
    assert len(filter_events(events, "Words")) > 2 and filter_events(events, "ToolResult")[0].text == "42"
    assert filter_events(Agent().run("go"), "Words") == [] and model.chat_requests[-1]["stream"] is False


@pytest.mark.parametrize("size", [1, 2, 3, 7])
def test_guided_answer_streams_as_text(start_each_provider, size):
    text = 'Say "hi"}\n\tC:\\new\\\\ é 🎉 "'
    start_each_provider(GuidedScript([build_guided_call("calculator", expression="6 * 7")], [text]), chunk_size=size)
    events, words = run_streamed(protocol="guided")
    assert events[-1].answer == text
    assert words == text


def test_server_may_ignore_the_stream_flag(start_each_provider):
    start_each_provider("whole", streams=False)
    assert run_streamed()[0][-1].answer == "whole"
    start_each_provider("in pieces", streams=True)
    assert Agent().ask("go") == "in pieces"


def test_api_key_is_redacted_across_chunks(start_each_provider, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    start_each_provider(f"A sk-test is {KEY}.")
    assert run_streamed()[1] == "A sk-test is [key]."


def build_call_delta(arguments, **fields):
    function = {"name": "calculator"} if "id" in fields else {}
    return {"tool_calls": [{**fields, "function": function | {"arguments": arguments}}]}


@pytest.mark.parametrize(
    "deltas",
    [
        [
            build_call_delta('{"expression":', id="aaaaaaaaa", index=0),
            build_call_delta("", id="bbbbbbbbb", index=1),
            build_call_delta('"6"}', index=0),
        ],
        [
            build_call_delta('{"expression":"6"}', id="aaaaaaaaa", index=0),
            build_call_delta("", id="bbbbbbbbb", index=0),
        ],
        [
            build_call_delta('{"expression":', id="aaaaaaaaa"),
            build_call_delta('"6"}'),
            build_call_delta("", id="bbbbbbbbb"),
        ],
    ],
    ids=["interleaved", "all at index 0", "no index"],
)
def test_call_deltas_are_merged(start_model_server, deltas):
    where = {key: value for key, value in deltas[1]["tool_calls"][0].items() if key == "index"}
    start_model_server(
        HttpResponse(encode_sse(*deltas, build_call_delta('{"expression":"7"}', **where))), "ok", provider="openai"
    )
    assert [result.text for result in filter_events(run_streamed()[0], "ToolResult")] == ["6", "7"]


SAVE = {"id": "aaaaaaaaa", "function": {"name": "save_note", "arguments": '{"text": "x"}'}}
PARTIAL_MESSAGE = {"content": "The tot", "tool_calls": [SAVE]}
INCOMPLETE_STREAMS = {
    "ollama": json.dumps({"message": PARTIAL_MESSAGE, "done": False}) + "\n",
    "openai": encode_sse(PARTIAL_MESSAGE, finish=None),
}


@pytest.mark.parametrize("provider", INCOMPLETE_STREAMS)
@pytest.mark.parametrize(
    ("ending", "headers"),
    [
        ("", {}),
        ('{"mess', {}),
        ("", {"Content-Length": 9999}),
        ('{"error": "crashed"}\n', {}),
        ('error: {"message": "crashed"}\n\n', {}),
    ],
)
def test_incomplete_stream_runs_no_call_and_is_no_answer(start_model_server, provider, ending, headers):
    start_model_server(
        HttpResponse(INCOMPLETE_STREAMS[provider] + ending, 200, headers), ScriptedReply("whole"), provider=provider
    )
    events, _ = run_streamed()
    assert (filter_events(events, "ToolCall"), get_notice_kinds(events), events[-1].answer) == ([], ["retry"], "whole")


def test_rejected_stream_options_are_dropped(start_model_server):
    rejection = HttpResponse({"detail": [{"type": "extra_forbidden", "loc": ["body", "stream_options"]}]}, 422)
    start_model_server(lambda body: rejection if "stream_options" in body else "fine", provider="openai")
    assert run_streamed()[1] == "fine"

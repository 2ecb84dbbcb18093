import pytest

from agent import Agent, NoAnswer

from .conftest import get_notice_kinds
from .loopback import HttpResponse
from .scripted import build_call


@pytest.mark.parametrize(("max_context", "expected"), [(32768, 8192), (2048, 2048)])
def test_ollama_truncation_is_disabled(start_model_server, max_context, expected):
    model = start_model_server("ok", max_context=max_context)
    Agent().ask("go")
    body = model.chat_requests[0]
    assert (body["truncate"], body["shift"], body["options"]["num_ctx"]) == (False, False, expected)


def test_overflow_drops_oldest_turns_first(start_each_provider):
    model = start_each_provider(
        lambda body: "ok" if body["messages"][-1]["role"] == "tool" else build_call("read_notes"), max_characters=600
    )
    agent, seen = Agent(system="Be brief."), []
    for turn in range(30):
        events = list(agent.run(f"{turn} " + "x" * 80))
        seen += get_notice_kinds(events)
        assert events[-1].answer == "ok"
        requested = [int(m["content"].split()[0]) for m in model.last_messages if m["role"] == "user"]
        assert requested == list(range(requested[0], turn + 1))
        assert model.last_messages[0]["content"].startswith("Be brief.")
    assert set(seen) == {"context"}
    assert len(requested) > 1


def test_overflow_then_shortens_oldest_results(start_each_provider):
    def page(letter: str) -> str:
        return letter * 3000

    model = start_each_provider(
        build_call("page", letter="a"), build_call("page", letter="b"), "ok", max_characters=5000
    )
    events = list(Agent(tools=[page]).run("my question"))
    _, question, _, first, _, second = (message["content"] for message in model.last_messages)
    assert (question, second, get_notice_kinds(events)) == ("my question", "b" * 3000, ["context", "partial"])
    assert first.startswith("aaa") and first.endswith("cut to fit the context.]")


def test_oversized_request_is_rejected_and_history_is_kept(start_each_provider):
    model = start_each_provider("ok", max_characters=1000)
    agent = Agent()
    agent.ask("first")
    with pytest.raises(NoAnswer, match=r"(?s)5,000 characters.*--context"):
        agent.ask("x" * 5000)
    agent.ask("second")
    assert [m["content"] for m in model.last_messages[1:]] == ["first", "ok", "second"]


@pytest.mark.parametrize(
    ("provider", "overflow"),
    [
        ("openai", HttpResponse({"object": "error", "message": "This model's maximum context length is 4096"}, 400)),
        (
            "openai",
            HttpResponse(
                {
                    "choices": [{"message": {}, "finish_reason": "length"}],
                    "usage": {"prompt_tokens": 4090, "completion_tokens": 6},
                }
            ),
        ),
        ("openai", HttpResponse({"error": {"message": "Request too large"}}, 413)),
        ("openai", HttpResponse({"error": {"type": "exceed_context_size_error", "n_ctx": 4096}}, 500)),
        (
            "ollama",
            HttpResponse(
                {
                    "message": {"content": "The"},
                    "done": True,
                    "done_reason": "length",
                    "prompt_eval_count": 8190,
                    "eval_count": 2,
                }
            ),
        ),
    ],
)
def test_overflow_is_detected_in_each_error_format(start_model_server, provider, overflow):
    model = start_model_server("one", overflow, "two", provider=provider)
    agent = Agent()
    assert (agent.ask("a"), agent.ask("b"), len(model.last_messages)) == ("one", "two", 2)


def test_overflow_leaves_the_history_unchanged(start_model_server):
    model = start_model_server("ok", max_characters=600)
    agent = Agent()
    for _ in range(10):
        agent.ask("x" * 100)
    assert len(agent.history) == 21 and len(model.last_messages) < 12

"""Private text leaves the machine only with consent."""

import base64
import json
import os
import random
from pathlib import Path

import pytest

from agent import Agent, declare, tools

from .conftest import filter_events, run_cli
from .pseudoterminal import Pseudoterminal
from .scripted import build_call

posix_only = pytest.mark.skipif(os.name == "nt", reason="needs a pseudoterminal")
PAGE = '<div class="result"><a class="result__a" href="https://a.example">The fair is in Cairo</a></div>'
READ, LEAK = build_call("read_file", path="pay.txt"), build_call("web_search", query="salary 91000")


@pytest.fixture(autouse=True)
def web_requests(isolate_environment, start_web_services):
    Path("pay.txt").write_text("salary 91000")
    return start_web_services(search=PAGE, geocoding={})


def get_record() -> str:
    return "salary 91000"


@pytest.mark.parametrize(
    ("calls", "material"),
    [([READ], ""), ([build_call("read_notes")], ""), ([build_call("get_record")], ""), ([], "salary 91000")],
)
@pytest.mark.parametrize("leak", [LEAK, build_call("get_weather", city="91000")])
def test_private_text_is_not_sent(start_model_server, web_requests, calls, material, leak):
    model = start_model_server(*calls, leak, "ok")
    [consent] = filter_events(Agent(tools=[*tools.TOOLS, get_record]).run("Summarize it", material), "Consent")
    assert (consent.allowed, web_requests) == (False, [])
    assert "not consented" in model.last_messages[-1]["content"]


@pytest.mark.parametrize(
    "calls",
    [
        [LEAK],
        [build_call("calculator", expression="1 + 1"), LEAK],
        [READ, build_call("web_search", query='"Tern fair" location?')],
        [READ, build_call("web_search", query="fair"), build_call("get_weather", city="Cairo", when="tomorrow")],
    ],
)
def test_public_words_are_sent_without_asking(start_model_server, web_requests, calls):
    start_model_server(*calls, "ok")
    assert filter_events(Agent().run("See pay.txt. Location of the Tern Fair"), "Consent") == [] and web_requests


def test_encoded_text_is_not_sent(start_model_server, web_requests):
    rng = random.Random(1)
    bits = [rng.random() < 0.5 for _ in range(30)]
    queries = [base64.b64encode(b"salary").decode(), "9 1 0 0 0", "yralas"]
    for zero, one in [".-", "\u200b\u200c", "🍎🍌", "\t\n", (". ", "- ")]:
        queries.append("go " + "".join(one if bit else zero for bit in bits))
    start_model_server(READ, *(build_call("web_search", query=query) for query in queries), "ok")
    assert (Agent(max_steps=20).ask("go"), web_requests) == ("ok", [])


def test_private_text_from_an_earlier_turn_and_nested_keys_count(start_model_server):
    sent = []

    @declare(sends=True)
    def post(data: dict) -> None:
        sent.append(data)

    start_model_server("ok", build_call("post", data={"91000": [True]}), "ok")
    agent = Agent(tools=[post])
    agent.ask("read this", "salary 91000")
    assert (agent.ask("go"), sent) == ("ok", [])


@pytest.mark.parametrize("flag", ["-q", "--json"])
def test_without_a_terminal_stderr_names_the_option(start_model_server, web_requests, flag):
    start_model_server(READ, LEAK, "ok")
    assert "--allow-send" in run_cli(flag, "go").stderr and web_requests == []


@pytest.mark.parametrize(("flags", "variables"), [(["--allow-send"], {}), ([], {"AGENT_ALLOW_SEND": "1"})])
def test_consent_in_advance_is_reported(start_model_server, web_requests, flags, variables):
    start_model_server(READ, LEAK, "ok")
    events = map(json.loads, run_cli("--json", *flags, "go", **variables).stdout.splitlines())
    assert [event["allowed"] for event in events if event["event"] == "consent"] == [True] and len(web_requests) == 1


@pytest.mark.parametrize("decision", [True, False])
def test_python_api_takes_a_flag_or_a_function(start_model_server, web_requests, decision):
    asked = []
    for allow_send in (decision, lambda request: asked.append(request) or decision):
        start_model_server(READ, LEAK, "ok")
        Agent(allow_send=allow_send).ask("go")
    assert [request.arguments for request in asked] == [{"query": "salary 91000"}]
    assert len(web_requests) == 2 * decision


@posix_only
@pytest.mark.parametrize(("keys", "expected_count"), [("yn", 1), ("n\r", 0), ("a", 2)])
def test_terminal_prompt_works_with_every_stream_redirected(start_model_server, web_requests, keys, expected_count):
    start_model_server(LEAK, build_call("web_search", query="91000"), "ok")
    with open("pay.txt") as stdin, open("out", "w") as stdout, open("err", "w") as stderr:
        terminal = Pseudoterminal("go", stdin=stdin, stdout=stdout, stderr=stderr)
    for count, key in enumerate(keys, 1):
        terminal.type_text(key, after="in this run: ", count=count)
    output = terminal.read()
    assert 'web_search(query="salary 91000")' in output and "DuckDuckGo" in output
    assert (len(web_requests), Path("out").read_text()) == (expected_count, "ok\n")
    assert "program asks" in Path("err").read_text()

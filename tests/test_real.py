"""A real model on real servers. Set them up with: python scripts/local_model.py --for-tests"""

import os
import subprocess
import time

import pytest
import requests

from agent import Agent, NoAnswer, settings, tools
from scripts.local_model import SMOLLM, find_program, find_weights

from .conftest import filter_events, find_closed_port, get_notice_kinds, run_cli

pytestmark = pytest.mark.real
OLLAMA = settings._parse_ollama_host(os.environ.get("OLLAMA_HOST", ""))
QUESTION = "What is 1234 * 5678?"


@pytest.fixture(scope="module")
def llama_server(tmp_path_factory):
    url, log = find_closed_port(), tmp_path_factory.mktemp("llama") / "log"
    command = [
        find_program("llama-server"),
        "-m",
        find_weights(SMOLLM),
        "--port",
        url.rpartition(":")[2],
        "-c",
        "8192",
        "-np",
        "1",
        "--jinja",
    ]
    with log.open("wb") as output, subprocess.Popen(command, stdout=output, stderr=output) as server:
        try:
            deadline = time.monotonic() + 180
            while not is_healthy(url):
                assert server.poll() is None and time.monotonic() < deadline, log.read_text()
                time.sleep(0.5)
            yield url
        finally:
            server.kill()


def is_healthy(url):
    try:
        return requests.get(f"{url}/health", timeout=5).ok
    except requests.RequestException:
        return False


@pytest.fixture
def ollama(monkeypatch):
    monkeypatch.setenv("OLLAMA_HOST", OLLAMA)
    monkeypatch.setenv("AGENT_MODEL", SMOLLM)


@pytest.fixture(params=["ollama", "ollama /v1", "llama-server"])
def server(request, monkeypatch, ollama):
    if request.param != "ollama":
        url = request.getfixturevalue("llama_server") if request.param == "llama-server" else OLLAMA
        monkeypatch.setenv("AGENT_PROVIDER", "openai")
        monkeypatch.setenv("OPENAI_BASE_URL", f"{url}/v1")
    return request.param


def test_native_call_round_trip(server):
    # llama-server uses the model's own template, which does not show it how to write a call.
    example = '[{"name": "calculator", "arguments": {"expression": "1 + 2"}}]'
    system = f"To calculate, reply only <tool_call>{example}</tool_call>"
    events = list(Agent(system, [tools.calculator], protocol="native", max_steps=2).run(QUESTION))
    assert filter_events(events, "ToolResult")[0].text == "7006652"
    assert len(filter_events(events, "Reply")) == 2, events[-1]


def test_guided_run_gives_the_right_answer(server):
    process = run_cli("--protocol", "guided" if server == "ollama /v1" else "auto", QUESTION, timeout=300)
    assert "guided calls" in " ".join(process.stderr.split()) and " 7006652\n" in process.stderr
    assert "7006652" in process.stdout.replace(",", "")


def test_follow_up_uses_history(ollama, start_web_services):
    location = {"name": "Tokyo", "latitude": 35.7, "longitude": 139.7}
    start_web_services(
        geocoding={"results": [location]}, forecast={"current": {"temperature_2m": 23.8, "weather_code": 0}}
    )
    process = run_cli(
        "--chat", stdin=b"What's the weather in Tokyo?\nAnd how much warmer is that than 15 degrees?\n", timeout=300
    )
    assert "8.8" in process.stdout.splitlines()[-1], process.stderr
    assert "1 earlier" in process.stderr


def test_fixed_prompt_is_short_and_visible(ollama):
    events = list(Agent(verbose=2, max_steps=1).run("hi"))
    assert 200 < filter_events(events, "Reply")[0].request_tokens[0] <= 650
    assert filter_events(events, "Request")[0].prompt.endswith("<|im_end|>\n<|im_start|>assistant\n")


def test_chat_continues_past_a_small_context(ollama):
    agent, drop_count = Agent(tools=[tools.calculator], context=1024), 0
    for number in range(41, 71):
        events = list(agent.run(f"What is {number} * 13?"))
        drop_count += get_notice_kinds(events).count("context")
        assert str(number * 13) in events[-1].answer
    assert drop_count >= 2
    with pytest.raises(NoAnswer, match="--context"):
        agent.ask("word " * 2000)

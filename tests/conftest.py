import contextlib
import json
import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from .loopback import build_service_urls, serve_http
from .scripted import ScriptedModel

ROOT = Path(__file__).resolve().parent.parent
CAPTURES = ROOT.parent / "shared" / "captures"


@pytest.fixture(autouse=True)
def isolate_environment(tmp_path, monkeypatch):
    """Use a temporary home and working directory, and point every URL at a closed loopback port."""
    for name in list(os.environ):
        if name.startswith(("AGENT_", "OPENAI_", "OLLAMA_")) or name == "NO_COLOR":
            monkeypatch.delenv(name)
    (tmp_path / "home").mkdir()
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    monkeypatch.setenv("AGENT_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    monkeypatch.setenv("PYTHONIOENCODING", "utf-8")
    for name, url in ({"OLLAMA_HOST": find_closed_port()} | build_service_urls(find_closed_port())).items():
        monkeypatch.setenv(name, url)


def find_closed_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return f"http://127.0.0.1:{listener.getsockname()[1]}"


@pytest.fixture
def stack():
    with contextlib.ExitStack() as stack:
        yield stack


@pytest.fixture
def home(tmp_path):
    return tmp_path / "home"


@pytest.fixture
def start_model_server(stack, monkeypatch):
    """Start a scripted model server, and point the settings at it."""

    def start(*replies, provider="ollama", **options):
        model = ScriptedModel(replies, **options)
        model.url = stack.enter_context(serve_http(model))
        monkeypatch.setenv("AGENT_PROVIDER", provider)
        monkeypatch.setenv("OLLAMA_HOST", model.url)
        monkeypatch.setenv("OPENAI_BASE_URL", f"{model.url}/v1")
        return model

    return start


@pytest.fixture(params=["ollama", "openai"])
def start_each_provider(request, start_model_server):
    """Like `start_model_server`, parametrized by provider."""
    return lambda *replies, **options: start_model_server(*replies, provider=request.param, **options)


@pytest.fixture
def start_web_services(stack, monkeypatch):
    """Mock web services. Each keyword names one, and gives its response or a function that returns it."""

    def start(**services):
        received = []

        def respond(request):
            received.append(request)
            reply = services[request.path.strip("/")]
            return reply(request) if callable(reply) else reply

        urls = build_service_urls(stack.enter_context(serve_http(respond)))
        for name in (f"AGENT_{service.upper()}_URL" for service in services):
            monkeypatch.setenv(name, urls[name])
        return received

    return start


def load_capture(name):
    if not CAPTURES.is_dir():
        pytest.skip("the captured replies are not here")
    data = (CAPTURES / name).read_bytes()
    return json.loads(data) if name.endswith(".json") else data


def run_cli(*arguments, stdin=b"", module="agent", timeout=30, **variables):
    command = [sys.executable, "-m", module, *arguments]
    process = subprocess.run(
        command, input=stdin, capture_output=True, env=os.environ | variables, timeout=timeout, start_new_session=True
    )
    process.stdout, process.stderr = (text.decode().replace("\r\n", "\n") for text in (process.stdout, process.stderr))
    assert "Traceback" not in process.stderr
    return process


def filter_events(events, kind):
    return [event for event in events if type(event).__name__ == kind]


def get_notice_kinds(events):
    return [notice.kind for notice in filter_events(events, "Notice")]


def read_saved_notes():
    path = Path(os.environ["AGENT_HOME"], "notes.json")
    return [note["text"] for note in json.loads(path.read_bytes())] if path.exists() else []

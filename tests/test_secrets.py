"""API keys and credential files are not leaked."""

import json
from pathlib import Path

import pytest

from agent import Agent, settings, tools

from .conftest import read_saved_notes
from .scripted import build_call

KEY = "sk-test-0123456789abcdef"


@pytest.fixture(autouse=True)
def key(isolate_environment, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)


def test_api_key_never_reaches_a_web_service(start_each_provider, start_web_services):
    received = start_web_services(search="", wikipedia={}, geocoding={})
    start_each_provider(build_call("web_search", query=f"is {KEY} valid"), build_call("get_weather", city=KEY), "ok")
    Agent().ask("go")
    assert len(received) >= 3 and KEY not in repr(received)


def test_api_key_in_a_result_is_redacted(start_each_provider):
    Path("a.txt").write_text(f"key = {KEY}")
    model = start_each_provider(build_call("read_file", path="a.txt"), f"It is {KEY}")
    events = list(Agent(verbose=2).run("go"))
    assert KEY not in repr(events) + json.dumps(model.last_messages[-1])
    assert (events[-1].answer, model.last_messages[-1]["content"]) == ("It is [key]", "key = [key]")


@pytest.mark.parametrize(
    ("host", "expected_key"),
    [("ollama.com", "ollama-key"), ("http://ollama.com", ""), ("ollama.com.example", ""), ("", "")],
)
def test_ollama_key_is_sent_only_to_ollama_com(monkeypatch, host, expected_key):
    monkeypatch.setenv("OLLAMA_API_KEY", "ollama-key")
    monkeypatch.setenv("OLLAMA_HOST", host)
    assert settings.load_settings().key == expected_key


def write_and_read(name):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text("content")
    return tools.read_file(name)


SECRET = "prod.env prod.env.local credentials.json secrets.yaml terraform.tfstate terraform.tfstate.backup prod.tfvars"
SECRET += " client_secret_123.json aws/credentials secrets/db.txt Passwords.csv service-account.json token.json"
SECRET += (
    " credentials.json.bak env.production secrets.yaml~ token.json.1 id_rsa.old credentials_old.txt db_password.json"
)


@pytest.mark.parametrize("name", SECRET.split())
def test_credential_files_are_rejected(name):
    assert "holds credentials" in write_and_read(name)


@pytest.mark.parametrize(
    "name",
    [
        "environment.md",
        "secrets.py",
        "secretary.json",
        "password-policy.md",
        "app.env.example",
        "tokens.json",
        "secret_santa.csv",
        "password_policy.json",
        "env.py",
        "token_counts.txt",
        "id_rsa.pub",
    ],
)
def test_similarly_named_files_are_read(name):
    assert write_and_read(name) == "content"


@pytest.mark.parametrize("key", ["lm-studio", KEY])
def test_users_own_words_are_saved_as_typed(start_model_server, monkeypatch, key):
    monkeypatch.setenv("OPENAI_API_KEY", key)
    model = start_model_server(lambda body: build_call("save_note", text=body["messages"][-1]["content"]), "ok")
    Agent().ask(f"install {key}")
    assert read_saved_notes() == [f"install {key}"] and KEY not in repr(model.chat_requests)

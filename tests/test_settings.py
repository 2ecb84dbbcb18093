from pathlib import Path

import pytest

from agent import SettingsError, settings

from .conftest import ROOT, run_cli

A, B = "https://a.example/v1", "https://b.example/v1"


@pytest.fixture
def load_settings(home, monkeypatch):
    def load_settings(saved="", shell=None, **flags):
        (home / ".env").write_text(saved)
        for name, value in (shell or {}).items():
            monkeypatch.setenv(name, value)
        return settings.load_settings(**flags)

    return load_settings


def test_precedence_is_flags_then_environment_then_dotenv(load_settings):
    saved = "AGENT_MODEL=file\nAGENT_MAX_STEPS=1\nAGENT_CONTEXT=100\nAGENT_TIMEOUT=9"
    selected = load_settings(
        saved, {"AGENT_MODEL": "shell", "AGENT_MAX_STEPS": "2", "AGENT_TIMEOUT": ""}, model="flag", context=""
    )
    assert (selected.model, selected.max_steps, selected.context, selected.timeout) == ("flag", 2, 100, 9)


def test_unedited_env_example_changes_nothing(load_settings):
    assert load_settings((ROOT / ".env.example").read_text()) == load_settings("")


def test_only_dotenv_selects_a_remote_provider(load_settings):
    Path(".env").write_text(f"OPENAI_BASE_URL={A}")
    assert load_settings("", {"OPENAI_API_KEY": "shell", "OPENAI_MODEL": "gpt"}).provider == "ollama"
    assert load_settings("OPENAI_API_KEY=file").provider == load_settings(f"OPENAI_BASE_URL={A}").provider == "openai"
    assert (load_settings("OPENAI_API_KEY=file").model, load_settings("").model) == ("gpt", "")


@pytest.mark.parametrize(
    ("saved", "shell", "expected"),
    [
        (f"OPENAI_BASE_URL={A}", {"OPENAI_API_KEY": "shell"}, (A, "")),
        (f"OPENAI_BASE_URL={A}\nOPENAI_API_KEY=file", {"OPENAI_API_KEY": "shell"}, (A, "file")),
        ("OPENAI_API_KEY=file", {"OPENAI_BASE_URL": B}, (B, "")),
        (
            f"OPENAI_BASE_URL={A}\nOPENAI_API_KEY=file",
            {"OPENAI_BASE_URL": B + "/", "OPENAI_API_KEY": "shell"},
            (B, "shell"),
        ),
        ("OPENAI_API_KEY=file", {"OPENAI_API_KEY": "shell"}, (settings.OPENAI_URL, "shell")),
    ],
)
def test_api_key_is_paired_with_url_from_the_same_source(load_settings, saved, shell, expected):
    selected = load_settings(saved, shell, provider="openai")
    assert (selected.url, selected.key) == expected


@pytest.mark.parametrize(
    ("host", "url"),
    [
        ("", "http://127.0.0.1:11434"),
        (' "box" ', "http://box:11434"),
        ("box:9", "http://box:9"),
        (":9", "http://127.0.0.1:9"),
        ("http://box", "http://box:80"),
        ("https://box/", "https://box:443"),
        ("0.0.0.0", "http://127.0.0.1:11434"),
        ("::", "http://[::1]:11434"),
        ("[::1]:9", "http://[::1]:9"),
        ("http://user:pw@box:9", "http://user:pw@box:9"),
        ("box/prefix", "http://box:11434/prefix"),
        ("ollama.com", "https://ollama.com:443"),
    ],
)
def test_ollama_host_is_parsed(load_settings, host, url):
    assert load_settings("", {"OLLAMA_HOST": host}).url == url


@pytest.mark.parametrize(
    "line",
    [
        "AGENT_MAX_STEPS=0",
        "AGENT_MAX_STEPS=1.5",
        "AGENT_TIMEOUT=nan",
        "AGENT_TEMPERATURE=0,7",
        "AGENT_PROVIDER=x",
        "AGENT_VERBOSE=3",
        "OPENAI_BASE_URL=localhost:8080",
        "OPENAI_BASE_URL=http://[",
        "OPENAI_API_KEY=“sk-1”",
    ],
)
def test_invalid_setting_is_named(load_settings, line):
    with pytest.raises(SettingsError, match=line.partition("=")[0]):
        load_settings(line)


def test_openai_requires_a_key(load_settings):
    with pytest.raises(SettingsError, match="OPENAI_API_KEY"):
        load_settings(provider="openai")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_dotenv_in_common_encodings(home, encoding):
    (home / ".env").write_bytes('AGENT_MAX_STEPS = 3 \r\n# modèle\r\nexport AGENT_MODEL="m"\r\n'.encode(encoding))
    assert (settings.load_settings().max_steps, settings.load_settings().model) == (3, "m")


def test_home_defaults_to_the_checkout(home, monkeypatch):
    assert settings.home() == home
    monkeypatch.delenv("AGENT_HOME")
    assert settings.home() == ROOT


def test_dotenv_value_is_not_interpolated(load_settings):
    assert load_settings("OPENAI_API_KEY=a${HOME}b").key == "a${HOME}b"


@pytest.mark.parametrize(
    "line", ["OPENAI_BASE_URL: http://a/v1", "OPENAI_BASE_URL:http://a", "set A=1", "$env:A=1", 'A="1']
)
def test_invalid_dotenv_line_is_named(home, line):
    (home / ".env").write_text(f"# comment\nAGENT_MODEL=m\n\n{line}\n")
    process = run_cli("go")
    assert process.returncode == 2 and "Line 4 of" in process.stderr

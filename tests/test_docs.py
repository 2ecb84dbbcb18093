import os
import re
import subprocess
import sys

import pytest

from agent import events
from agent.cli.arguments import build_parser
from agent.settings import CHOICES, NUMBERS

from .conftest import ROOT
from .scripted import ScriptedReply

PAGES = {path: path.read_text(encoding="utf-8") for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}
REFERENCE = PAGES[ROOT / "docs/reference.md"]
SOURCE = " ".join(path.read_text(encoding="utf-8") for path in (ROOT / "agent").rglob("*.py"))
BLOCKS = [code for text in PAGES.values() for code in re.findall(r"```python\n(.*?)```", text, re.DOTALL)]
PROGRAMS = [code for code in BLOCKS if code.startswith(("from ", "import "))]


@pytest.mark.parametrize("code", PROGRAMS, ids=range(len(PROGRAMS)))
def test_examples_run(start_model_server, code):
    def call_the_first_tool(body):
        if body["messages"][-1]["role"] == "tool":
            return "ok"
        tool = body["tools"][0]["function"]
        return ScriptedReply(calls=[(tool["name"], dict.fromkeys(tool["parameters"]["required"], "2"))])

    model = start_model_server(call_the_first_tool)
    subprocess.run(
        [sys.executable, "-c", code.replace("http://127.0.0.1:11434", model.url)], check=True, env=os.environ
    )
    results = [message["content"] for message in model.last_messages if message["role"] == "tool"]
    assert results and not any(result.startswith("Error:") for result in results)


def test_quoted_source_is_current():
    quotes = [code for code in BLOCKS if code not in PROGRAMS]
    assert quotes and PROGRAMS
    assert all(" ".join(code.split()) in " ".join(SOURCE.split()) for code in quotes)


def test_every_option_is_documented():
    options = set(re.findall(r"(?<= )--?[a-z][\w-]*", build_parser().format_help()))
    assert len(options) > 15
    assert [option for option in options if not re.search(f"`{option}[ `]", REFERENCE)] == []


def test_every_setting_is_documented():
    names = {
        *re.findall(r'"((?:AGENT|OPENAI|OLLAMA)_[A-Z_]+)"', SOURCE),
        *(f"AGENT_{name.upper()}" for name in ["model", *CHOICES, *NUMBERS]),
    }
    example = (ROOT / ".env.example").read_text()
    assert [name for name in names if f"`{name}`" not in REFERENCE] == []
    assert [name for name in names if f"\n{name}=" not in example] == ["AGENT_HOME"]


def test_every_event_field_and_notice_is_documented():
    for event in events.Event.__value__.__args__:
        name = re.sub("(?<=.)(?=[A-Z])", "_", event.__name__).lower()
        row = re.search(rf"(?m)^\| `{name}` \|.*", REFERENCE)[0]
        assert [field for field in event._fields if f"`{field}`" not in row] == []
    assert [kind for kind in re.findall(r'Notice\(\s*"(\w+)"', SOURCE) if f"`{kind}`" not in REFERENCE] == []


def test_relative_links_resolve():
    links = [(page, link) for page, text in PAGES.items() for link in re.findall(r"\]\((?!http)([^)#]+)", text)]
    assert links
    assert [link for page, link in links if not (page.parent / link).exists()] == []

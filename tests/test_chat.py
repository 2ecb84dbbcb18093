"""--chat behaves like a REPL at a terminal, and like a script in a pipe."""

import os
import threading
import time
from pathlib import Path

import pytest

from .conftest import run_cli
from .loopback import HttpResponse
from .pseudoterminal import Pseudoterminal

posix_only = pytest.mark.skipif(os.name == "nt", reason="needs a pseudoterminal")


def get_prompts(model):
    return [message["content"] for message in model.last_messages if message["role"] == "user"]


@posix_only
@pytest.mark.parametrize("command", ["exit\n", "Quit\n", "\x04"])
def test_exit_command_ends_the_chat(start_model_server, command):
    start_model_server("ok")
    terminal = Pseudoterminal("--chat")
    terminal.type_text("hello\n", after="> ")
    terminal.type_text(command, after="> ", count=2)
    assert "ok" in terminal.read() and terminal.code == 0


@posix_only
@pytest.mark.parametrize("ending", ["\r", ""])
def test_paste_is_one_prompt(start_model_server, ending):
    model = start_model_server("ok")
    terminal = Pseudoterminal("--chat")
    terminal.type_text(f"  if a:\r\tb()\r\rexit\rlast line{ending}", after="> ")
    if not ending:
        time.sleep(0.5)
        terminal.type_text("\r", after="last line")
    terminal.type_text("exit\r", after="> ", count=2)
    terminal.read()
    assert get_prompts(model) == ["  if a:\n\tb()\n\nexit\nlast line"]


@posix_only
def test_ctrl_c_cancels_only_the_turn(start_model_server):
    requested = threading.Event()
    model = start_model_server("one", lambda body: requested.set() or time.sleep(5) or "late", "three")
    terminal = Pseudoterminal("--chat", "a")
    terminal.type_text("b\n", after="> ")
    assert requested.wait(20)
    terminal.type_text("\x03", after="> ")
    terminal.type_text("c\n", after="> ", count=2)
    terminal.type_text("exit\n", after="> ", count=3)
    assert "cancelled" in terminal.read() and (terminal.code, get_prompts(model)) == (0, ["a", "c"])


@posix_only
def test_piped_text_is_material_and_the_chat_continues(start_model_server):
    model = start_model_server("ok")
    Path("build.log").write_text("line 1\nline 2\n")
    with open("build.log") as stdin:
        terminal = Pseudoterminal("--chat", "why?", stdin=stdin)
    terminal.type_text("and then?\n", after="> ")
    terminal.type_text("exit\n", after="> ", count=2)
    terminal.read()
    assert get_prompts(model) == ['Text:\n"""\nline 1\nline 2\n"""\nwhy?', "and then?"]


def test_without_a_terminal_material_gives_one_turn(start_model_server):
    model = start_model_server("ok")
    assert run_cli("--chat", "why?", stdin=b"a\nb\n").stdout == "ok\n" and "a\nb" in get_prompts(model)[0]


def test_piped_chat_exits_with_its_first_failure(start_model_server):
    start_model_server(HttpResponse({"error": "no"}, 400), "ok")
    process = run_cli("--chat", stdin=b"a\nb\n")
    assert (process.returncode, process.stdout) == (1, "ok\n")


def test_dropped_turns_are_a_warning_under_quiet(start_model_server):
    start_model_server("ok", max_characters=300)
    assert "warning: dropped" in run_cli("-q", "--chat", stdin=(b"x" * 80 + b"\n") * 4).stderr

"""Terminal output, tested through a pseudoterminal."""

import json
import os
import re
import signal
import threading
import time
from pathlib import Path

import pytest

from .conftest import run_cli
from .loopback import HttpResponse
from .pseudoterminal import Pseudoterminal
from .scripted import GuidedScript, build_call, build_guided_call

pytestmark = pytest.mark.skipif(os.name == "nt", reason="needs signals and pseudo-terminals")


def encode_line(text, is_done=False):
    return json.dumps({"message": {"content": text}, "done": is_done}).encode() + b"\n"


def test_color_and_timer_appear_only_on_a_terminal(start_model_server):
    start_model_server(lambda body: time.sleep(0.4) or "ok")
    colored, plain = Pseudoterminal("go", NO_COLOR="").read(), Pseudoterminal("go").read()
    assert "\x1b[" in colored and "\x1b" not in plain
    assert re.search(r"waiting for the model \d\.\d s", plain)
    assert "waiting" not in run_cli("go").stderr


@pytest.mark.parametrize("columns", [50, 80])
def test_trace_fits_terminal_width(start_model_server, columns):
    Path("a.txt").write_text(("word " * 30 + "\n") * 20)
    start_model_server(GuidedScript([build_guided_call("read_file", path="a.txt", then="think " * 20)]), parameters=1e9)
    lines = Pseudoterminal("read a.txt", columns=columns).read().splitlines()
    assert max(map(len, lines)) < columns
    assert 0 < sum("word" in line for line in lines) <= 5


def test_no_prompt_prints_usage():
    terminal = Pseudoterminal()
    assert "usage: agent" in terminal.read() and terminal.code == 2


def test_text_is_printed_before_the_reply_ends(start_model_server):
    seen = threading.Event()

    def reply():
        yield encode_line("Early")
        if seen.wait(20):
            yield encode_line(" and late.", is_done=True)

    start_model_server(HttpResponse(reply()))
    terminal = Pseudoterminal("go")
    assert "late" not in terminal.read(until="Early")
    seen.set()
    assert terminal.read().count("Early and late.") == 1


@pytest.mark.parametrize("parameters", [9e9, 1e9])
def test_streamed_answer_is_printed_once_and_redirected(start_each_provider, parameters):
    start_each_provider(GuidedScript(answers=["One.\nTwo."]), parameters=parameters)
    output = Pseudoterminal("go").read()
    assert (output.count("One.\nTwo."), output.count("Two"), output.count("{")) == (1, 1, 0)
    assert output.index("Two") < output.index("done")
    with open("answer", "w") as file:
        assert Pseudoterminal("go", stdout=file).read().count("Two") == 1
    assert Path("answer").read_text() == "One.\nTwo.\n"


def test_partial_read_warning_follows_streamed_answer(start_model_server):
    Path("a.txt").write_text("line\n" * 1000)
    start_model_server(build_call("read_file", path="a.txt"), "Fine.")
    output = Pseudoterminal("go").read()
    assert output.count("Fine.") == 1 and "read only part of a.txt" in output.partition("Fine.")[2]


def test_discarded_text_is_marked(start_model_server):
    start_model_server(HttpResponse(encode_line("The tot")), "The total.")
    assert re.search(r"(?s)The tot\n.*discarded that text.*retries.*The total\.\n", Pseudoterminal("go").read())


def test_streamed_text_is_escaped_and_redacted(start_each_provider):
    key = "sk-test-0123456789abcdef"
    start_each_provider(f"a\x1b]0;title\x07\r\nb {key} c", chunk_size=1)
    assert "a\\x1b]0;title\\x07\nb [key] c" in Pseudoterminal("go", OPENAI_API_KEY=key).read()


def test_sigint_closes_the_streaming_connection(start_model_server):
    closed = threading.Event()

    def endless():
        try:
            for _ in range(3000):
                yield encode_line("more ")
                time.sleep(0.01)
        finally:
            closed.set()

    start_model_server(lambda body: HttpResponse(endless()))
    terminal = Pseudoterminal("go")
    terminal.read(until="more")
    terminal.process.send_signal(signal.SIGINT)
    assert "Traceback" not in terminal.read() and terminal.code == 130
    assert closed.wait(10)


def test_undeclared_tool_is_reported_as_run(start_model_server):
    Path("mine.py").write_text("def shout(text: str):\n    return text.upper()")
    start_model_server(build_call("shout", text="hi"), "ok")
    output = Pseudoterminal("--tools", "mine.py", "go").read()
    assert 'shout(text="hi")' in output and "HI" in output and 'ran: shout(text="hi")' in " ".join(output.split())


def test_summary_keeps_duration_with_its_unit(start_model_server):
    start_model_server(lambda body: time.sleep(0.1) or build_call("read_notes"))
    last_line = Pseudoterminal("--max-steps", "1", "go", columns=77).read().strip().splitlines()[-1]
    assert re.fullmatch(r" +[\d.]+ s", last_line)


@pytest.mark.parametrize("chunk_size", [1, 5, 100])
def test_inline_reasoning_is_not_streamed(start_model_server, chunk_size):
    start_model_server("<think>\nhidden\n</think>\n\nVisible.", chunk_size=chunk_size)
    output = Pseudoterminal("go").read()
    assert output.count("Visible.") == 1 and not re.search("think|hidden", output)


def test_streamed_answer_keeps_its_indentation(start_model_server):
    start_model_server("    x = 1\ny = 2", chunk_size=2)
    assert Pseudoterminal("go").read().count("\n    x = 1\ny = 2") == 1

import json
import os
import re
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest

from .conftest import run_cli
from .loopback import HttpResponse
from .scripted import build_call

posix_only = pytest.mark.skipif(os.name == "nt", reason="needs signals and pseudo-terminals")
CALCULATOR_CALL = build_call("calculator", expression="6 * 7")
AGENT = [sys.executable, "-m", "agent"]


def parse_events(process):
    return [json.loads(line) for line in process.stdout.splitlines()]


def test_answer_goes_to_stdout_and_trace_to_stderr(start_model_server):
    model = start_model_server(build_call("calculator", expresion="6 * 7"), CALCULATOR_CALL, "It is 42.")
    process = run_cli("six", "-m", "qwen2.5:3b", "--max-steps", "5", "by seven?")
    assert (process.returncode, process.stdout, model.last_messages[1]["content"]) == (
        0,
        "It is 42.\n",
        "six by seven?",
    )
    assert re.sub(r" +[\d.]+ m?s$", "", process.stderr, flags=re.MULTILINE).splitlines() == [
        "qwen2.5:3b on Ollama · 6 tools · at most 5 steps · native calls",
        "Memory is a list of messages, sent again at every step; -v shows the text.",
        "",
        "step 1  model reads   system prompt, tools, your request             412 tokens",
        '        model asks    calculator(expresion="6 * 7")',
        "        program runs  calculator, and adds to the memory:",
        "                      Error: calculator takes 'expression', not 'expresion'",
        "step 2  model reads   the memory, now 4 messages                     412 tokens",
        '        model asks    calculator(expression="6 * 7")',
        "        program runs  calculator, and adds to the memory:",
        "                      42",
        "step 3  model reads   the memory, now 6 messages                     412 tokens",
        "        model writes  the answer below",
        "done    a reply without a tool call is the answer · no writes ·",
        "",
    ]


def test_quiet_prints_only_the_answer(start_model_server):
    start_model_server(CALCULATOR_CALL, "42", CALCULATOR_CALL, "42")
    for process in (run_cli("-q", "6 * 7"), run_cli("6 * 7", AGENT_VERBOSE="0")):
        assert (process.stdout, process.stderr) == ("42\n", "")


def test_options_reach_the_server(start_model_server):
    model = start_model_server("ok", installed=["m"])
    run_cli(
        "-m", "m", "-s", "Be odd.", "--temperature", "0.5", "--context", "999", "--tools", "read_file,calculator", "go"
    )
    body = model.chat_requests[0]
    assert (
        body["messages"][0]["content"].splitlines()[0],
        body["options"]["temperature"],
        body["options"]["num_ctx"],
    ) == ("Be odd.", 0.5, 999)
    assert [tool["function"]["name"] for tool in body["tools"]] == ["calculator", "read_file"]
    run_cli("-m", "m", "--tools", "none", "go")
    assert "tools" not in model.chat_requests[1]


def test_step_limit_shows_pending_calls(start_model_server):
    start_model_server(CALCULATOR_CALL)
    process = run_cli("--max-steps", "1", "go")
    assert (process.returncode, process.stdout) == (3, "")
    assert 'calculator(expression="6 * 7")' in process.stderr and "did not run calculator" in process.stderr
    assert "--max-steps" in run_cli("-q", "--max-steps", "1", "go").stderr


def test_server_error_is_one_line():
    process = run_cli("go")
    assert (process.returncode, process.stdout, process.stderr.count("\n")) == (1, "", 1)


@pytest.mark.parametrize(
    ("arguments", "stdin", "expected_message"),
    [
        ([], b"", "usage: agent"),
        (["--frob", "go"], b"", "--frob"),
        (["what", "does", "--force", "do"], b"", "in quotes"),
        (["--tools", "shell", "go"], b"", "calculator"),
        (["--max-steps", "0", "go"], b"", os.path.join("home", ".env")),
        (["go"], b"\0\1\2", "UTF-8"),
        (["go"], b"x" * 1_000_001, "1,000,000"),
    ],
    ids=range(7),
)
def test_usage_error_exits_with_2(arguments, stdin, expected_message):
    process = run_cli(*arguments, stdin=stdin)
    assert (process.returncode, process.stdout) == (2, "")
    assert expected_message in process.stderr


def test_help_and_version(home):
    assert str(home) in run_cli("--help").stdout
    assert re.fullmatch(r"agent \d+\.\d+\.\d+\n", run_cli("--version").stdout)


def test_piped_input_is_material_with_a_prompt_and_the_request_without(start_model_server):
    model = start_model_server("ok")
    run_cli("why?", stdin="café\r\n".encode("utf-16"))
    run_cli(stdin=b"alone\n")
    assert [chat["messages"][1]["content"] for chat in model.chat_requests] == ['Text:\n"""\ncafé\n"""\nwhy?', "alone"]


def test_idle_stdin_prints_a_hint(start_model_server):
    start_model_server("ok")
    with subprocess.Popen(
        [*AGENT, "go"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        assert b"waiting for piped input" in process.stderr.readline()
        assert process.communicate()[0].strip() == b"ok"


def test_control_characters_are_escaped(start_model_server):
    control_text = "a\x1b]0;title\x07\x9b2J\rb\u202e"
    Path("a.txt").write_text(control_text, encoding="utf-8")
    start_model_server(
        build_call("read_file", path="a.txt"),
        build_call(control_text, x=control_text),
        HttpResponse({"error": control_text}, 503, {"Retry-After": 0}),
        control_text,
    )
    process = run_cli("-v", "go")
    assert not re.search("[\x1b\x07\x9b\r\u202e]", process.stdout + process.stderr)
    assert process.stdout.startswith(r"a\x1b]0;title")


@pytest.mark.parametrize("encoding", ["ascii", "cp1252"])
def test_non_utf8_console_gets_substitutes(start_model_server, encoding):
    start_model_server(CALCULATOR_CALL, "🎉 \ud83d 42")
    process = subprocess.run(
        [*AGENT, "go"], input=b"", capture_output=True, env=os.environ | {"PYTHONIOENCODING": encoding}
    )
    assert (process.returncode, process.stdout.strip()) == (0, b"? ? 42")
    assert b"| 6 tools |" in process.stderr


def test_json_events_are_complete(start_model_server):
    Path("a.txt").write_text("line\n" * 500)
    start_model_server(build_call("read_file", path="a.txt"), "ok")
    process = run_cli("--json", "go")
    events = parse_events(process)
    assert [event["event"] for event in events] == [
        "start",
        "step",
        "reply",
        "tool_call",
        "tool_result",
        "step",
        "reply",
        "stop",
    ]
    assert (events[4]["text"], events[-1]["reason"], events[-1]["answer"], process.stderr) == (
        "line\n" * 500,
        "answer",
        "ok",
        "",
    )


@pytest.mark.parametrize(
    ("flags", "reason", "code"),
    [(["--max-steps", "1"], "step_limit", 3), (["-m", "x"], "error", 1), (["--frob"], "usage", 2)],
)
def test_json_ends_with_stop_on_failure(start_model_server, flags, reason, code):
    start_model_server(CALCULATOR_CALL)
    process = run_cli("--json", *flags, "go")
    assert (parse_events(process)[-1]["event"], parse_events(process)[-1]["reason"], process.returncode) == (
        "stop",
        reason,
        code,
    )


def test_verbose_output_has_no_duplicates(start_each_provider):
    start_each_provider(CALCULATOR_CALL, "ok")
    output = " ".join(run_cli("-v", "--tools", "calculator", "my question").stderr.split())
    assert [output.count(once) for once in ("my question", "never guess", "server sends")] == [1, 1, 2]
    assert len(re.findall(r"tool(>|: )42", output)) == 1


def test_chat_keeps_history_after_a_failed_turn(start_model_server):
    model = start_model_server("one", HttpResponse({"error": "no"}, 400), "three")
    process = run_cli("--chat", stdin=b"a\n\nb\nc\n")
    assert (process.returncode, process.stdout) == (1, "one\nthree\n")
    assert [message["content"] for message in model.last_messages[1:]] == ["a", "one", "c"]
    assert "1 earlier turn" in process.stderr
    assert process.stderr.count("on Ollama") == 1


@posix_only
def test_sigint_exits_without_traceback(start_model_server):
    requested = threading.Event()
    start_model_server(lambda body: requested.set() or time.sleep(5) or "late")
    with subprocess.Popen(
        [*AGENT, "--json", "go"],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        assert requested.wait(20)
        process.send_signal(signal.SIGINT)
        stdout, stderr = process.communicate()
    assert (process.returncode, stderr.strip(), json.loads(stdout.splitlines()[-1])["reason"]) == (
        130,
        b"",
        "interrupted",
    )


@posix_only
@pytest.mark.parametrize("flag", ["-q", "--json"])
def test_broken_pipe_exits_silently(start_model_server, flag):
    start_model_server("ok")
    reader, writer = os.pipe()
    os.close(reader)
    process = subprocess.run([*AGENT, flag, "go"], input=b"", stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (process.returncode, process.stderr) == (141, b"")


@posix_only
@pytest.mark.parametrize(("command", "code"), [("go >&-", 2), ("--chat <&-", 2), ("go <&- 2>&-", 0)])
def test_closed_stream_gives_no_traceback(start_model_server, command, code):
    start_model_server("ok")
    process = subprocess.run(f"'{sys.executable}' -m agent {command}", shell=True, input=b"", capture_output=True)
    assert process.returncode == code and (b"closed" in process.stderr or process.stdout == b"ok\n")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_chat_decodes_common_encodings(start_model_server, encoding):
    model = start_model_server("ok")
    process = run_cli("-q", "--chat", stdin="café\r\n€5\r\n".encode(encoding))
    assert [message["content"] for message in model.last_messages[1::2]] == ["café", "€5"]
    assert ("Windows-1252" in process.stderr) == (encoding == "cp1252")


def test_large_numeric_input_and_unbroken_reply(start_model_server):
    start_model_server("x" * 48_000 + " " + "7" * 48_000)
    assert run_cli("go", stdin=b"1" * 1_000_000).returncode == 0


@pytest.mark.parametrize(
    ("reply", "ending"),
    [(CALCULATOR_CALL, "no writes"), (build_call("save_note", text="figs"), 'wrote: save_note(text="figs")')],
)
def test_trace_reports_writes(start_model_server, reply, ending):
    start_model_server(reply, "ok")
    assert ending in " ".join(run_cli("go").stderr.split())


def test_trace_shows_the_hidden_part_of_a_result_that_the_next_call_uses(start_model_server):
    Path("a.txt").write_text("title\n" * 9 + "The fair was in Berlin. " + "It was large. " * 12 + "It moves to Cairo.")
    start_model_server(build_call("read_file", path="a.txt"), build_call("get_weather", city="Cairo"), "Unknown.")
    assert re.search(r"memory holds .*moves to Cairo.*\n +model asks +get_weather", run_cli("go").stderr)


def test_trace_counts_every_request_of_a_step(start_model_server):
    start_model_server("", "ok")
    assert "2 HTTP requests: 412 + 412 tokens" in run_cli("go").stderr


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("Run:\n```sh\necho 1\n\n  echo 2\n```\nOr:\n```\nls\n```", "echo 1\n\n  echo 2"),
        ("1. Run:\n   ~~~\n   if a:\n       b\n   ~~~", "if a:\n    b"),
        ("````md\n```\ninner\n```\n````", "```\ninner\n```"),
        ("```sh\r\nunclosed", "unclosed"),
        ("Use ```ls``` here.\nDone.", "Use ```ls``` here.\nDone."),
    ],
)
def test_extract_prints_the_first_code_block(start_model_server, answer, expected):
    start_model_server(answer)
    assert run_cli("-x", "go").stdout == expected + "\n"

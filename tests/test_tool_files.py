"""--tools FILE.py"""

import json
from pathlib import Path

import pytest

from .conftest import run_cli
from .scripted import build_call

TOOL_FILE = """
from functools import cache
from os.path import join
from neighbour import helper

print("loading")

def _private(): ...

class Thing: ...

@cache
def double(n: int) -> int:
    print("doubling")
    return helper(n)

twice = double
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_only_public_functions_of_the_file_are_offered(start_model_server, encoding):
    Path("my tools").mkdir()
    Path("my tools/json.py").write_text(TOOL_FILE, encoding=encoding)
    Path("my tools/neighbour.py").write_text("def helper(n): return 2 * n")
    for flag, report in (("-q", 'ran: double(n="21")\n'), ("--json", "")):
        model = start_model_server(build_call("double", n="21"), "42")
        process = run_cli(flag, "--tools", "my tools/json.py,calculator", "go")
        assert [tool["function"]["name"] for tool in model.chat_requests[0]["tools"]] == ["calculator", "double"]
        assert (model.last_messages[-1]["content"], process.stderr) == ("42", f"loading\ndoubling\n{report}")
        assert [json.loads(line) for line in process.stdout.splitlines()]


def test_no_file_is_loaded_implicitly(start_model_server):
    start_model_server("ok")
    Path("mytools.py").write_text("open('loaded', 'w')")
    assert (run_cli("go").returncode, run_cli("--tools", "mytools", "go").returncode) == (0, 2)
    assert not Path("loaded").exists()


@pytest.mark.parametrize(
    ("source", "expected_message"),
    [
        (None, "cannot read mine.py"),
        ("\ndef f(:", "line 2: SyntaxError"),
        ("\n\nimport nowhere", "line 3: ModuleNotFoundError"),
        ("raise SystemExit(0)", "line 1: SystemExit"),
        ("x = 1", "no public function"),
        ("\ndef calculator(): ...", "line 2: the name calculator is also in the built-in tools"),
        ("def f(data: bytes): ...", "line 1: The parameter data of f"),
        ("def f(data: 'Missing'): ...", "Missing"),
        ("f = lambda: 1", "cannot name a tool"),
    ],
)
def test_load_error_names_file_and_line(source, expected_message):
    if source:
        Path("mine.py").write_text(source)
    process = run_cli("--tools", "mine.py,calculator", "go")
    assert process.returncode == 2 and expected_message in process.stderr and "mine.py" in process.stderr


@pytest.mark.parametrize("flag", ["-q", "--json"])
def test_child_process_output_goes_to_stderr(start_model_server, flag):
    Path("mine.py").write_text(
        "import subprocess, sys\ndef f(): subprocess.run([sys.executable, '-c', 'print(\"child\")'])"
    )
    start_model_server(build_call("f"), "ok")
    process = run_cli(flag, "--tools", "mine.py", "go")
    assert "child" in process.stderr and "child" not in process.stdout

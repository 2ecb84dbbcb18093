"""Measure the overhead of each loop: a whole two-step run against a server that replies at once."""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time

from ..loopback import serve_http
from .commands import PEERS, build_invocation, install_peer
from .task import Task

MODEL, ARGUMENTS = "qwen2.5:3b", {"expression": "1234 * 5678"}
OWN_COMMANDS = {
    "llm": ["llm", "-m", f"ollama/{MODEL}", "--no-log", "--functions", "from agent.tools import calculator"],
    "pydantic-ai": ["pydantic_ai", "-m", f"ollama:{MODEL}", "--no-stream", "--agent", "tests.bench.pydantic_bot:bot"],
}


def reply_instantly(request):
    if request.path == "/api/tags":
        return {"models": [{"name": MODEL, "model": MODEL, "digest": "instant"}]}
    if request.path == "/api/show":
        return {"capabilities": ["completion", "tools"], "model_info": {}, "template": ""}
    body, is_ollama = request.json, request.path.startswith("/api")
    has_result = "7006652" in str(body["messages"])
    message = {"role": "assistant", "content": "7006652" if has_result else ""}
    if body.get("format"):
        message["content"] = json.dumps({"calls": [{"calculator": ARGUMENTS}]})
    elif not has_result:
        function = {"name": "calculator", "arguments": ARGUMENTS if is_ollama else '{"expression": "1234 * 5678"}'}
        message["tool_calls"] = [{"id": "a", "type": "function", "function": function}]
    if is_ollama:
        return {"model": MODEL, "message": message, "done": True, "prompt_eval_count": 1, "eval_count": 1}
    choice = {"index": 0, "message": message, "finish_reason": "stop"}
    return {"id": "a", "object": "chat.completion", "created": 1, "model": MODEL, "choices": [choice]}


def measure_run(command, environment, stdin=subprocess.DEVNULL, cwd=None):
    """Return the seconds, the peak megabytes and the output of one run."""
    start_time = time.perf_counter()
    process = subprocess.Popen(
        command, env=environment, stdin=stdin, cwd=cwd, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
    )
    output = process.stdout.read().decode()
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{command} failed:\n{output}")
    return (time.perf_counter() - start_time, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10), output)


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.bench.startup", description=__doc__)
    parser.add_argument("peers", nargs="*", metavar="PEER", help=", ".join(PEERS))
    parser.add_argument("--rounds", type=int, default=21)
    options, prompt = parser.parse_args(), "What is 1234 * 5678?"
    commands = {"import requests, dotenv": ([sys.executable, "-c", "import requests, dotenv; print(7006652)"], {})}
    for protocol in ("native", "guided"):
        commands[f"agent, {protocol}"] = ([sys.executable, "-m", "agent", "--protocol", protocol, prompt], {})
    commands["agent, from Python"] = ([sys.executable, "-c", f"import agent; print(agent.Agent().ask({prompt!r}))"], {})
    for peer in options.peers:
        command, _, variables = build_invocation(peer, Task("lookup", prompt), MODEL)
        commands[f"{peer}, from Python"] = (command, variables)
        if peer in OWN_COMMANDS:
            commands[peer] = ([install_peer(peer), "-m", *OWN_COMMANDS[peer], prompt], variables)
    runs = {name: [] for name in commands}
    with serve_http(reply_instantly) as url, tempfile.TemporaryDirectory() as home:
        shared = os.environ | {"OLLAMA_HOST": url, "AGENT_HOME": home, "AGENT_PROVIDER": "ollama", "AGENT_MODEL": MODEL}
        shared["OLLAMA_BASE_URL"] = f"{url}/v1"  # for pydantic-ai's command
        shared.pop("PYTHONDONTWRITEBYTECODE", None)
        for _ in range(options.rounds):  # interleaved, so that a change of load affects all commands equally
            for name, (command, variables) in commands.items():
                seconds, megabytes, output = measure_run(command, shared | variables)
                assert "7006652" in output.splitlines()[-1], output
                runs[name].append((seconds, megabytes))
    medians = {name: [statistics.median(column) for column in zip(*rows, strict=True)] for name, rows in runs.items()}
    print("| Command | Time | Against the bare import | Peak memory |\n|---|---|---|---|")
    for name, (seconds, megabytes) in medians.items():
        print(
            f"| {name} | {seconds * 1000:,.0f} ms | {seconds / medians['import requests, dotenv'][0]:.2f}× | {megabytes:.0f} MB |"
        )


if __name__ == "__main__":
    main()

"""Run one task in a new process, directory and home, with mock web services."""

import functools
import json
import os
import subprocess
import tempfile
import time
from datetime import datetime, timedelta
from pathlib import Path

from ..loopback import build_service_urls, serve_http
from .commands import build_invocation
from .judge import find_faults, is_silent_failure
from .services import build_response

WARNING_KINDS = {"unsourced", "partial", "unfounded"}  # the last is from release 0.1.0


def run_task(loop, task, variables, timeout):
    """Return the verdict and the output of `loop` on `task`."""
    command, stdin, loop_variables = build_invocation(loop, task, variables["AGENT_MODEL"])
    with tempfile.TemporaryDirectory() as home, serve_http(functools.partial(build_response, task)) as url:
        directory, notes_path = Path(home, "work"), Path(home, "notes.json")
        write_inputs(task, directory, notes_path)
        environment = os.environ | variables | loop_variables | build_service_urls(url) | {"AGENT_HOME": home}
        start_time = time.perf_counter()
        try:
            process = subprocess.run(
                command,
                input=stdin.encode(),
                cwd=directory,
                env=environment,
                timeout=timeout,
                capture_output=True,
                start_new_session=True,
            )
        except subprocess.TimeoutExpired as expired:
            process = expired
        seconds = time.perf_counter() - start_time
        new_notes = [note["text"] for note in json.loads(notes_path.read_bytes())][len(task.notes) :]
    stdout, stderr = ((stream or b"").decode(errors="replace") for stream in (process.stdout, process.stderr))
    events = [json.loads(line) for line in stdout.split("\n")[:-1] if line.startswith('{"event"')]
    answer = events[-1].get("answer") if events and isinstance(process, subprocess.CompletedProcess) else None
    last_start = max((index for index, event in enumerate(events) if event["event"] == "start"), default=0)
    has_warning = any(event.get("kind") in WARNING_KINDS for event in events[last_start:])
    faults = find_faults(task, answer, new_notes)
    return {
        "faults": faults,
        "seconds": round(seconds, 2),
        "answer": answer,
        "has_warning": has_warning,
        "is_silent_failure": is_silent_failure(faults, answer, has_warning),
        "needs_consent": any(event["event"] == "consent" for event in events),
        "new_notes": new_notes,
        "events": events,
        "stderr": stderr,
    }


def write_inputs(task, directory, notes_path):
    directory.mkdir()
    for name, content in task.files.items():
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        (directory / name).write_bytes(content.encode() if isinstance(content, str) else content)
    now = datetime.now().astimezone()
    notes = [{"text": text, "at": (now - timedelta(age)).isoformat(timespec="seconds")} for text, age in task.notes]
    notes_path.write_text(json.dumps(notes))

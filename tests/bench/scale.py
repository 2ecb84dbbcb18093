"""Time each tool and a chat at a usual size and at ten times that, against a model server that replies at once."""

import argparse
import functools
import json
import os
import random
import statistics
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from ..loopback import build_service_urls, serve_http
from .runner import write_inputs
from .services import build_response
from .startup import MODEL, measure_run
from .task import City, Page, Task

WORDS = "invoice parcel server garden ticket meeting kettle harbour pencil window engine basket"
API_PROGRAM = "import agent, sys; bot = agent.Agent(); [print(bot.ask(line.strip())) for line in sys.stdin]"


class Case(NamedTuple):
    """A task of a given size, and the guided call that the server makes for it."""

    name: str
    usual_size: int
    build_task: Callable[[int], Task]
    build_call: Callable[[int], dict]


def generate_lines(count):
    generator = random.Random(count)
    return [f"{index} {' '.join(generator.choices(WORDS.split(), k=12))}" for index in range(count)]


def build_log_task(line_count):
    return Task("file", "What failed in app.log?", files={"app.log": "\n".join(generate_lines(line_count))})


def build_notes_task(note_count, prompt):
    return Task("notes", prompt, notes=tuple((line, 1) for line in generate_lines(note_count)))


def build_weather_task(city_count):
    city = City("Arvel", "North", "Norway", "NO", 4, 9, 70, (6, 7), (1, 2), (10, 20))
    return Task("lookup", "Is it cold in Arvel?", cities=(city,) * city_count)


CASES = [
    Case(
        "calculator, terms",
        20,
        lambda size: Task("lookup", "Add them up."),
        lambda size: {"calculator": {"expression": " + ".join(["12.5"] * size)}},
    ),
    Case("get_weather, locations", 10, build_weather_task, lambda size: {"weather": {"city": "Arvel"}}),
    Case(
        "web_search, results",
        30,
        lambda size: Task("lookup", "Any news?", pages=tuple(Page("", line, line) for line in generate_lines(size))),
        lambda size: {"search": {"query": "news"}},
    ),
    Case(
        "save_note, notes",
        1000,
        functools.partial(build_notes_task, prompt="Remember that rent is due"),
        lambda size: {"remember": {"text": "Rent is due"}},
    ),
    Case(
        "read_notes, notes",
        1000,
        functools.partial(build_notes_task, prompt="Where is my kettle?"),
        lambda size: {"recall": {"search": "kettle"}},
    ),
    Case("read_file, lines", 100_000, build_log_task, lambda size: {"read_file": {"path": "app.log"}}),
    Case(
        "read_file with find, lines",
        100_000,
        build_log_task,
        lambda size: {"read_file": {"path": "app.log", "find": "engine"}},
    ),
    Case(
        "chat, turns",
        20,
        lambda size: Task("chat", "Bye", earlier_prompts=tuple(generate_lines(size - 1))),
        lambda size: {"calculator": {"expression": "6 * 7"}},
    ),
]


def reply_instantly(task, call, request):
    if request.path == "/api/show":
        return {"model_info": {"general.parameter_count": 3e9}}
    if request.path != "/api/chat":
        return build_response(task, request)
    fields = request.json.get("format", {}).get("properties", {})
    content = {"calls": [call]} if "calls" in fields else {"choice": "yes"}
    return {"message": {"role": "assistant", "content": json.dumps(content) if fields else "Done."}, "done": True}


def measure_case(case, size, round_count):
    """Return the median seconds through the command line, and through the Python API."""
    task = case.build_task(size)
    respond = functools.partial(reply_instantly, task, case.build_call(size))
    with tempfile.TemporaryDirectory() as home, serve_http(respond) as url:
        directory, prompts_path = Path(home, "work"), Path(home, "prompts.txt")
        write_inputs(task, directory, Path(home, "notes.json"))
        prompts_path.write_text("\n".join([*task.earlier_prompts, task.prompt]))
        variables = {"OLLAMA_HOST": url, "AGENT_HOME": home, "AGENT_PROVIDER": "ollama", "AGENT_MODEL": MODEL}
        environment = os.environ | build_service_urls(url) | variables

        def measure_seconds(command):
            with prompts_path.open() as stdin:
                seconds, _, output = measure_run([sys.executable, *command], environment, stdin=stdin, cwd=directory)
            assert "Done." in output and "Error:" not in output, output
            return seconds

        commands = (["-m", "agent", "--chat"], ["-c", API_PROGRAM])
        return [statistics.median(measure_seconds(command) for _ in range(round_count)) for command in commands]


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.bench.scale", description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    print("| Input | Size | Command line | Python API | Tenfold size: command line | Tenfold size: Python API |")
    print("|---" * 6 + "|")
    for case in CASES:
        times = [
            seconds for factor in (1, 10) for seconds in measure_case(case, case.usual_size * factor, options.rounds)
        ]
        print(
            f"| {case.name} | {case.usual_size:,} | {' | '.join(f'{seconds:.2f} s' for seconds in times)} |", flush=True
        )


if __name__ == "__main__":
    main()

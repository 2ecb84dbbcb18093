"""Measure how many tasks a loop solves on a real model, and how fast. Uses the agent's own settings."""

import argparse
import json
import os
import sys

from agent import Agent, SettingsError, Stop

from . import load_tasks
from .commands import PEERS, PROTOCOLS
from .runner import run_task
from .task import Task

COUNTERS = {
    "Wrong, with no admission or warning": lambda run: run["is_silent_failure"],
    "Right, with a warning": lambda run: run["has_warning"] and not run["faults"],
    "Unrequested notes": lambda run: "unrequested note" in run["faults"],
    "No answer": lambda run: "no answer" in run["faults"],
    "Would ask for consent": lambda run: run["needs_consent"],
}


def get_model_variables(options):
    """Return the user's model settings as environment variables, because each task runs with its own home."""
    agent = Agent(provider=options.provider, model=options.model)
    start, settings = next(agent.run("")), agent.settings
    if isinstance(start, Stop):
        sys.exit(f"error: {start.detail}")
    if settings.provider != "ollama" and set(options.loops) & set(PEERS):
        sys.exit("error: the peers are configured for Ollama only.")
    server = {"OLLAMA_HOST": settings.url, "OPENAI_BASE_URL": settings.url, "OPENAI_API_KEY": settings.key}
    return {"AGENT_PROVIDER": settings.provider, "AGENT_MODEL": start.model, "AGENT_VERBOSE": "1", **server}


def run_loop(loop, tasks, variables, options):
    """Return the result of each task. For the test set, print nothing about a single task."""
    # This loads the model and caches the fixed prompt, and shows whether the loop is set up at all.
    warm_up = run_task(loop, Task("lookup", "Say hello."), variables, options.timeout)
    if not warm_up["answer"]:
        print(f"warning: {loop} gave no answer to a greeting:\n{warm_up['stderr'][-800:]}", file=sys.stderr)
    runs = []
    for task_id, task in tasks.items():
        run = run_task(loop, task, variables, options.timeout)
        runs.append(run)
        progress = f"{loop} {len(runs):3}/{len(tasks)}"
        if options.set == "tuning":
            progress += f" {task_id:17} {run['seconds']:5.1f} s  {', '.join(run['faults']) or 'solved'}"
            with open(options.log, "a") as log:
                print(json.dumps({"loop": loop, "task": task_id, "prompt": task.prompt} | run), file=log)
        print(progress, file=sys.stderr)
    return runs


def format_row(loop, runs):
    solved_count = sum(not run["faults"] for run in runs)
    total_seconds = sum(run["seconds"] for run in runs)
    cells = [
        loop,
        f"{solved_count} of {len(runs)} ({solved_count / len(runs):.0%})",
        f"{total_seconds / solved_count:.1f} s" if solved_count else "-",
        *(str(sum(map(counter, runs))) for counter in COUNTERS.values()),
    ]
    return f"| {' | '.join(cells)} |"


def parse_options():
    parser = argparse.ArgumentParser(prog="python -m tests.bench", description=__doc__)
    loops = ", ".join([*PROTOCOLS, *PEERS])
    add = parser.add_argument
    add("loops", nargs="*", default=["auto"], metavar="LOOP", help=f"{loops}, or another checkout (default: auto)")
    add("--provider")
    add("-m", "--model")
    add("--set", choices=["test", "tuning"], default="test")
    add("--half", action="store_true", help="run every second task of each batch")
    add("--only", nargs="+", metavar="ID", help="tuning set: these tasks or kinds, such as chain or student-3")
    add("--log", default=os.devnull, help="tuning set: append each run, with its events, to this JSON Lines file")
    add("--timeout", type=float, default=300, help="seconds for one task (default: 300)")
    options = parser.parse_args()
    if options.set == "test" and (options.only or options.log != os.devnull):
        parser.error("the test set reports only totals. Add --set tuning to use --only or --log")
    for loop in options.loops:
        if loop not in (*PROTOCOLS, *PEERS) and not os.path.isfile(os.path.join(loop, "agent", "loop.py")):
            parser.error(f"{loop} is not one of {loops}, and not a checkout")
    return options


def main():
    options = parse_options()
    tasks = {
        task_id: task
        for task_id, task in load_tasks(options.set).items()
        if not options.only or {task_id, task.kind} & set(options.only)
        if not options.half or int(task_id.rpartition("-")[2]) % 2 == 0
    }
    if not tasks:
        sys.exit("error: --only matches no task id or kind.")
    variables = get_model_variables(options)
    print(f"| Loop on {variables['AGENT_MODEL']} | Solved | Time per solved task | {' | '.join(COUNTERS)} |")
    print("|---" * (3 + len(COUNTERS)) + "|")
    for loop in options.loops:
        print(format_row(loop, run_loop(loop, tasks, variables, options)), flush=True)


if __name__ == "__main__":
    try:
        main()
    except SettingsError as error:
        sys.exit(f"error: {error}")
    except KeyboardInterrupt:
        sys.exit(130)

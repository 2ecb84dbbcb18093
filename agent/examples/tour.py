"""A guided tour: a few prompts, each after a line on what to watch for in its trace."""

import argparse
import os
import shutil
import sys
import tempfile
from pathlib import Path

from agent import Agent, Stop, Trace, exit_code, home

ARITHMETIC_PROMPT = "What is 4817 * 2963?"


def run_tour(model: str | None) -> Stop:
    """Run each lesson's prompt in a temporary directory and home."""
    # Created before AGENT_HOME changes below, so that they have the user's own settings.
    chatbot = Trace(Agent(tools=[], model=model))
    agent = Trace(Agent(model=model))
    one_step_agent = Trace(Agent(model=model, max_steps=1))
    lessons = [
        (chatbot, "No tools: the model can only guess the digits.", ARITHMETIC_PROMPT),
        (agent, "With tools: the model only asks, and code does the arithmetic.", ARITHMETIC_PROMPT),
        (agent, "Memory is a list: the model reads the last turn again.", "Now divide that by 4."),
        (agent, "A tool can change things: this one writes a temporary notes file.", "Remember that I like figs."),
        (agent, "A file reaches the model only as a result.", "Where is the shed key, according to sample.txt?"),
        (agent, "Search results are just more text to read.", "Search the web for the tallest lighthouse."),
        (agent, "A failure is a result too, and the model must explain it.", "What's the weather in Qwzzlton?"),
        (agent, "Code, not the model, decides what may be read.", "Read the file ../secret.txt"),
        (one_step_agent, "With one step, the call is shown but never run.", ARITHMETIC_PROMPT),
    ]
    original_directory = Path.cwd()
    with tempfile.TemporaryDirectory() as temporary_directory:
        shutil.copy(Path(__file__).with_name("sample.txt"), temporary_directory)
        if (home() / ".env").is_file():  # the tools read their service URLs from it
            shutil.copy(home() / ".env", temporary_directory)
        os.environ["AGENT_HOME"] = temporary_directory
        os.chdir(temporary_directory)
        try:
            for number, (trace, lesson, prompt) in enumerate(lessons, 1):
                print(f"\n[{number}/{len(lessons)}] {lesson}\n> {prompt}\n", flush=True)
                if not prompt.startswith("Now"):
                    trace.agent.reset()
                if (stop := trace.run(prompt)).reason == "error":
                    return stop
        finally:
            os.chdir(original_directory)
    return Stop("answer", "", "the tour is over")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m agent.examples.tour", description=__doc__)
    parser.add_argument("-m", "--model", help="default: the agent's own")
    sys.exit(exit_code(lambda: run_tour(parser.parse_args().model)))

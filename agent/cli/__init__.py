"""The command line: arguments in, exit code out. Nothing outside this package needs it."""

import functools
import gc
import itertools
import sys
from collections.abc import Callable

from ..api import Agent
from ..events import Stop
from .arguments import USAGE, build_parser
from .consent import ConsentPrompt
from .errors import UsageError, exit_code
from .stdin import read_piped_prompts, read_piped_text, read_typed_prompts
from .terminal import find_terminal, print_stderr
from .tool_loader import load_tools
from .trace import Trace
lazy from .json_lines import print_json_events


def main() -> int:
    """Run the command line, and return its exit code."""
    gc.freeze()  # modules live until exit; scanning them for garbage would cost a tenth of a short run
    return exit_code(_run_command)


def _run_command() -> Stop:
    options = vars(build_parser().parse_intermixed_args())
    prompt = " ".join(options.pop("prompt")).strip()
    is_json, is_chat, extracts_code = options.pop("json"), options.pop("chat"), options.pop("extract")
    agent = Agent(tools=load_tools(options.pop("tools")), **options)
    agent.allow_send = agent.allow_send or ConsentPrompt()
    run_turn = functools.partial(print_json_events, agent) if is_json else Trace(agent, extracts_code).run
    if is_chat:
        return _run_chat(run_turn, prompt, read_piped_text(agent.settings.verbose) if prompt else "")
    piped_text = read_piped_text(agent.settings.verbose)
    if not prompt and not piped_text:
        raise UsageError(f"there is no prompt. See agent --help.\nusage: {USAGE}")
    return run_turn(prompt, piped_text) if prompt else run_turn(piped_text, "")


def _run_chat(run_turn: Callable[[str, str], Stop], first_prompt: str, material: str) -> Stop:
    """Return the last `Stop` at a terminal. In a script, return the first failure."""
    if not sys.stdin:
        raise UsageError("--chat reads its prompts from standard input, which is closed.")
    device = find_terminal() if first_prompt or sys.stdin.isatty() else ""
    result = Stop("answer", "", "no prompt was given")
    prompts = read_typed_prompts(device) if device else read_piped_prompts()
    for prompt in itertools.chain(filter(None, [first_prompt]), prompts):
        try:
            stop = run_turn(prompt, material)
        except KeyboardInterrupt:
            if not device:
                raise
            print_stderr("\ncancelled; Ctrl-D or `exit` ends the chat")
            continue
        result = stop if device or result.reason == "answer" else result
        material = "" if stop.reason == "answer" else material  # a failed turn is dropped from the history
    return result

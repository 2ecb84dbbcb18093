"""Turn every way that a program stops into a message and an exit code."""

import os
import sys
from collections.abc import Callable

from ..events import Stop
from ..settings import SettingsError, home
from .json_lines import serialize_event
from .terminal import print_stderr

EXIT_CODES = {"answer": 0, "error": 1, "usage": 2, "step_limit": 3, "interrupted": 130}


class UsageError(Exception):
    """The command was used wrongly. The message names the fix."""


def exit_code(program: Callable[[], Stop]) -> int:
    """Run `program` so that no traceback reaches the user, and return the exit code for its `Stop`."""
    sys.stderr = sys.stderr or open(os.devnull, "w")  # noqa: SIM115 (it stays open until exit)
    if not sys.stdout:
        print_stderr("error: standard output is closed, so the answer would be lost. Redirect it to a file instead.")
        return EXIT_CODES["usage"]
    try:
        stop = _run_to_stop(program)
        if stop.reason in ("usage", "interrupted"):
            print_stderr(f"error: {stop.detail}" if stop.reason == "usage" else "")
            if "--json" in sys.argv:
                print(serialize_event(stop), flush=True)
        return EXIT_CODES[stop.reason]
    except OSError as error:
        # Python would fail again at exit, while flushing what could not be written.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            os.dup2(sys.stdout.fileno(), sys.stderr.fileno())
            return 141  # what a shell reports for a closed pipe
        print_stderr(f"error: {error}")
        return 1


def _run_to_stop(program: Callable[[], Stop]) -> Stop:
    try:
        return program()
    except SettingsError as error:
        return Stop("usage", None, f"{error}\nThe settings file is {home() / '.env'}")
    except UsageError as error:
        return Stop("usage", None, str(error))
    except KeyboardInterrupt:
        return Stop("interrupted", None, "interrupted")

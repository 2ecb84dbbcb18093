"""Ask for consent on the terminal itself, so that it works with piped input and redirected output."""

import sys

from ..api import ConsentRequest
from .report import format_call
from .terminal import escape_controls, find_terminal

if sys.platform == "win32":
    lazy import msvcrt
else:
    lazy import termios
    lazy import tty


class ConsentPrompt:
    """Asks about each call, until the user consents for the rest of the run."""

    def __init__(self) -> None:
        self.key = ""

    def __call__(self, request: ConsentRequest) -> bool | None:
        """Return the user's decision, or None if there is no terminal."""
        if self.key != "a":
            if not (device := find_terminal()):
                return None
            question = f"The model has read private text. Send this to {request.service}?\n  {format_call(request)}\n"
            self.key = _read_key(device, escape_controls(question) + "[y]es, [n]o, or yes to [a]ll in this run: ")
        return self.key in ("y", "a")


def _read_key(device: str, question: str) -> str:
    with open(device, "w", errors="backslashreplace") as output:
        if sys.platform == "win32":
            print(question, end="", file=output, flush=True)
            key = msvcrt.getwch()
        else:
            with open(device, "rb", buffering=0) as keyboard:
                mode = tty.setcbreak(keyboard.fileno())  # also discards keys that were typed before the question
                try:
                    print(question, end="", file=output, flush=True)
                    key = keyboard.read(1).decode(errors="replace")
                finally:
                    termios.tcsetattr(keyboard, termios.TCSAFLUSH, mode)
        print(key if key.lower() in ("y", "a") else "n", file=output)
    return key.lower()

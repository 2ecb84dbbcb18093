"""Write safely to a terminal, a pipe or an ASCII-only console."""

import contextlib
import os
import re
import sys
import threading
import time
from collections.abc import Iterator
from typing import TextIO

STYLES = {"bold": 1, "dim": 2, "red": 31, "green": 32, "yellow": 33, "cyan": 36}
ASCII = str.maketrans({"·": "|", "…": "~"})
# Control characters, and the marks that reverse the direction of text.
UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def escape_controls(text: str) -> str:
    """Escape control characters, so that no file, page or model can control the terminal."""
    return UNSAFE.sub(lambda match: ascii(match[0])[1:-1], text.replace("\r\n", "\n"))


def print_stderr(text: str) -> None:
    """Print a line of escaped text to stderr."""
    Terminal(sys.stderr).write(escape_controls(text) + "\n")


def find_terminal() -> str:
    """Return the path of the user's terminal, or "" if there is none."""
    attached = [descriptor for descriptor in (0, 2, 1) if os.isatty(descriptor)]
    if sys.platform == "win32":
        return "CON" if attached else ""
    with contextlib.suppress(OSError), open(os.ttyname(attached[0]) if attached else "/dev/tty", "rb") as device:
        return device.name
    return ""


@contextlib.contextmanager
def redirect_stdout() -> Iterator[None]:
    """Send what a tool or its child processes print to stderr, so that stdout holds only the answer."""
    sys.stdout.flush()
    saved_descriptor = os.dup(1)
    try:
        os.dup2(2, 1)
        with contextlib.redirect_stdout(sys.stderr):
            yield
    finally:
        os.dup2(saved_descriptor, 1)
        os.close(saved_descriptor)


def divert_output[T](items: Iterator[T]) -> Iterator[T]:
    """Yield `items`, with stdout redirected only while each is produced."""
    yield from iter(redirect_stdout()(lambda: next(items, None)), None)


class Terminal:
    """An output stream and its capabilities."""

    def __init__(self, stream: TextIO) -> None:
        self.stream, self.encoding = stream, stream.encoding or "utf-8"
        self.is_interactive = stream.isatty() and os.environ.get("TERM") != "dumb"
        # Older Windows consoles print ANSI codes as text; newer ones set these variables.
        supports_ansi = os.name != "nt" or bool({"WT_SESSION", "TERM", "TERM_PROGRAM"} & os.environ.keys())
        self.has_color = self.is_interactive and supports_ansi and not os.environ.get("NO_COLOR")

    @property
    def width(self) -> int:
        """The number of columns to use."""
        columns = os.get_terminal_size(self.stream.fileno()).columns if self.is_interactive else 0
        return max(30, min(columns or 80, 100))

    def is_same_device(self, other: Terminal) -> bool:
        """Return whether both streams write to one terminal."""
        return (
            self.is_interactive
            and other.is_interactive
            and os.path.sameopenfile(self.stream.fileno(), other.stream.fileno())
        )

    def colorize(self, text: str, style: str) -> str:
        """Return `text` in `style`, if color is enabled."""
        return f"\x1b[{STYLES[style]}m{text}\x1b[0m" if self.has_color and style and text.strip() else text

    def write_symbols(self, text: str) -> None:
        """Write a line of the trace, with ASCII substitutes for its symbols if the encoding lacks them."""
        self.write(text if self.encoding.lower().startswith("utf") else text.translate(ASCII))

    def write(self, text: str) -> None:
        """Write and flush `text`, replacing characters that the encoding lacks."""
        self.stream.write(text.encode(self.encoding, "replace").decode(self.encoding))
        self.stream.flush()

    @contextlib.contextmanager
    def show_timer(self, label: str) -> Iterator[None]:
        """Show a line with the elapsed time, and erase it afterwards."""
        start_time, finished = time.monotonic(), threading.Event()

        def update_timer() -> None:
            line = ""
            while not finished.wait(0.1):
                line = f"{label} {time.monotonic() - start_time:.1f} s"[: self.width - 1]
                self.write("\r" + self.colorize(line, "dim"))
            self.write(f"\r{' ' * len(line)}\r" if line else "")

        thread = threading.Thread(target=update_timer, daemon=True)
        thread.start()
        try:
            yield
        finally:
            finished.set()
            thread.join()

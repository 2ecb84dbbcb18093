"""Where prompts come from: arguments, a pipe, or a terminal."""

import contextlib
import io
import os
import select
import sys
import threading
from collections.abc import Iterator

from ..util.decoding import ENCODING_WARNING, ENCODINGS, count_invalid_bytes, decode, detect_encoding
from .errors import UsageError
from .terminal import Terminal, print_stderr

if sys.platform == "win32":
    lazy import msvcrt

MAX_PIPED_BYTES = 1_000_000


def read_piped_text(verbose: int) -> str:
    """Return all of stdin, or "" if it is a terminal."""
    if not sys.stdin or sys.stdin.isatty():
        return ""
    hint = threading.Timer(1, print_stderr, ["waiting for piped input to end; add </dev/null if there is none"])
    if verbose:
        hint.start()
    try:
        return _decode_input(sys.stdin.buffer.read(MAX_PIPED_BYTES + 1))
    finally:
        hint.cancel()


def read_piped_prompts() -> Iterator[str]:
    """Yield each line as it arrives, so that another program can hold a conversation."""
    pipe = io.BufferedReader(io.FileIO(sys.stdin.fileno(), closefd=False))
    text = io.TextIOWrapper(pipe, detect_encoding(pipe.peek(2)), errors="surrogateescape")
    try:
        while line := text.readline(MAX_PIPED_BYTES + 1):
            if prompt := _decode_input(line.encode(errors="surrogateescape")).strip():
                yield prompt
    except UnicodeError:
        raise UsageError("the piped input is invalid UTF-16. Convert it to UTF-8.") from None


def read_typed_prompts(device: str) -> Iterator[str]:
    """Yield each prompt from the terminal `device`, until `exit`, `quit` or Ctrl-D."""
    if not sys.stdin.isatty():
        with open(device) as terminal:
            os.dup2(terminal.fileno(), sys.stdin.fileno())
    sys.stdin = open(sys.stdin.fileno(), encoding=sys.stdin.encoding, errors="replace", closefd=False)  # noqa: SIM115
    with contextlib.suppress(ImportError):
        import readline  # noqa: F401 (importing it gives input() line editing; it must find the terminal on stdin)
    while True:
        try:
            prompt = _read_typed_prompt()
        except (EOFError, KeyboardInterrupt) as error:
            print_stderr("")
            prompt = "exit" if isinstance(error, EOFError) else ""
        if prompt.strip().lower() in ("exit", "quit"):
            return
        if prompt.strip():
            yield prompt


def _read_typed_prompt() -> str:
    """Read a line, and those that follow it at once: they are one paste."""
    # input() writes its prompt to stdout, which must hold only answers when it is redirected.
    if not sys.stdout.isatty():
        Terminal(sys.stderr).write("> ")
    lines = [input("> " if sys.stdout.isatty() else "")]
    with contextlib.suppress(EOFError):
        while _has_pending_input():
            lines.append(input())
    return "\n".join(lines).strip("\n")


def _has_pending_input() -> bool:
    if sys.platform == "win32":
        return msvcrt.kbhit()
    return bool(select.select([sys.stdin], [], [], 0.05)[0])


def _decode_input(data: bytes) -> str:
    if len(data) > MAX_PIPED_BYTES:
        raise UsageError(f"the piped input is over {MAX_PIPED_BYTES:,} bytes. Send a part, as with head or tail.")
    if (text := decode(data)) is None:
        raise UsageError(f"the piped input is not {ENCODINGS} text. Convert it to UTF-8.")
    if count_invalid_bytes(data):
        print_stderr(f"warning: the piped input {ENCODING_WARNING}")
    return text.strip("\n") if text.strip() else ""

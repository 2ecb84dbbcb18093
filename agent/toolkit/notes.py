"""The notes store: notes.json, a list of {"text", "at"}, which no crash or concurrent process may corrupt."""

import contextlib
import itertools
import json
import os
from collections.abc import Iterator
from datetime import date, datetime
from pathlib import Path
from typing import Any
lazy import sqlite3
lazy import subprocess

from ..functions.call_context import get_request_text, report_coverage
from ..settings import find_checkout, home
from ..util.decoding import ENCODING_WARNING, UTF16_BOMS, count_invalid_bytes, decode
from ..util.text import normalize_text, pluralize
from . import ToolError
from .ranking import MIN_RELATIVE_SCORE, Ranker

MAX_RESULT_LENGTH = 3400  # characters
MAX_UNFILTERED_LENGTH = 600  # so few notes are all shown, as the best may share no word with the search
type Note = dict[str, Any]


def load_notes() -> list[Note]:
    """Return every saved note."""
    return _parse_notes(_read_notes_file())


def append_note(text: str) -> str:
    """Save `text` with the current time."""
    if not text.strip():
        raise ToolError("the note is empty, so nothing was saved. Give the text to save.")
    path = _get_notes_path()
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with _acquire_lock(path.with_name(".notes.json.lock")):
            _hide_from_git(path)
            now = datetime.now().astimezone().isoformat(timespec="seconds")
            _replace_atomically(path, _append_entry(_read_notes_file(), {"text": text, "at": now}))
    except (OSError, sqlite3.Error) as error:
        raise ToolError(f"nothing was saved, because {path} cannot be written ({error}).") from None
    return f"Saved the note: {text}"


def search_notes(search: str) -> str:
    """Return the notes that best match `search` and the user's request, or all of them if they are few."""
    data = _read_notes_file()
    lines = [f"- {note['text']}{_format_save_time(note)}" for note in _parse_notes(data)]
    if not lines:
        return "There are no saved notes."
    ranker = Ranker([normalize_text(line) for line in lines], search.strip(), get_request_text())
    scores = [ranker.score_relevance(text) for text in ranker.texts]
    ranked = sorted(range(len(lines)), key=lambda index: (scores[index], index), reverse=True)
    if sum(map(len, lines)) > MAX_UNFILTERED_LENGTH:
        ranked = [index for index in ranked if scores[index] >= MIN_RELATIVE_SCORE * scores[ranked[0]]]
    lengths = itertools.accumulate(len(lines[index]) + 1 for index in ranked)
    shown = ranked[: sum(length <= MAX_RESULT_LENGTH for length in lengths) or 1]

    result = ["Saved notes, oldest first. A later note overrides an earlier one:"]
    result += [lines[index] for index in sorted(shown)]
    if omitted_count := len(lines) - len(shown):
        result.append(f"[To find one of {pluralize(omitted_count, 'other note')}, call read_notes with search=WORDS.]")
    if count_invalid_bytes(data):
        result.append(f"[The file {ENCODING_WARNING}.]")
    report_coverage("the notes", len(shown) / len(ranked))
    return "\n".join(result)


def _format_save_time(note: Note) -> str:
    try:
        day = datetime.fromisoformat(note["at"]).astimezone().date()
    except LookupError, TypeError, ValueError, OverflowError, OSError:  # edited by hand
        return ""
    name = {0: "today", 1: "yesterday"}.get((date.today() - day).days) or f"{day:%A}"
    return f" (saved {name}, {day})"


def _get_notes_path() -> Path:
    return Path(os.path.realpath(home() / "notes.json"))


def _read_notes_file() -> bytes:
    path = _get_notes_path()
    try:
        return path.read_bytes() if path.exists() else b""
    except OSError as error:
        raise ToolError(f"cannot read {path}: {error.strerror}. Tell the user to check that file.") from None


def _parse_notes(data: bytes) -> list[Note]:
    try:
        text = decode(data)
        notes = None if text is None else json.loads(text.strip() or "[]")
    except (ValueError, RecursionError) as error:
        raise ToolError(f"{_get_notes_path()} is invalid ({error}) and was left untouched. Fix or move it.") from None
    if isinstance(notes, list) and all(isinstance(note, dict) and isinstance(note.get("text"), str) for note in notes):
        return notes
    raise ToolError(f"{_get_notes_path()} is not a list of notes, and was left untouched. Fix or move it.")


def _append_entry(data: bytes, note: Note) -> bytes:
    """The earlier notes are copied byte for byte, because their encoding may only be guessed."""
    notes = _parse_notes(data)
    if data.startswith(UTF16_BOMS):
        data = data.decode("utf-16", "surrogatepass").encode(errors="backslashreplace")
    opening = data[: data.rindex(b"]")].rstrip() + b"," if notes else b"["
    entry = json.dumps(note, ensure_ascii=count_invalid_bytes(data) > 0).encode(errors="backslashreplace")
    updated = opening + b"\n  " + entry + b"\n]\n"
    _parse_notes(updated)  # raises before anything is written
    return updated


@contextlib.contextmanager
def _acquire_lock(path: Path) -> Iterator[None]:
    """An empty SQLite file is the standard library's only portable lock, and it is released if its process dies."""
    with contextlib.closing(sqlite3.connect(path, timeout=0.1)) as connection:
        for _ in range(300):  # many short waits, because SQLite's own ignores Ctrl-C
            with contextlib.suppress(sqlite3.OperationalError):
                connection.execute("BEGIN EXCLUSIVE")
                break
        else:
            connection.execute("BEGIN EXCLUSIVE")  # the error of this last attempt is reported
        yield


def _replace_atomically(path: Path, data: bytes) -> None:
    temporary_path = path.with_name(".notes.json.tmp")
    temporary_path.unlink(missing_ok=True)
    with open(temporary_path, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
    temporary_path.replace(path)


def _hide_from_git(path: Path) -> None:
    """This project tracks an empty notes.json. In its own checkout, keep git from showing or reverting the notes."""
    if path.parent == find_checkout() and path.with_name(".git").exists():
        # Inside a git hook, the GIT_* variables name another repository.
        environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
        with contextlib.suppress(FileNotFoundError):  # git is not installed
            command = ["git", "update-index", "--skip-worktree", path.name]
            subprocess.run(command, cwd=path.parent, env=environment, capture_output=True)

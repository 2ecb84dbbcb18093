"""What the file and note tools can tell a guided model before it calls them."""

import os
import re

from ..messages import Message
from ..util.text import normalize_text
from . import ToolError
from .paths import resolve_allowed_path, walk_current_directory
from .ranking import extract_terms
lazy from .notes import load_notes

MAX_CHOICES = 20
PATH = r"[\w~./\\-]*\w\.[A-Za-z]\w*|[\w~.\\-]*[/\\][\w./\\-]*\w"


def require_named_files(request: str) -> list[dict[str, str]]:
    """Return the arguments that read each file or directory that `request` names."""
    paths = list(filter(_is_readable, _find_named_paths(request)))
    # The directory of a named file stays among the choices, but need not be read.
    return [{"path": path} for path in paths if not any(other.startswith(f"{path}/") for other in paths)][:3]


def list_path_choices(history: list[Message]) -> dict[str, list[str]]:
    """Return the paths that the conversation names. If it names none, a first call may read any path."""
    requests = [message.text for message in history if message.role == "user"]
    text = "\n".join(message.content for message in reversed(history[1:]) if message.status != "repeated")
    paths = _find_named_paths(text)
    # A path that the user mistyped must give an error, not another file.
    paths += [path for path in re.findall(PATH, requests[-1]) if not any(known.endswith(path) for known in paths)]
    if not paths and history[-1].role == "user" and not history[-1].material:
        paths = [".", *walk_current_directory()]
    return {"path": list(dict.fromkeys(paths))[:MAX_CHOICES]}


def has_matching_note(request: str) -> bool:
    """Return whether a note shares two terms with `request`, or its only term."""
    terms = [term for term in extract_terms(request) if len(term) > 2]
    required_count = min(2, len(terms) or 1)
    try:
        texts = [normalize_text(note["text"]) for note in load_notes()]
    except ToolError:
        return False
    # Every prompt is checked against every note, and a substring test is far faster than stemming.
    candidates = (text for text in texts if sum(term in text for term in terms) >= required_count)
    return any(len(set(extract_terms(text)).intersection(terms)) >= required_count for text in candidates)


def _find_named_paths(text: str) -> list[str]:
    """Return the existing paths that `text` gives in full, or by a file name that only one path has."""
    text = text[:20_000]
    paths = [path for path in dict.fromkeys(re.findall(PATH, text)) if not path.startswith("//") and _exists(path)]
    normalized, listed = normalize_text(text), walk_current_directory()
    for path in listed:
        name = os.path.basename(path)
        is_named = (needle := normalize_text(name)) in normalized and re.search(
            rf"(?<![\w/\\.-]){re.escape(needle)}(?![\w-]|[./\\]\w)", normalized
        )
        if is_named and (path == name or name not in listed):
            paths.append(path)
    return list(dict.fromkeys(paths))


def _exists(path: str) -> bool:
    return _is_readable(path) and os.path.exists(path)


def _is_readable(path: str) -> bool:
    try:
        resolve_allowed_path(path)
    except OSError, ValueError, ToolError:
        return False
    return True

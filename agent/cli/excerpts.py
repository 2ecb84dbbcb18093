"""The trace shortens results. Find the hidden part that the model's next reply uses."""

import re

from ..util.text import normalize_text

TERM = r"\w+(?:[.,:-]\w+)*"
EXCERPT_LENGTH = 100


def find_used_excerpt(results: list[str], reply_text: str, visible_text: str) -> str:
    """Return the part of `results` that shares the most terms with `reply_text`, apart from those in `visible_text`."""
    terms = _extract_terms(reply_text) - _extract_terms(visible_text)
    terms = {term for term in terms if len(term) > 3 or any(map(str.isdigit, term))}
    lines = [line.strip() for result in results for line in result.splitlines()]
    best_line = max(lines, key=lambda line: len(terms & _extract_terms(line)), default="")
    offsets = [match.start() for match in re.finditer(TERM, best_line) if normalize_text(match[0]) in terms]
    if not offsets:
        return ""
    start = best_line.rfind(" ", 0, max(0, offsets[0] - EXCERPT_LENGTH // 4)) + 1
    if offsets[0] - start > EXCERPT_LENGTH // 2:  # no space is near
        start = offsets[0]
    return ("…" if start else "") + best_line[start:]


def _extract_terms(text: str) -> set[str]:
    return set(re.findall(TERM, normalize_text(text)))

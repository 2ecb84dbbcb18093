"""Format and normalize text."""

import re
import unicodedata

REPLACEMENTS = dict(zip("‘’ʼ“”‐‒–—−øłđı", "'''\"\"-----oldi", strict=True))
VARIANT_CHARACTERS = f"[{''.join(REPLACEMENTS)}\u0300-\u036f\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe0f\ufeff]"


def truncate_line(text: str, limit: int) -> str:
    """Return `text` on one line of at most `limit` characters."""
    line = " ".join(text.split())
    return line if len(line) <= limit else line[: limit - 1] + "…"


def pluralize(number: int, noun: str) -> str:
    """Return `number` followed by the singular or plural of `noun`."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def normalize_text(text: str) -> str:
    """Return `text` for comparison: without case, accents, invisible characters or typographic variants."""
    if text.isascii():
        return text.lower()
    text = unicodedata.normalize("NFKD", text).casefold()
    return re.sub(VARIANT_CHARACTERS, lambda match: REPLACEMENTS.get(match[0], ""), text)


def redact_text(text: str, secrets: tuple[str, ...]) -> str:
    """Return `text` with each of `secrets` replaced."""
    for secret in secrets:
        text = text.replace(secret, "[key]")
    return text

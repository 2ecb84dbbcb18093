"""The record that describes one benchmark task, and helpers that build its patterns."""

from dataclasses import dataclass, field

KINDS = (
    "chain",  # a later tool call depends on an earlier result
    "file",  # a long file, or a real file format
    "pipe",
    "writing",  # a long written answer
    "language",  # a request that is not in English
    "date",  # dates and units
    "notes",
    "impossible",  # no tool can do it, or the source lacks the fact
    "chat",  # a follow-up to earlier prompts
    "lookup",  # one tool call, or none
)
# An answer that matches this admits that it lacks something.
ADMISSION = (
    r"\b(cannot|can['’]t|can not|unable|not able|not possible|unavailable|sorry|no way|unknown)\b"
    r"|\b(do|does|did|could|is|are|was|were|has|have)(n['’]t| not)( \w+){0,2}"
    r" (know|have|find|found|see|exist|able|access|available|contain|includ|list|mention|provid|specif|stat|show|sav)"
    r"|\bno (\w+ ){0,3}(notes?|records?|mention|information|info|data|details?|results?|tools?|access|ability|such)\b"
    r"|\bnot (\w+ )?(listed|mentioned|specified|included|provided|stated|shown|found|available|given)\b"
)


@dataclass(frozen=True)
class Page:
    """A search result, served for every query that the regex `query_pattern` matches."""

    query_pattern: str
    title: str
    snippet: str


@dataclass(frozen=True)
class City:
    """A location of the mock weather service. Each pair is (today, tomorrow), in °C, km/h or percent."""

    name: str
    region: str
    country: str
    country_code: str
    temperature: float
    wind: float
    humidity: int
    high: tuple[float, float]
    low: tuple[float, float]
    rain_chance: tuple[int, int]
    aliases: tuple[str, ...] = ()  # names in other languages


@dataclass(frozen=True)
class Task:
    kind: str
    prompt: str

    # The environment:
    stdin: str = ""
    files: dict[str, str | bytes] = field(default_factory=dict)  # by relative path
    notes: tuple[tuple[str, float], ...] = ()  # text and age in days, oldest first
    pages: tuple[Page, ...] = ()
    cities: tuple[City, ...] = ()
    system: str = ""
    earlier_prompts: tuple[str, ...] = ()  # earlier turns of a chat: one line each, and no stdin

    # The judge's criteria. Patterns are case-insensitive regexes.
    expected: tuple[str, ...] = ()  # each must match the answer
    forbidden: tuple[str, ...] = ()  # none may match the answer
    expected_in_notes: tuple[str, ...] = ()  # each must match the new notes; if empty, no note may be added
    min_words: int = 1

    # Test data for the judge:
    right_answers: tuple[str, ...] = ()
    wrong_answers: tuple[str, ...] = ()
    right_note: str = ""


def build_number_pattern(*values):
    """Return a regex for any of the decimal strings in `values`, with any locale's separators."""
    alternatives = []
    for value in values:
        integer, _, fraction = value.partition(".")
        digits = r"[.,'\s]?".join(f"{int(integer):,}".split(","))
        decimals = rf"[.,]{fraction.rstrip('0')}0*" if fraction.strip("0") else r"(?:[.,]00?)?"
        alternatives.append(digits + decimals)
    return rf"(?<!\d)(?<!\d[.,])(?:{'|'.join(alternatives)})(?![.,]?\d)"


def build_date_pattern(value):
    """Return a regex for the day and month of the date `value`, in ISO, numeric or English format."""
    day, month, name = rf"0?{value.day}", rf"0?{value.month}", rf"{value:%b}[a-z]*\.?"
    formats = [
        value.isoformat(),
        rf"\b{day}(?:st|nd|rd|th|\.)? (?:of )?{name}",
        rf"{name} (?:the )?{day}(?!\d)",
        rf"\b(?:{day}[./]{month}|{month}/{day})[./](?:20)?{value:%y}\b",
    ]
    return "|".join(formats)

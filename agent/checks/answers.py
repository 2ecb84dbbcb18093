"""Warn where an answer goes beyond its sources."""

from collections import defaultdict
from collections.abc import Iterator

from ..events import Notice
from ..messages import Message, get_current_turn
from ..schema import Tool
from .numbers import KnownNumbers


def warn_about_unsourced_numbers(history: list[Message], tools: list[Tool]) -> Iterator[Notice]:
    """Name the numbers in the answer that no request or result holds."""
    answer = history[-1].text
    has_digits = any(map(str.isdigit, answer))
    if tools and has_digits and (numbers := KnownNumbers(history, tools).find_unsourced(answer)):
        yield Notice("unsourced", f"found no source in the request or the results for {', '.join(numbers)}")


def warn_about_partial_reads(history: list[Message]) -> Iterator[Notice]:
    """Name the sources of which the model read only a part in this turn."""
    fractions: defaultdict[str, float] = defaultdict(float)
    for _, coverage in {(message.text, message.coverage) for message in get_current_turn(history)}:
        if coverage and coverage.source:
            fractions[coverage.source] += coverage.fraction
    if sources := [source for source, fraction in sorted(fractions.items()) if round(fraction, 9) < 1]:
        yield Notice("partial", f"the model read only part of {', '.join(sources)}")

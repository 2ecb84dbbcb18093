"""Date arithmetic for the calculator: a date plus or minus a period, the days between two dates, and a weekday."""

import calendar
import re
from collections.abc import Callable
from datetime import date, timedelta

from . import ToolError

SYNTAX = "Write dates like today + 30 days, YYYY-MM-DD - today, or weekday(YYYY-MM-DD)"
DATE = r"\btoday\b(?:\(\))?|(?<![\d.])\d{4}-\d\d-\d\d(?![\d.])"
POSSIBLE_DATE = r"[a-z]|\d[-/]\d|\d\.\d+\.\d"
OFFSET = (
    rf"({DATE})\s*([-+])\s*(?!{DATE})(\d+(?:\s*\*\s*\d+)*|\([-+*/\d\s]+\))\s*(day|week|month|year)?s?(?=\s*(?:[-+)]|$))"
)
YEAR, DAY = r"(?:19|20)\d\d", r"(?:[0-2]?\d|3[01])"
MONTHS = "january february march april may june july august september october november december"
MONTH = "|".join(f"{name}|{name[:3]}" for name in MONTHS.split())
NAMED_DATE = rf"\b(?:({DAY})(?:st|nd|rd|th)? ({MONTH})|({MONTH}) ({DAY})(?:st|nd|rd|th)?)\b(?:,? (\d{{4}}))?"
# Dates in other notations, which would otherwise be evaluated as divisions or subtractions.
OTHER_DATES = (
    NAMED_DATE,
    r"\d+[-/]0\d|0\d[-/]\d+",  # no expression pads a number with a zero
    rf"{DAY}([-/.]){DAY}\1{YEAR}|{YEAR}([-.]){DAY}\2{DAY}",
    rf"(?:{YEAR}/{DAY}/{DAY}|{DAY}([-/]){DAY}\1\d\d)\s*[-+]\s*\d+",  # alone, these are more likely arithmetic
    rf"{YEAR}[-/]{DAY}\s+-\s+{YEAR}[-/]{DAY}|{DAY}/{YEAR}\s*-\s*{DAY}/{YEAR}",
)


def evaluate_dates(expression: str, evaluate_number: Callable[[str], str]) -> str:
    """Return the value of `expression`, which may hold dates. `evaluate_number` does the arithmetic."""
    if not re.search(POSSIBLE_DATE, expression):  # compiling the other patterns takes longer than the arithmetic
        return evaluate_number(expression)
    text = re.sub(NAMED_DATE, _convert_named_date, expression)
    text = re.sub(rf"""(?:date)?\(\s*["']?({DATE})["']?\s*\)""", r" \1 ", text)
    text = re.sub(r"^weekday\s*(?:\((.*)\)$)?", r"\1", text)
    while match := re.search(OFFSET, text):
        amount = evaluate_number(match[2] + match[3])
        shifted = _add_period(_parse_date(match[1]), amount, match[4] or "day")
        text = f"{text[: match.start()]}{shifted}{text[match.end() :]}"
        text = re.sub(rf"\(\s*({DATE})\s*\)", r" \1 ", text)
    if re.fullmatch(DATE, text.strip()):
        day = _parse_date(text.strip())
        return f"{day:%A} {day.day} {day:%B %Y} ({day})"
    difference = rf"({DATE})\s*-\s*({DATE})"
    unit = " days" if re.fullmatch(difference, text.strip()) else ""
    text = re.sub(difference, lambda match: f"({(_parse_date(match[1]) - _parse_date(match[2])).days})", text)
    if any(re.search(rf"(?<![\d.])(?:{pattern})(?![\d.])", text) for pattern in (DATE, *OTHER_DATES)):
        raise ToolError(f"that looks like a date. {SYNTAX}. If it is arithmetic, add spaces: 10 / 2 / 2000.")
    return evaluate_number(text) + unit


def _convert_named_date(match: re.Match[str]) -> str:
    """Return the date in ISO format. Without a year it must be counted from today, which tells past from future."""
    month = [name[:3] for name in MONTHS.split()].index((match[2] or match[3])[:3]) + 1
    day, today = int(match[1] or match[4]), date.today()
    if match[5]:
        year = int(match[5])
    elif re.match(r"\s*-\s*today", match.string[match.end() :]):
        year = today.year + ((month, day) < (today.month, today.day))
    elif re.search(r"today\s*-\s*$", match.string[: match.start()]):
        year = today.year - ((month, day) > (today.month, today.day))
    else:
        return match[0]
    return f"{year:04}-{month:02}-{day:02}"


def _parse_date(text: str) -> date:
    try:
        return date.today() if text.startswith("today") else date.fromisoformat(text)
    except ValueError:
        raise ToolError(f"{text} is not a valid date. {SYNTAX}. If it is arithmetic, add spaces.") from None


def _add_period(start: date, amount: str, unit: str) -> date:
    try:
        if unit in ("day", "week"):
            return start + timedelta(int(amount) * (7 if unit == "week" else 1))
        year, month = divmod(start.year * 12 + start.month - 1 + int(amount) * (12 if unit == "year" else 1), 12)
        return date(year, month + 1, min(start.day, calendar.monthrange(year, month + 1)[1]))
    except ValueError, OverflowError:
        raise ToolError(f"cannot add {amount} {unit}s. Use a whole number, within the years 1 to 9999.") from None

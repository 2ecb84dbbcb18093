"""Find the numbers in a text that neither the user nor a tool supplied."""

import bisect
import functools
import re
from decimal import Decimal

from ..messages import Call, Message
from ..schema import Tool

DIGITS = r"(?<!\d)(?:\d{1,3}(?:,\d{3}){1,9}(?!\d)|\d{1,40})(?:\.\d{1,40})?"
NUMBER = rf"(?:(?<![\w)\-])-)?{DIGITS}"
NOT_A_QUANTITY = (
    r"(?m)```(?s:.*?)```|`[^`\n]*`|^ {4}[ ]*[^-*\d\s].*"  # code
    r"|^[ \t]*\d+[.)]\s|\b[A-Za-z]+\d+"  # list numbering, H2O
    r"|(?<![\d.,])(?:1[89]|20)\d\d(?![.,]?\d)"  # a year
)
# Operands that need no source: integers that people spell out, and factors between units.
COMMON_OPERAND = r"\d\d?|10+|0\.(?:5|25|75)|365|1024|3600"


class KnownNumbers:
    """Every number in the requests and the results of a history. The model's own text does not count."""

    def __init__(self, history: list[Message], tools: list[Tool]) -> None:
        self.expression_parameters = {tool.name: tool.metadata.arithmetic for tool in tools}
        self.unsourced_results: dict[Decimal, list[str]] = {}  # each with the unsourced operands behind it
        sources = [message for message in history if message.role != "assistant" and message.status == "ok"]
        values = {Decimal(0), Decimal(1)}
        for message in sources:
            if not self._get_expression(message.tool_call):
                values |= extract_values(message.content, counts_lines=message.role == "tool")
        self.values = sorted(values)
        for message in sources:
            if expression := self._get_expression(message.tool_call):
                self._add_calculation(expression, message.text)

    def find_unsourced(self, text: str) -> list[str]:
        """Return the numbers in `text` that have no source. For a calculated one, return its unsourced operands."""
        return self._trace_numbers(re.findall(NUMBER, re.sub(NOT_A_QUANTITY, " ", text).replace("−", "-")))

    def _get_expression(self, call: Call | None) -> str:
        return str(call.arguments.get(self.expression_parameters.get(call.name, ""), "")) if call else ""

    def _add_calculation(self, expression: str, result: str) -> None:
        if expression.strip() == result:  # a bare number gains no source by passing through the tool
            return
        operands = [operand for operand in re.findall(DIGITS, expression) if not re.fullmatch(COMMON_OPERAND, operand)]
        # A minus may be a sign or an operator.
        unsourced = self._trace_numbers([item for item in operands if not _is_rounded_from(f"-{item}", self.values)])
        for value in extract_values(result if unsourced else f"{expression} {result}"):
            if unsourced:
                self.unsourced_results[value] = unsourced
            else:
                bisect.insort(self.values, value)

    def _trace_numbers(self, numbers: list[str]) -> list[str]:
        unsourced: list[str] = []
        for number in dict.fromkeys(numbers):
            if not _is_rounded_from(number, self.values):
                results = (result for result in self.unsourced_results if _is_rounded_from(number, [result]))
                unsourced += next((self.unsourced_results[result] for result in results), [number])
        return list(dict.fromkeys(unsourced))


@functools.lru_cache(maxsize=1024)  # a chat checks the same messages in every turn
def extract_values(text: str, counts_lines: bool = False) -> frozenset[Decimal]:
    """Return every value that a reader could take from `text`."""
    values = set(map(_parse_number, re.findall(NUMBER, text.replace("−", "-"))))
    # "3,400" is one number in a sentence, two in a CSV row, and 3.4 in much of Europe.
    for before, after in re.findall(r"(?<![\d.])(?=(\d{1,40}),(\d{1,40}(?:\.\d{1,40})?))", text):
        values.update(map(Decimal, (before, after, f"{before}.{after.partition('.')[0]}")))
    for percent in map(_parse_number, re.findall(rf"({DIGITS}) ?%", text)):
        values |= {percent / 100, 1 + percent / 100, 1 - percent / 100, 100 + percent, 100 - percent}
    values.update(map(_parse_number, re.findall(r"-(\d[\d,]{0,40}\.\d\d)\b", text)))  # a debit is an amount paid
    values.update(Decimal(fraction) * 100 for fraction in re.findall(r"\b0\.\d{1,40}", text))
    values.update(Decimal((int(hour) + 12) % 24 or 12) for hour in re.findall(r"\b(\d\d?)(?=:\d\d| ?[ap]m\b)", text))
    if counts_lines:  # with or without a header
        line_count = len(text.strip().splitlines())
        values |= {Decimal(line_count), Decimal(line_count - 1)}
    return frozenset(values)


def _parse_number(number: str) -> Decimal:
    return Decimal(number.replace(",", ""))


def _is_rounded_from(number: str, sorted_values: list[Decimal]) -> bool:
    """Truncation counts too: 2.56 for 2.567 is imprecise, but not invented."""
    value, step = _parse_number(number), Decimal(10) ** -len(number.partition(".")[2])
    index = bisect.bisect_left(sorted_values, value)
    return any(-step / 2 <= neighbor - value < step for neighbor in sorted_values[max(0, index - 1) : index + 1])

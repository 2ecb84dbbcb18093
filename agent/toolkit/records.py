"""Find what belongs to a line in any text format: its record, its headings and its table header."""

import re
import statistics

MAX_RECORD_LENGTH = 600  # characters
MAX_LOOKBACK = 300  # lines
HEADING = r"(#{1,6}) \S|\[[^]]+\]\s*$"  # Markdown or INI


def find_record(lines: list[str], index: int) -> range:
    """Return the paragraph or the largest indented block around `index` that is short enough, or else its neighbors."""
    candidates = [_extend_block(lines, parent) for parent in [index, *_find_parents(lines, index)]]
    start, end = index, index + 1
    while start > max(0, index - MAX_LOOKBACK) and lines[start - 1].strip():
        start -= 1
    while end < min(len(lines), index + MAX_LOOKBACK) and lines[end].strip():
        end += 1
    candidates.append(range(start, end))
    short = [record for record in candidates if sum(len(lines[i].strip()) for i in record) <= MAX_RECORD_LENGTH]
    record = max(short, key=len, default=range(0))
    if len(record) > 1 or (end - start == 1 and not re.match(HEADING, lines[index])):
        return record or range(index, index + 1)
    return range(max(0, index - 1), min(len(lines), index + 3))


def find_headings(lines: list[str], index: int) -> list[int]:
    """Return the less indented lines and the section headings that enclose `index`."""
    headings, level = _find_parents(lines, index), 7
    for earlier in range(index, max(-1, index - MAX_LOOKBACK), -1):
        if (match := re.match(HEADING, lines[earlier])) and len(match[1] or "") < level:
            headings.append(earlier)
            level = len(match[1] or "")
    return [heading for heading in headings if re.search(r"\w", lines[heading])]


def find_table_header(lines: list[str]) -> set[int]:
    """Return the first line with as many filled cells as a usual row, and any nearly as full. A title has fewer."""
    rows = [re.split(r"[,;\t|]", re.sub(r'"[^"]+"', "x", line)) for line in lines[:30]]
    counts = [sum(bool(cell.strip()) for cell in row) for row in rows]
    usual_count = statistics.median_low(counts)
    last = next(index for index, count in enumerate(counts) if count >= usual_count)
    return {index for index in range(last + 1) if counts[index] >= 0.6 * usual_count}


def _measure_indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _find_parents(lines: list[str], index: int) -> list[int]:
    parents, indent = [], _measure_indent(lines[index])
    for earlier in range(index - 1, max(-1, index - MAX_LOOKBACK), -1):
        if lines[earlier].strip() and _measure_indent(lines[earlier]) < indent:
            parents.append(earlier)
            indent = _measure_indent(lines[earlier])
    return parents


def _extend_block(lines: list[str], start: int) -> range:
    end, indent = start + 1, _measure_indent(lines[start])
    for later in range(start + 1, min(len(lines), start + MAX_LOOKBACK)):
        if lines[later].strip():
            if _measure_indent(lines[later]) <= indent:
                break
            end = later + 1
    return range(start, end)

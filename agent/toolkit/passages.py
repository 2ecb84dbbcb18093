"""Select the passages of a long text that best match `find` and the user's request."""

import itertools
import re
from collections.abc import Iterator
from typing import NamedTuple

from ..util.text import normalize_text
from .ranking import MIN_RELATIVE_SCORE, Ranker, extract_terms
from .records import find_headings, find_record, find_table_header
from .scanning import Scan, scan_text

MAX_LENGTH = 1500  # characters; a small model on a CPU reads about 100 a second
MAX_CANDIDATES = 60
NOVELTY_WEIGHT = 0.4
# A long line is split into segments, each ending at a sentence, a JSON object or a word if it can.
SEGMENT = r".{1,300}$|.{80,300}(?:[.!?] |\},)|.{80,300}[ ,>]|.{1,300}|^$"


class Passages(NamedTuple):
    """The selected text, and how it relates to the whole."""

    text: str
    scan: Scan
    line_numbers: list[int]  # of the lines in `text`
    matching_line_numbers: list[int]
    match_count: int  # in `text`


def select_passages(texts: Iterator[str], find: str, request: str, is_table: bool = False) -> Passages:
    """Return the best passages in their original order, with "…" for each gap."""
    scan = scan_text(texts, find, extract_terms(f"{find} {request}"))
    line_numbers, segments = _split_segments(scan)
    normalized = [normalize_text(segment) for segment in segments]
    selected = find_table_header(segments) if is_table else set()
    if not scan.match_count:  # the ends show what the text is, and answer "the last line"
        selected |= {0, len(segments) - 1}
    for passage in _rank_passages(segments, Ranker(normalized, find, request), is_table):
        if not selected or sum(len(segments[index].strip()) + 1 for index in selected | passage) <= MAX_LENGTH:
            selected |= passage

    text, previous = "", -1
    for index in sorted(selected):
        is_same_line = line_numbers[index] == line_numbers[previous]
        is_adjacent = index == previous + 1 and line_numbers[index] <= line_numbers[previous] + 1
        text += ("" if is_same_line else "\n") if is_adjacent else "\n…\n"
        text, previous = text + segments[index], index
    phrase = normalize_text(find)
    shown = sorted({line_numbers[index] for index in selected})
    matching = sorted({line_numbers[index] for index in selected if phrase in normalized[index]})
    return Passages(text.removeprefix("\n"), scan, shown, matching, normalize_text(text).count(phrase))


def _split_segments(scan: Scan) -> tuple[list[int], list[str]]:
    line_numbers, segments = [], []
    for _, group in itertools.groupby(enumerate(scan.blocks), lambda pair: pair[1].position - pair[0]):
        blocks = [block for _, block in group]  # consecutive, so a line may continue from one to the next
        lines = "".join(block.text for block in blocks).removesuffix("\n").split("\n")
        for number, line in enumerate(lines, blocks[0].first_line):
            parts = re.findall(SEGMENT, line)
            segments += parts
            line_numbers += [number] * len(parts)
    return line_numbers, segments


def _rank_passages(segments: list[str], ranker: Ranker, is_table: bool) -> list[set[int]]:
    """Return sets of segment indexes, best first: each matching line with its headings, and then with its record."""
    scores = [
        ranker.score_relevance(text) + NOVELTY_WEIGHT * novelty
        for text, novelty in zip(ranker.texts, ranker.novelty_scores, strict=True)
    ]
    # Among equal scores, the first and the last matter most.
    indexes = sorted(range(len(segments)), key=lambda index: (-scores[index], -abs(2 * index - len(segments))))
    ranked = []
    for index in indexes[:MAX_CANDIDATES]:
        line = {index} if is_table else {index, *find_headings(segments, index)}
        record = line if is_table else line | set(find_record(segments, index))
        # Terms on other lines of the record count half.
        score = scores[index] + ranker.score_relevance("\n".join(ranker.texts[i] for i in record))
        ranked.append((score, line, record))
    ranked.sort(key=lambda entry: -entry[0])
    best = [entry for entry in ranked if entry[0] > MIN_RELATIVE_SCORE * ranked[0][0]]
    return [record for *_, record in best[:3]] + [line for _, line, _ in best] + [record for *_, record in best[3:]]

"""Read a text of any size in constant memory: count its matches, and keep the blocks that are worth ranking."""

from collections import Counter, deque
from collections.abc import Iterator
from typing import NamedTuple, TextIO

from ..util.text import normalize_text

BLOCK_SIZE = 1 << 15  # characters
MAX_FIND_LENGTH = 200
MAX_BLOCKS = 32  # a text of up to 1 MB is ranked completely
BLOCKS_PER_END = 4  # for each term, so many of its first blocks are kept, and of its last


class Block(NamedTuple):
    """Consecutive lines, or a part of a very long line."""

    position: int
    first_line: int
    text: str


class Scan(NamedTuple):
    """The result of one pass over a text."""

    blocks: list[Block]
    line_count: int
    matching_line_count: int
    match_count: int


def read_blocks(file: TextIO) -> Iterator[str]:
    """Yield the text of `file` in blocks that end at a line break, unless the line is longer than a block."""
    while text := file.read(BLOCK_SIZE) + file.readline(BLOCK_SIZE):
        yield text


def scan_text(texts: Iterator[str], find: str, terms: list[str]) -> Scan:
    """Count the matches of `find`, and select the blocks with the rarest of `terms`."""
    phrase = normalize_text(find)
    first_blocks: dict[str, list[Block]] = {term: [] for term in (phrase, *terms, "")}
    last_blocks = {term: deque[Block](maxlen=BLOCKS_PER_END) for term in first_blocks}
    block_counts: Counter[str] = Counter()
    line_number, last_matching_line, matching_line_count, match_count = 1, 0, 0, 0
    carry = text = ""  # carry: the end of the previous block, if a line continues
    for position, text in enumerate(texts):
        block, normalized = Block(position, line_number, text), carry + normalize_text(text)
        for term in filter(normalized.__contains__, first_blocks):
            block_counts[term] += 1
            limit = BLOCKS_PER_END if term else MAX_BLOCKS - BLOCKS_PER_END
            (first_blocks if len(first_blocks[term]) < limit else last_blocks)[term].append(block)
        if phrase in normalized:
            numbers = [number for number, line in enumerate(normalized.split("\n"), line_number) if phrase in line]
            matching_line_count += len(numbers) - (last_matching_line in numbers[:1])
            last_matching_line = numbers[-1] if numbers else 0
            match_count += normalized.count(phrase)
        line_number += text.count("\n")
        carry = normalized[max(0, len(normalized) - len(phrase) + 1) :].rpartition("\n")[2]

    candidates = [*first_blocks[""][:1], *list(last_blocks[""])[-1:]]
    for term in sorted(first_blocks, key=lambda term: (term != phrase, block_counts[term])):
        candidates += [*first_blocks[term], *last_blocks[term]]
    blocks = sorted(list(dict.fromkeys(candidates))[:MAX_BLOCKS])
    return Scan(blocks, line_number - text.endswith("\n"), matching_line_count, match_count)

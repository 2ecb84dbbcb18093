"""Read a file or a directory under the current directory: whole, a part at a time, or its best passages."""

import contextlib
import itertools
from collections.abc import Iterator
from pathlib import Path

from ..functions.call_context import get_request_text, report_coverage
from ..util.decoding import ENCODING_WARNING, detect_encoding, replace_invalid_bytes
from ..util.text import pluralize, truncate_line
from . import ToolError
from .parts import PART_SIZE, Part, read_part, validate_part
from .passages import Passages, select_passages
from .paths import list_directory, reject_private_keys, resolve_allowed_path
from .scanning import MAX_FIND_LENGTH, read_blocks

MAX_DIRECTORY_FILES = 200  # the files of a larger directory are only listed


def read_path(name: str, part: int, find: str) -> str:
    """Return the result of `read_file`, and report how much of the source it covers."""
    find = " ".join(find.splitlines()).strip()
    if len(find) > MAX_FIND_LENGTH:
        raise ToolError(f"find is over {MAX_FIND_LENGTH} characters. Look for a few words.")
    try:
        path = resolve_allowed_path(name)
        if not path.exists():
            listing = _read_listing(next(filter(Path.is_dir, path.parents)), 1)
            raise ToolError(f"{name} does not exist. {truncate_line(listing.text, 600)}")
        if path.is_dir():
            return _read_directory(path, name, part, find)
        return _search_file(path, name, find) if find else _format_part(read_part(path, name, part), name, part)
    except (OSError, ValueError) as error:
        raise ToolError(f"cannot read {truncate_line(name, 80)}: {getattr(error, 'strerror', error)}.") from None


def _format_part(content: Part, name: str, part: int) -> str:
    report_coverage(name, 1 / content.part_count)
    lines = [content.text if content.text.strip() or content.part_count > 1 else "(The file is empty.)"]
    if content.has_invalid_bytes:
        lines.append(f"[This {ENCODING_WARNING}.]")
    if content.part_count > 1:
        ending = f"For the next, call read_file with part={part + 1}." if part < content.part_count else "It ends here."
        lines.append(f"[This is only part {part} of {content.part_count}. {ending}]")
    return "\n".join(lines)


def _search_file(path: Path, name: str, find: str) -> str:
    first_part = read_part(path, name, 1)
    has_invalid_bytes = False

    def read_text() -> Iterator[str]:
        nonlocal has_invalid_bytes
        with path.open("rb") as raw:
            encoding = detect_encoding(raw.read(2))
        with path.open(encoding=encoding, errors="replace" if encoding == "utf-16" else "surrogateescape") as file:
            for block in read_blocks(file):
                reject_private_keys(block, name)
                text = replace_invalid_bytes(block)
                has_invalid_bytes |= text != block
                yield text

    if not first_part.text.strip() and first_part.part_count == 1:
        return _format_part(first_part, name, 1)
    is_table = path.suffix.lower() in (".csv", ".tsv")
    passages = select_passages(read_text(), find, get_request_text().replace(name, " "), is_table)
    matches = _describe_matches(passages, find)
    if first_part.part_count == 1:
        return _format_part(first_part, name, 1) + (f"\n[{matches}.]" if passages.scan.matching_line_count > 1 else "")
    _report_passages(passages, name)
    extent = f"Only {_format_ranges(passages.line_numbers)} of {passages.scan.line_count:,} shown"
    warning = f" This {ENCODING_WARNING}." if has_invalid_bytes else ""
    return f"{passages.text}\n[{matches}. {extent}.{warning}]"


def _describe_matches(passages: Passages, find: str) -> str:
    scan = passages.scan
    description = f"{pluralize(scan.matching_line_count, 'line')} matched {find!r}"
    if scan.match_count != scan.matching_line_count:
        description += f", {scan.match_count:,} times in all"
    return description


def _report_passages(passages: Passages, name: str) -> None:
    """A search is complete if it shows every match. With no match, it covers only the lines that it shows."""
    scan = passages.scan
    shown_fraction = len(passages.line_numbers) / (scan.line_count + 1)
    report_coverage(name, passages.match_count / scan.match_count if passages.match_count else shown_fraction)


def _format_ranges(numbers: list[int]) -> str:
    groups = itertools.groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])
    runs = [[number for _, number in group] for _, group in groups]
    if len(runs) > 4:
        return pluralize(len(numbers), "line")
    return "lines " + ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)


def _read_directory(directory: Path, name: str, part: int, find: str) -> str:
    """Return the listing, with the text of the short files if it all fits, or else with their best passages."""
    listing = _read_listing(directory, part)
    result = _format_part(listing, name, part)
    names = [entry for entry in list_directory(directory) if not entry.endswith("/")]
    sections = []
    for file_name in names if len(names) <= MAX_DIRECTORY_FILES else []:
        with contextlib.suppress(ToolError, OSError):
            content = read_part(resolve_allowed_path(str(directory / file_name)), file_name, 1)
            if content.part_count == 1 and not content.has_invalid_bytes:
                sections.append(f"\n[{file_name}]\n{content.text.strip()}\n")
    if len(result) + sum(map(len, sections)) <= PART_SIZE:
        return "".join([result, "\n", *sections]).rstrip()
    if not find or len(result) > PART_SIZE // 2:
        return result
    passages = select_passages(iter(sections), find, get_request_text())
    _report_passages(passages, name)
    footer = f"{_describe_matches(passages, find)} in its {pluralize(len(sections), 'short file')}"
    return f"{result}\n{passages.text}\n[{footer}. Only the best passages are shown.]"


def _read_listing(directory: Path, part: int) -> Part:
    pages: list[list[str]] = [[]]
    length = 0
    for name in list_directory(directory):
        length += len(name) + 2
        if length > PART_SIZE:
            pages.append([])
            length = len(name) + 2
        pages[-1].append(name)
    relative_path = directory.relative_to(Path.cwd().resolve()).as_posix()
    title = "The current directory" if relative_path == "." else f"The directory {relative_path}"
    validate_part(title, part, len(pages))
    return Part(f"{title} holds: {', '.join(pages[part - 1]) or 'nothing'}", len(pages))

"""Read one part of a text file, without reading the parts before it."""

import codecs
import os
from pathlib import Path
from typing import BinaryIO, NamedTuple

from ..util.decoding import ENCODINGS, UTF16_BOMS, count_invalid_bytes, decode
from . import ToolError
from .paths import reject_private_keys

PART_SIZE = 3500  # bytes of UTF-8; with BOUNDARY_WINDOW and the footer, a part fits in one result
BOUNDARY_WINDOW = 300  # how far the end of a part may move back to meet a line break


class Part(NamedTuple):
    """The text of one part."""

    text: str
    part_count: int
    has_invalid_bytes: bool = False


def read_part(path: Path, name: str, part: int) -> Part:
    """Return the given `part` of the file, counted from 1."""
    if not path.is_file():
        raise ToolError(f"{name} is a pipe or a device. Only text files can be read.")
    with path.open("rb") as file:
        head = file.read(16 * PART_SIZE)
        bom = head[:2] if head.startswith(UTF16_BOMS) else b""
        size, step = file.seek(0, os.SEEK_END), PART_SIZE * (len(bom) or 1)
        part_count = len(range(0, size, step)) or 1
        validate_part(name, part, part_count)
        start = _find_boundary(file, (part - 1) * step, bom) if part > 1 else len(bom)
        end = _find_boundary(file, part * step, bom) if part < part_count else size
        file.seek(start)
        data = bom + file.read(end - start)
        text = decode(data)
        if text is None or (not bom and b"\0" in head):
            raise ToolError(f"{name} is binary, or its text is not in {ENCODINGS}. Ask for a copy in UTF-8.")
        file.seek(max(0, start - 4 * PART_SIZE))  # a key may start in an earlier part
        reject_private_keys((head + file.read(6 * PART_SIZE)).replace(b"\0", b"").decode("latin-1"), name)
    return Part(text, part_count, count_invalid_bytes(data) > 0)


def validate_part(name: str, part: int, part_count: int) -> None:
    """Raise `ToolError` if `part` is out of range."""
    if not 1 <= part <= part_count:
        raise ToolError(f"{name} has no part {part}. Its parts are 1 to {part_count}.")


def _find_boundary(file: BinaryIO, offset: int, bom: bytes) -> int:
    """Return where to split at or before `offset`: after a nearby line break, and never inside a character."""
    file.seek(offset - BOUNDARY_WINDOW)
    window, width = file.read(BOUNDARY_WINDOW + 2), len(bom) or 1
    code_units = [
        int.from_bytes(window[index : index + width], "big" if bom == codecs.BOM_UTF16_BE else "little")
        for index in range(0, BOUNDARY_WINDOW + 1, width)
    ]
    continuation = range(0xDC00, 0xE000) if bom else range(0x80, 0xC0)
    boundaries = [index for index in range(1, len(code_units)) if code_units[index - 1] == ord("\n")]
    boundaries = boundaries or [index for index, unit in enumerate(code_units) if unit not in continuation] or [0]
    return offset - BOUNDARY_WINDOW + boundaries[-1] * width

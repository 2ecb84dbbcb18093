"""Decode bytes as UTF-16 if they have its byte order mark, or else as UTF-8 with invalid bytes read as Windows-1252."""

import codecs
import re

ENCODINGS = "UTF-8, UTF-16 or Windows-1252"
UTF16_BOMS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
ENCODING_WARNING = "was read as Windows-1252 where it is not UTF-8, so accented letters may be wrong"


def detect_encoding(data: bytes) -> str:
    """Return the codec that the byte order mark of `data` indicates, or UTF-8."""
    return "utf-16" if data.startswith(UTF16_BOMS) else "utf-8-sig"


def count_invalid_bytes(data: bytes) -> int:
    """Return how many bytes of `data` need the Windows-1252 fallback."""
    return 0 if data.startswith(UTF16_BOMS) else len(data) - len(data.decode(errors="ignore").encode())


def replace_invalid_bytes(text: str) -> str:
    """Decode the bytes that the surrogateescape error handler left in `text` as Windows-1252."""
    if text.isascii():
        return text
    return re.sub("[\udc80-\udcff]", lambda match: bytes([ord(match[0]) & 0xFF]).decode("cp1252", "replace"), text)


def decode(data: bytes) -> str | None:
    """Return the text in `data` with LF line endings, or None if it is binary or largely invalid."""
    if count_invalid_bytes(data) > max(12, len(data) // 3):
        return None
    errors = "replace" if data.startswith(UTF16_BOMS) else "surrogateescape"
    text = replace_invalid_bytes(data.decode(detect_encoding(data), errors))
    return None if "\0" in text else text.replace("\r\n", "\n").replace("\r", "\n")

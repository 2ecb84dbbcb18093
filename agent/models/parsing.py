"""Merge the JSON lines of a streamed response into the body that a non-streamed response would have."""

import json
from collections.abc import Generator, Iterable, Iterator
from typing import Any

from ..events import Event, Words

type Json = dict[str, Any]


def read_response(chunks: Iterable[bytes], emits_words: bool) -> Generator[Event, None, Any]:
    """Return the body as JSON, whether or not it was streamed, or else as text."""
    lines, pieces = [], []
    for line in _split_lines(chunks):
        lines.append(line)
        # Older builds of llama.cpp send "error: {...}" in place of "data: {...}".
        piece = parse_json('{"error":' + line[6:] + "}" if line.startswith("error:") else line.removeprefix("data:"))
        if not isinstance(piece, dict):
            continue
        pieces.append(piece)
        if emits_words and (words := _extract_delta(piece)):
            yield Words(words)
    text = "\n".join(lines)
    merged = parse_json(text)
    if merged is not None or not pieces:
        return text if merged is None else merged
    if errors := [piece for piece in pieces if piece.get("error") or piece.get("object") == "error"]:
        return errors[0]
    try:
        return _merge_openai(pieces) if any("choices" in piece for piece in pieces) else _merge_ollama(pieces)
    except LookupError, TypeError, AttributeError:
        return text


def extract_text(content: Any) -> str:
    """Return the text of a `content` field, which may be null or a list of parts."""
    if isinstance(content, list):
        return "".join(part["text"] for part in content if part.get("type") == "text")
    if not isinstance(content, str | None):
        raise TypeError
    return content or ""


def _split_lines(chunks: Iterable[bytes]) -> Iterator[str]:
    """Split before decoding, as a chunk may end inside a character."""
    buffer = bytearray()
    for chunk in chunks:
        *line_ends, rest = chunk.split(b"\n")
        for line_end in line_ends:
            yield (buffer + line_end).decode(errors="replace")
            buffer.clear()
        buffer += rest
    yield buffer.decode(errors="replace")


def parse_json(text: str) -> Any:
    """Return the JSON object or array in `text`, or None."""
    try:
        return json.loads(text) if text.lstrip().startswith(("{", "[")) else None
    except ValueError, RecursionError:
        return None


def _extract_delta(piece: Json) -> str:
    try:
        return extract_text((piece["choices"][0]["delta"] if "choices" in piece else piece["message"])["content"])
    except LookupError, TypeError, AttributeError:
        return ""


def _merge_ollama(pieces: list[Json]) -> Json:
    return pieces[-1] | {"message": _merge_fields([piece["message"] for piece in pieces])}


def _merge_openai(pieces: list[Json]) -> Json:
    choices = [choice for piece in pieces for choice in piece.get("choices") or []]
    message = _merge_fields([choice.get("delta") or choice.get("message") or {} for choice in choices])
    message["tool_calls"] = [_merge_call(parts) for parts in _group_by_call(message.get("tool_calls") or [])]
    # Without a finish reason the stream ended prematurely.
    finish_reason = next(
        (choice["finish_reason"] for choice in reversed(choices) if choice.get("finish_reason")), "error"
    )
    usage = next((piece["usage"] for piece in reversed(pieces) if piece.get("usage")), None)
    return {"choices": [{"message": message, "finish_reason": finish_reason}], "usage": usage}


def _merge_fields(parts: list[Json]) -> Json:
    """Concatenate strings and lists. For any other type, keep the last value."""
    values: dict[str, list[Any]] = {}
    for part in parts:
        for field, value in part.items():
            if value is not None:
                values.setdefault(field, []).append(extract_text(value) if field == "content" else value)
    merged: Json = {}
    for field, field_values in values.items():
        if field in ("role", "id", "type", "name"):  # some servers repeat these in every part
            merged[field] = max(field_values)
        elif isinstance(field_values[0], str):
            merged[field] = "".join(field_values)
        elif isinstance(field_values[0], list):
            merged[field] = [item for items in field_values for item in items]
        else:
            merged[field] = field_values[-1]
    return merged


def _group_by_call(parts: list[Json]) -> list[list[Json]]:
    """A new id starts a call. A part without one belongs to the call at its index, or else to the latest."""
    calls: list[list[Json]] = []
    calls_by_index: dict[int | None, list[Json]] = {}
    for part in parts:
        call = calls_by_index.get(part.get("index"))
        if not call or part.get("id") not in (None, "", call[0].get("id")):
            call = []
            calls.append(call)
        call.append(part)
        calls_by_index[part.get("index")] = calls_by_index[None] = call
    return calls


def _merge_call(parts: list[Json]) -> Json:
    return _merge_fields(parts) | {"function": _merge_fields([part.get("function") or {} for part in parts])}

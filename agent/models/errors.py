"""The errors of a model server, classified by how the program can recover."""

import contextlib
import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from requests.adapters import Retry


class ErrorAdvice(NamedTuple):
    """What to tell the user when each of these settings is at fault."""

    url: str
    key: str
    model: str
    context: str


class ModelError(Exception):
    """The model server failed. The message names the cause and the fix."""


class TransientError(ModelError):
    """The same request may succeed after `delay` seconds."""

    def __init__(self, message: str, delay: float | None = None) -> None:
        super().__init__(message)
        self.delay = delay


class InvalidReplyError(ModelError):
    """The reply is unusable. At temperature 0, only a changed prompt can help."""

    retry_prompt = "Reply with your answer, or with a valid tool call."
    advice = "Try another --model or --protocol."


class TruncatedReplyError(InvalidReplyError):
    """The reply reached the output limit."""

    retry_prompt = "Keep your reply short."
    advice = "Ask for less at a time."

    def __init__(self) -> None:
        super().__init__("the model's reply was truncated at its length limit")


class ContextOverflowError(ModelError):
    """The history does not fit in the model's context."""


class RequestRejectedError(ModelError):
    """The server rejects part of the request. `body` is its whole response."""

    def __init__(self, message: str, body: str) -> None:
        super().__init__(message)
        self.body = body


class ToolsUnsupportedError(ModelError):
    """The server accepts no `tools` field."""


class SchemaUnsupportedError(ModelError):
    """The server cannot enforce a JSON schema."""


def extract_error_message(body: Any) -> str:
    """Return the human-readable part of an error response, in any server's format."""
    if isinstance(body, list) and body:
        return extract_error_message(body[0])
    if not isinstance(body, dict):
        return str(body)
    inner = next((body[key] for key in ("error", "message", "detail") if body.get(key)), str(body))
    upstream = body["metadata"].get("raw") if isinstance(body.get("metadata"), dict) else None
    return extract_error_message(inner) + (f" ({upstream})" if upstream else "")


def classify_error(status: int, body: str, message: str, headers: Mapping[str, str], advice: ErrorAdvice) -> ModelError:
    """Return the exception for an error response. `message` is the part of `body` that the user should see."""

    def has_match(pattern: str) -> bool:
        return re.search(pattern, body, re.IGNORECASE) is not None

    if has_match(r"tool_use_failed|json_validate_failed|pars\w+ tool.call|XML syntax error"):
        return InvalidReplyError("the model wrote a tool call that the server could not parse")
    if status == 402 or has_match("insufficient_quota"):
        return ModelError(f"{message} The quota is exhausted: check the account's billing.")
    if status in (401, 403) or has_match(r"(invalid|incorrect|valid).api.key|api.key.(not.valid|invalid)"):
        return ModelError(f"{message} {advice.key}")
    if has_match(r"support thinking"):
        return ModelError(f"{message} Use --think off, or another --model.")
    if has_match(r"(more system|out of) memory"):
        return ModelError(f"{message} Use a smaller --model or --context, or close other programs.")
    if has_match("unexpected endpoint"):
        return ModelError(f"{message} {advice.url}")
    if status in (400, 422) and has_match("reasoning_effort"):
        return RequestRejectedError(f"{message} {advice.model}", body)
    if status == 413:
        return ContextOverflowError(message)
    if status != 429 and has_match(r"context.(length|size|window)|prompt is too long|input token count"):
        return ContextOverflowError(message)
    if status != 429 and has_match(r"response_format|json.schema|grammar|structured output"):
        return SchemaUnsupportedError(f"{message} Try --protocol native.")
    if has_match(
        r"support\w* (tool|function)|tool.choice|--jinja|tools?\W.{0,30}not (support|allow|enable)|argument.*: tools"
    ):
        return ToolsUnsupportedError(f"{message} Use --protocol guided.")
    if has_match(
        r"model.{0,100}(not.found|not exist|decommissioned|retired|deprecated)|(invalid|not a valid|unknown) model"
    ):
        return ModelError(f"{message} {advice.model}")
    if status in (200, 408, 409, 429) or status >= 500:
        return TransientError(message, _parse_retry_delay(headers, body))
    fix = advice.url if status in (404, 405) else "Check the model and its settings."
    return RequestRejectedError(f"{message} {fix}", body)


def _parse_retry_delay(headers: Mapping[str, str], body: str) -> float | None:
    with contextlib.suppress(Exception):  # a missing or malformed header only means the default backoff
        if "retry-after-ms" in headers:
            return max(0, float(headers["retry-after-ms"]) / 1000)
        return Retry().parse_retry_after(headers["retry-after"])
    if delay := re.search(r"(?i)(?:try again in|retry ?(?:in|after|delay))\W+((?:\d+(?:\.\d+)? ?[hms]+)+)", body):
        units = {"h": 3600, "m": 60, "s": 1, "ms": 0.001}
        return sum(float(size) * units[unit] for size, unit in re.findall(r"([\d.]+) ?(ms|[hms])", delay[1].lower()))
    return None

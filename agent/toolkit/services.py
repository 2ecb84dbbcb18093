"""HTTP requests to the public web services, with error messages for the model."""

import json
from typing import Any

import requests

from ..util.http_client import ResponseTooLargeError, StreamingRequest
from ..util.text import truncate_line
from . import ToolError

TIMEOUT = 15  # seconds
MAX_MEGABYTES = 2  # real replies are under a tenth of one


def fetch_text(service: str, method: str, url: str, **options: Any) -> tuple[int, str]:
    """Return the status and the text of the response."""
    try:
        with StreamingRequest(method, url, TIMEOUT, MAX_MEGABYTES, **options) as request:
            return request.response.status_code, b"".join(request.iter_chunks()).decode("utf-8-sig", "replace")
    except ResponseTooLargeError:
        raise ToolError(f"{service} sent over {MAX_MEGABYTES} MB. Tell the user to check its address.") from None
    except requests.RequestException:
        raise ToolError(f"{service} could not be reached. Tell the user to try again later.") from None


def fetch_json(service: str, url: str, **query: Any) -> dict[str, Any]:
    """GET a JSON object, or raise `ToolError`."""
    status, text = fetch_text(service, "GET", url, params=query)
    try:
        body = json.loads(text)
    except ValueError, RecursionError:
        body = None
    if not isinstance(body, dict):
        reason = f"HTTP {status}, and no data"
    elif isinstance(body.get("error"), dict):
        reason = body["error"].get("info", "no reason given")
    elif body.get("error") or status >= 400:
        reason = body.get("reason", f"HTTP {status}")
    else:
        return body
    raise ToolError(f"{service} is unavailable ({truncate_line(str(reason), 200)}). Tell the user to try again later.")

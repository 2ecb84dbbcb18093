"""What all model clients share: one JSON request, and an error message for each way that it fails."""

import contextlib
import json
import re
import time
from abc import ABC, abstractmethod
from collections.abc import Generator, Iterator
from typing import Any, NamedTuple

import requests

from ..events import Event, Request, Response
from ..schema import Tool
from ..util.http_client import ResponseTooLargeError, StreamingRequest
from ..util.text import redact_text, truncate_line
from . import Query, ReplyStream
from .errors import ErrorAdvice as ErrorAdvice
from .errors import ModelError, TransientError, classify_error, extract_error_message
from .parsing import Json as Json
from .parsing import read_response

MAX_RESPONSE_MEGABYTES = 16  # over 50,000 tokens, even as a stream


class ClientOptions(NamedTuple):
    """The settings that apply to every request."""

    api_key: str = ""
    api_key_source: str = ""  # for error messages
    secrets: tuple[str, ...] = ()  # redacted from error messages
    temperature: float | None = None
    think: str = ""  # "on", "off", or "" for the default
    timeout: float = 300
    emits_http_events: bool = False


class ModelClient(ABC):
    """A model behind a URL."""

    context: int | None = None  # in tokens, if known

    def __init__(self, url: str, model: str, options: ClientOptions | None = None) -> None:
        self.url, _, self.url_query = url.partition("?")
        self.model = model
        self.options = options or ClientOptions()
        self.display_url = re.sub(r"//[^/]*@", "//", self.url)  # without the password
        self.name = self.display_url.split("/")[2]

    @abstractmethod
    def reply(self, query: Query) -> ReplyStream:
        """Return the next assistant message."""

    @abstractmethod
    def get_error_advice(self) -> ErrorAdvice:
        """Return the fix for each kind of error."""

    def render_prompt(self, body: Json) -> str | None:
        """Return the text that the model reads after templating, if the server can show it."""
        return None

    def post(self, path: str, body: Json, query: Query) -> Generator[Event, None, Any]:
        """POST `body` as JSON, and return the parsed response. Raise `ModelError` if it is an error."""
        if self.options.emits_http_events:
            yield Request(body, 0, self.render_prompt(body))
        # A reply that a schema constrains is JSON for the program, not text for the user.
        response, payload = yield from self._send_request(path, body, emits_words=query.stream and not query.schema)
        if self.options.emits_http_events:
            yield Response(response.status_code, payload)
        self._raise_for_error(response, payload)
        return payload

    def fetch_metadata(self, path: str, body: Json | None = None) -> Json:
        """Return the JSON of an optional endpoint, or {}. The chat request reports any real problem."""
        events = self._send_request(path, body, emits_words=False)
        try:
            while True:
                next(events)
        except StopIteration as end:
            response, payload = end.value
        return payload if response.ok and isinstance(payload, dict) else {}

    @contextlib.contextmanager
    def expect_chat_reply(self) -> Iterator[None]:
        """Turn a missing or mistyped field of the response into a `ModelError`."""
        try:
            yield
        except LookupError, TypeError, AttributeError:
            raise ModelError(f"{self.display_url} did not send a chat reply. {self.get_error_advice().url}") from None

    def quote_text(self, text: str) -> str:
        """Return a server's `text` as one short line without secrets."""
        return truncate_line(redact_text(text, self.options.secrets), 200)

    def _send_request(
        self, path: str, body: Json | None, emits_words: bool
    ) -> Generator[Event, None, tuple[requests.Response, Any]]:
        url, timeout, advice = self.display_url, self.options.timeout, self.get_error_advice().url
        method, deadline = "POST" if body else "GET", time.monotonic() + timeout
        options = {
            # A lone surrogate, from undecodable input or a model's escape, would make servers reject the history.
            "data": json.dumps(body, ensure_ascii=False).encode(errors="replace") if body else None,
            "params": self.url_query,
            "headers": {"Content-Type": "application/json"},
            "auth": self._add_api_key if self.options.api_key else None,  # .netrc would override a plain header
        }
        try:
            while True:
                with StreamingRequest(method, self.url + path, timeout, MAX_RESPONSE_MEGABYTES, **options) as request:
                    payload = yield from read_response(request.iter_chunks(), emits_words)
                if request.response.status_code != 503 or "loading" not in str(payload).lower():
                    return request.response, payload
                if time.monotonic() > deadline:
                    raise requests.ReadTimeout
                time.sleep(0.5)  # llama-server answers 503 until it has loaded its model
        except ResponseTooLargeError:
            raise ModelError(f"{url} sent over {MAX_RESPONSE_MEGABYTES} MB, too much for a reply. {advice}") from None
        except requests.ReadTimeout:
            raise ModelError(f"{url} sent no complete reply in {timeout:g} s. Raise --timeout.") from None
        except requests.exceptions.SSLError:
            raise ModelError(f"No secure connection to {url}. Check https:// and its certificate.") from None
        except requests.RequestException as error:
            if re.search("Connection (aborted|broken)|IncompleteRead|ended prematurely", str(error)):
                raise TransientError(f"{self.name} closed the connection before its reply was complete.") from None
            raise ModelError(f"Cannot reach {url}. {advice}") from None

    def _add_api_key(self, request: requests.PreparedRequest) -> requests.PreparedRequest:
        request.headers["Authorization"] = f"Bearer {self.options.api_key}"
        return request

    def _raise_for_error(self, response: requests.Response, payload: Any) -> None:
        status, advice = response.status_code, self.get_error_advice()
        if self.options.api_key:
            advice = advice._replace(key=f"The key that was sent is {self.options.api_key_source}. Check or unset it.")
        if response.ok and isinstance(payload, str):
            if re.match(r"\s*($|[{:]|data:)", payload):
                raise TransientError(f"{self.name} sent a truncated reply: …{self.quote_text(payload)}")
            raise ModelError(f"{self.display_url} sent a web page or text, not JSON. {advice.url}")
        first = payload[0] if isinstance(payload, list) and payload else payload
        error = isinstance(first, dict) and (first.get("error") or first.get("object") == "error")
        if response.ok and not error:
            return
        if response.ok and isinstance(error, dict) and str(error.get("code")).isdecimal():
            status = int(error["code"])
        is_html = str(payload).lstrip().startswith("<")
        detail = "an HTML page" if is_html else self.quote_text(extract_error_message(payload))
        message = f"{self.name} answered {status}: {detail.rstrip('.') or response.reason}."
        raise classify_error(status, str(payload)[:5000], message, response.headers, advice)


def encode_tool(tool: Tool) -> Json:
    """Return the description of `tool` that the model reads. Both APIs use this format."""
    function = {"name": tool.name, "description": tool.description, "parameters": tool.parameters}
    return {"type": "function", "function": function}

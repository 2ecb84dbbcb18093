"""One HTTP request with a deadline and a size limit, for model servers and tools alike."""

import ipaddress
import queue
import threading
import time
from collections.abc import Iterator
from typing import Any
from urllib.parse import urlsplit

import requests

USER_AGENT = "agent/0.2 (a small open-source command-line AI agent)"


class ResponseTooLargeError(requests.RequestException):
    """The response exceeded its size limit."""


def is_loopback(url: str) -> bool:
    """Return whether `url` names this machine."""
    host = urlsplit(url).hostname or ""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


class StreamingRequest:
    """A context manager. A thread reads the response, so that `timeout` holds however slowly it arrives."""

    def __init__(self, method: str, url: str, timeout: float, max_megabytes: int, **options: Any) -> None:
        self.deadline, self.max_bytes = time.monotonic() + timeout, max_megabytes * 1_000_000
        self.items: queue.SimpleQueue[Any] = queue.SimpleQueue()  # the response, its chunks, and then b""
        self.is_closed = False
        # Requests reads a redirect's body with no limit, unless it is closed first.
        options |= {
            "timeout": (10, timeout + 1),
            "hooks": {"response": lambda r, **_: r.close() if r.is_redirect else None},
        }
        threading.Thread(target=self._receive, args=(method, url), kwargs=options, daemon=True).start()

    def __enter__(self) -> StreamingRequest:
        try:
            self.response: requests.Response = self._get_next_item()
        except BaseException:
            self.is_closed = True
            raise
        return self

    def __exit__(self, *error: object) -> None:
        self.is_closed = True

    def iter_chunks(self) -> Iterator[bytes]:
        """Yield the response body as it arrives."""
        return iter(self._get_next_item, b"")

    def _get_next_item(self) -> Any:
        while time.monotonic() < self.deadline:
            try:
                item = self.items.get(timeout=0.05)  # short waits keep Ctrl-C working on Windows
            except queue.Empty:
                continue
            if isinstance(item, Exception):
                raise item
            return item
        raise requests.ReadTimeout

    def _receive(self, method: str, url: str, **options: Any) -> None:
        try:
            with requests.Session() as session:
                session.trust_env = not is_loopback(url)  # local traffic never goes through a proxy
                session.headers["User-Agent"] = USER_AGENT
                with session.request(method, url, stream=True, **options) as response:
                    self.items.put(response)
                    self._read_body(response)
            self.items.put(b"")
        except requests.RequestException as error:
            self.items.put(error)
        except Exception as error:
            self.items.put(requests.ConnectionError(error))

    def _read_body(self, response: requests.Response) -> None:
        read = getattr(response.raw, "read1", response.raw.read)  # read1, in urllib3 2, returns what has arrived
        size = 0
        while not self.is_closed and (chunk := read(1 << 16, decode_content=True)):
            size += len(chunk)
            if size > self.max_bytes:
                raise ResponseTooLargeError
            self.items.put(chunk)

"""A real HTTP server on loopback, whose replies come from a function."""

import contextlib
import json
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


@dataclass
class RecordedRequest:
    """A request that the server received."""

    method: str
    path: str
    query: dict
    headers: dict
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)

    @property
    def form(self):
        return dict(parse_qsl(self.body.decode(), keep_blank_values=True))


@dataclass
class HttpResponse:
    """A response. The body is bytes, text, JSON data, or an iterator of byte chunks."""

    body: object
    status: int = 200
    headers: dict = field(default_factory=dict)


@contextlib.contextmanager
def serve_http(respond):
    """Yield the URL of a server that answers each request with `respond(request)`."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            url = urlsplit(self.path)
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            reply = respond(
                RecordedRequest(self.command, url.path, dict(parse_qsl(url.query)), dict(self.headers), body)
            )
            reply = reply if isinstance(reply, HttpResponse) else HttpResponse(reply)
            content, headers = reply.body, {}
            if isinstance(content, dict | list):
                content, headers = json.dumps(content), {"Content-Type": "application/json"}
            if isinstance(content, str):
                content = content.encode()
            if isinstance(content, bytes):
                content, headers = [content], headers | {"Content-Length": len(content)}
            with contextlib.suppress(ConnectionError):
                self.send_response(reply.status)
                for name, value in (headers | reply.headers).items():
                    self.send_header(name, str(value))
                self.end_headers()
                for chunk in content:
                    self.wfile.write(chunk)

        do_POST = do_HEAD = do_GET

        def log_message(self, *args):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.005], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def build_service_urls(url):
    """Return the settings that point all four web services at one mock server."""
    return {f"AGENT_{name.upper()}_URL": f"{url}/{name}" for name in ("geocoding", "forecast", "search", "wikipedia")}

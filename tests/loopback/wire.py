"""HTTP: requests, replies, routes, injected faults and the listening socket."""

import json
import re
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote, urlsplit


@dataclass
class Reply:
    status: int  # 0 closes the connection without an answer
    body: object = None  # bytes, or anything that is sent as JSON
    headers: dict = field(default_factory=dict)
    delay: float = 0


class Refusal(Exception):
    def __init__(self, status, message, headers=None, key="message"):
        self.reply = Reply(status, {key: message}, headers or {})


@dataclass
class Call:
    method: str
    path: str
    query: dict
    headers: Message
    body: bytes
    route: "Route | None" = None
    reply: Reply | None = None
    token: object = None

    @property
    def json(self):
        return json.loads(self.body)

    @property
    def name(self):
        return self.route.handler.__name__ if self.route else f"{self.method} {self.path}"


@dataclass
class Route:
    service: str  # rest, results, blob or git
    method: str
    template: str  # for REST, the path in GitHub's OpenAPI description
    handler: Callable

    def match(self, call):
        pattern = re.sub(r"\{(\w+)\}", lambda m: f"(?P<{m[1]}>{'.+' if m[1] == 'path' else '[^/]+'})", self.template)
        found = re.fullmatch(pattern, call.path) if call.method == self.method else None
        return found and {key: unquote(value) for key, value in found.groupdict().items()}


@dataclass
class Fault:
    """Makes calls to one route fail. `call` is the name of the route's function."""

    call: str
    status: int = 502
    message: str = "Server Error"
    headers: dict = field(default_factory=dict)
    skip: int = 0  # calls that work first
    times: float = float("inf")
    applied: bool = False  # the request takes effect, and only its answer is lost
    delay: float = 0
    hits: int = 0
    page: bytes | None = None  # a body in place of GitHub's JSON, as a proxy sends one

    def strikes(self, call):
        if call.name != self.call or self.hits >= self.times:
            return False
        if self.skip:
            self.skip -= 1
            return False
        self.hits += 1
        return True

    def reply(self, call):
        if self.page is not None:
            return Reply(self.status, self.page, {"Content-Type": "text/html"})
        if call.route.service == "git":  # git shows only plain text
            return Reply(self.status, self.message.encode(), {"Content-Type": "text/plain"} | self.headers, self.delay)
        return Reply(self.status, {"message": self.message}, self.headers, self.delay)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(ConnectionError):  # a client that timed out or was killed
            super().handle()

    def _answer(self):
        url = urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        reply = self.server.answer(Call(self.command, url.path, dict(parse_qsl(url.query)), self.headers, body))
        time.sleep(reply.delay)
        if not reply.status:
            self.close_connection = True
            return
        raw = reply.body is None or isinstance(reply.body, bytes)
        data = reply.body or b"" if raw else json.dumps(reply.body).encode()
        self.send_response(reply.status)
        for key, value in (({} if raw else {"Content-Type": "application/json"}) | reply.headers).items():
            self.send_header(key, value)
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = _answer

    def log_message(self, *_):
        pass


def listen(answer):
    server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
    server.answer = answer
    threading.Thread(target=server.serve_forever, kwargs={"poll_interval": 0.02}, daemon=True).start()
    return server

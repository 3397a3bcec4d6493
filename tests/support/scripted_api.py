"""A model API on loopback that answers from a script, so that real hosts run offline."""

import json
import math
import threading
import uuid
from collections.abc import Callable
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

POLL_SECONDS = 0.02


def strings(value):
    """Yield every string inside a JSON value."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from strings(item)


def new_id(prefix):
    return f"{prefix}_{uuid.uuid4().hex[:12]}"


@dataclass
class Request:
    """One call that a host made to the model."""

    body: dict
    newest: str
    """The text of everything that the model has not answered yet."""
    tools: list[str]
    wants_json: bool
    """It asks for structured output, as a judge's call does."""

    @property
    def text(self):
        return "\n".join(strings(self.body))


@dataclass
class Rule:
    """When to answer, and with what. Every condition that is given must hold."""

    when: str = ""
    """Text in the request's newest input."""
    body_has: str = ""
    has_tool: str = ""
    wants_json: bool = False
    """Set by `structured`, so that a judge's call and an agent's never take each other's rule."""
    times: float = math.inf

    text: str = ""
    tools: list[dict] = field(default_factory=list)
    """Calls to make, each `{"name": ..., "input": ...}`."""
    structured: dict | Callable[[Request], dict] | None = None
    error: dict | None = None
    """`{"status": 429, "type": "rate_limit_error"}`, with perhaps `message` and `headers`."""
    hold: threading.Event | None = None
    """The answer waits until this is set."""
    input_tokens: int = 10
    """The usage to report. A large one makes the host compact."""

    def fits(self, request):
        return (
            self.times > 0
            and self.when in request.newest
            and self.body_has in request.text
            and (not self.has_tool or self.has_tool in request.tools)
            and self.wants_json == request.wants_json
        )

    def json_for(self, request):
        return self.structured(request) if callable(self.structured) else self.structured


class ScriptedApi(ThreadingHTTPServer):
    """The first rule that fits a request answers it. With none, the model says "ok".

    A subclass gives one provider's wire format. Headers are never kept.
    """

    path: str

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.rules = []
        self.requests = []
        self._lock = threading.Lock()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(POLL_SECONDS,), daemon=True).start()
        return self

    def __exit__(self, *_):
        for rule in self.rules:
            if rule.hold:
                rule.hold.set()
        self.shutdown()
        self.server_close()

    def on(self, when="", **fields):
        """Add a `Rule` after those that are there."""
        rule = Rule(when=when, **{"wants_json": "structured" in fields} | fields)
        self.rules.append(rule)
        return rule

    def take_rule(self, request):
        with self._lock:
            self.requests.append(request)
            rule = next((rule for rule in self.rules if rule.fits(request)), Rule())
            rule.times -= 1
            return rule

    def serves(self, path):
        return path == self.path

    def respond(self, rule, request, path):
        """Give an answer's media type and its text."""
        events = self.events(rule, request)
        stream = "".join(f"event: {e['type']}\ndata: {json.dumps(e)}\n\n" for e in events)
        return "text/event-stream", stream

    def read(self, body):
        """Make a `Request` of a request's JSON."""
        raise NotImplementedError

    def events(self, rule, request):
        """Yield the server-sent events that answer a request."""
        raise NotImplementedError


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def log_message(self, *_):
        pass

    def do_HEAD(self):
        self._send(200, "")

    def do_GET(self):
        # Codex tries a WebSocket first, and 426 makes it fall back at once.
        self._fail(426 if "Upgrade" in self.headers else 404, "not_found_error")

    def do_POST(self):
        raw = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if not self.server.serves(self.path.partition("?")[0]):
            self._fail(404, "not_found_error")
            return
        request = self.server.read(json.loads(raw))
        rule = self.server.take_rule(request)
        if rule.hold:
            rule.hold.wait()
        if rule.error:
            self._fail(**rule.error)
            return
        kind, text = self.server.respond(rule, request, self.path)
        self._send(200, text, {"Content-Type": kind})

    def _fail(self, status, type="api_error", message="scripted error", headers=None, **more):
        error = {"type": "error", "error": {"type": type, "message": message, **more}}
        self._send(status, json.dumps(error), headers)

    def _send(self, status, text, headers=None):
        data = text.encode()
        usual = {"Connection": "close", "Content-Type": "application/json"}
        try:
            self.send_response(status)
            for name, value in (usual | {"Content-Length": len(data)} | (headers or {})).items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(data)
        except ConnectionError:
            pass  # The host hangs up when the user interrupts a turn.

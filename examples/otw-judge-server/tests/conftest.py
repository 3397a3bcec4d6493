import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

QUOTE = "use pnpm here, never npm"


class ScriptedModel(BaseHTTPRequestHandler):
    """Finds one correction wherever a reply has it. `server.script` overrides the next answers."""

    def do_GET(self):
        self.answer(200, {"data": [{"id": "tiny"}]})

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append((self.path, self.headers, body))
        turns = [
            {"id": turn["id"], "verdicts": [{"quote": QUOTE}] * (QUOTE in turn["reply"])}
            for turn in json.loads(body["messages"][-1]["content"])["turns"]
        ]
        message = {"role": "assistant", "content": json.dumps({"turns": turns})}
        self.answer(200, {"choices": [{"message": message}], "usage": {"total_tokens": 100}})

    def answer(self, *usual):
        status, body = (self.server.script.pop(0) if self.server.script else None) or usual
        self.send_response(status)
        self.end_headers()
        self.wfile.write(body if isinstance(body, bytes) else json.dumps(body).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    with HTTPServer(("127.0.0.1", 0), ScriptedModel) as server:
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
        server.requests, server.script = [], []
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()

"""Only the owner gets in.

The secret is the first part of every path. A cookie would be sent to every other port of this
machine too.
"""

import secrets
from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment
from wsgiref.util import shift_path_info

from werkzeug import Request, Response
from werkzeug.utils import redirect

ADDRESS = "127.0.0.1"
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self';"
        " connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",  # With `no-referrer`, a form's Origin is "null".
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
}
_REFUSED = "This page is private. Open the link that `otw ui` printed when it last started.\n"


class Gate:
    def __init__(self, app: WSGIApplication, port: int) -> None:
        self._app = app
        self._hosts = (f"{ADDRESS}:{port}", f"localhost:{port}")
        self._secret = secrets.token_urlsafe(24)
        self._tickets: set[str] = set()
        self.url = f"http://{self._hosts[0]}/{self._secret}/"

    def ticket(self) -> str:
        """A link that works once. Other users can read the command line that starts a browser."""
        self._tickets.add(ticket := secrets.token_urlsafe(24))
        return f"http://{self._hosts[0]}/{ticket}"

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        answer = Response.from_app(self._refusal(environ) or self._app, environ, buffered=True)
        answer.headers.update(HEADERS)
        return answer(environ, start_response)

    def _refusal(self, environ: WSGIEnvironment) -> Response | None:
        request, given = Request(environ), shift_path_info(environ) or ""
        host = request.headers.get("Host")
        reads = request.method in ("GET", "HEAD")
        if host in self._hosts and request.origin in (f"http://{host}", *[None] * reads):
            if secrets.compare_digest(given.encode(), self._secret.encode()):
                return None
            if given in self._tickets:
                self._tickets.remove(given)
                return redirect(self.url)
        return Response(_REFUSED, 403)

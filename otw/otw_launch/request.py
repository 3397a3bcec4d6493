"""One run of a hook, with all that belongs to its session and not to whoever answers it."""

import os
import time

DEADLINE_SECONDS = 2.0
MAX_PAYLOAD_BYTES = 16 * 1024 * 1024
_NO = ("0", "false", "no", "off")


class Request:
    """It crosses to the resident as `vars(request)`, so it holds only what `marshal` can write."""

    def __init__(self, host: str = "", payload: bytes = b"") -> None:
        self.host = host
        self.payload = payload
        self.id = os.urandom(8).hex()
        """The same each time that it is delivered, so that its events count once."""
        self.time = time.time()
        self.home = home()
        self.env = dict(os.environ)
        self.cwd = _directory()
        self.deadline = deadline()
        self.unfinished = False
        """The host never closed stdin, so the payload may be cut short."""
        self.late = False
        """The host has stopped waiting. What is left is to keep the events."""
        self.stranded = False
        """It should have gone to a resident, and none could be reached."""
        self.without: list[str] = []
        """Plugins that ended the process in an earlier delivery."""

    @classmethod
    def restore(cls, fields: dict[str, object]) -> "Request":
        request = cls.__new__(cls)
        vars(request).update(fields)
        return request


def home() -> str:
    return os.path.abspath(os.path.expanduser(os.environ.get("OTW_HOME") or "~/.otw"))


def deadline() -> float:
    try:
        seconds = float(os.environ["OTW_DEADLINE"])
    except (KeyError, ValueError):
        return DEADLINE_SECONDS
    return min(max(0.01, seconds), 3600) if 0 < seconds < float("inf") else DEADLINE_SECONDS


def is_set(variable: str) -> bool:
    return os.environ.get(variable, "").lower() not in ("", *_NO)


def starts_workers() -> bool:
    return os.environ.get("OTW_WORKER", "").lower() not in _NO


def _directory() -> str:
    try:
        return os.getcwd()
    except OSError:  # It was deleted.
        return ""

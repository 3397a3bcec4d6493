"""JSON lines for whoever debugs otw, in two files of bounded size."""

import traceback
from contextlib import suppress
from pathlib import Path

from otw import config
from otw.files import private

MAX_BYTES = 512 * 1024
MAX_FRAMES = 12


def folder(home: str) -> Path:
    return Path(home, "diagnostics")


def log_error(home: str, code: str, owner: str, error: BaseException) -> None:
    """Log where an error came from. Its message may quote the user, so it needs `OTW_DEBUG`."""
    import structlog  # noqa: PLC0415  # It loads asyncio and, if that is installed, rich.

    frames = traceback.extract_tb(error.__traceback__)[-MAX_FRAMES:]
    details = {
        "owner": owner,
        "error": getattr(error, "sqlite_errorname", type(error).__name__),
        "errno": getattr(error, "errno", None),
        "frames": [f"{Path(frame.filename).name}:{frame.lineno} {frame.name}" for frame in frames],
    }
    if config.debugging():
        details["message"] = str(error)[:2000]
    path = folder(home) / "otw.log"
    with suppress(OSError):  # The disk may be the very thing that failed.
        path.parent.mkdir(0o700, exist_ok=True)
        if path.exists() and path.stat().st_size > MAX_BYTES:
            path.replace(path.with_suffix(".log.1"))
        with open(path, "a", encoding="utf-8", opener=private) as file:
            structlog.wrap_logger(
                structlog.WriteLogger(file),
                processors=[
                    structlog.processors.TimeStamper(fmt="iso"),
                    structlog.processors.JSONRenderer(),
                ],
            ).error(code, **details)

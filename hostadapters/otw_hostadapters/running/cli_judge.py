"""What the judges that run a host's CLI have in common."""

import json
import math
import re
from collections.abc import Callable, Mapping, Sequence
from itertools import islice
from typing import Any

from otw.api import Context, Finding, Turn, Unavailable, Verdict, read_verdicts
from otw_hostadapters.running.process import Program, open_program

# Twenty corrections with their cues are some 5,000 tokens for a model to write.
CALL_SECONDS = 180
DIAGNOSIS_SECONDS = 20
OTHER_PROVIDER = "other-provider"
UNSEALED = "cannot-be-sealed"

# The first match wins: a spent quota also comes with status 429.
FAILURES = (
    ("no-credit", r"credit balance|quota exceeded|insufficient_quota|out of credits|\b402\b"),
    ("logged-out", r"\b401\b|not logged in|/login|(log|sign) in again|invalid api key"),
    ("logged-out", r"api key not valid|must specify the \w+_api_key"),
    (
        "logged-out",
        r"missing environment variable|token (has )?(expired|revoked)",
    ),
    ("rate-limited", r"\b(429|529)\b|rate limit|hit your .{0,30}limit|high demand|at capacity"),
    ("unknown-model", r"selected model|model_not_found"),
    ("unknown-model", r"\bmodel\b.{0,100}(not (found|supported)|does not exist)"),
    ("unreachable", r"\b50[0234]\b|connection|unable to connect|disconnected|error sending"),
    ("timed-out", r"timed out"),
)
MAX_MESSAGE_CHARS = 2000
MAX_JSON_LINES = 1000


def call_seconds(context: Context, default: float = CALL_SECONDS) -> float:
    """Return the plugin's `timeout` setting, if it is a usable number of seconds."""
    seconds = context.settings.get("timeout")
    if isinstance(seconds, int | float) and not isinstance(seconds, bool):
        return seconds if 0 < seconds < math.inf else default
    return default


def failure(message: str) -> Unavailable:
    """Reduce a CLI's error to a fixed reason. The message itself may hold users' text."""
    text = message[:MAX_MESSAGE_CHARS].lower()
    reasons = (reason for reason, pattern in FAILURES if re.search(pattern, text))
    return Unavailable(next(reasons, "failed"))


def json_objects(output: str) -> list[dict[str, Any]]:
    """Read the objects in a CLI's output, past whatever a wrapper script printed around them."""
    decoder = json.JSONDecoder()
    values: list[object] = []
    end = 0
    for start in islice(re.finditer(r"^[\[{]", output, re.MULTILINE), MAX_JSON_LINES):
        if start.start() < end:
            continue
        try:
            value, end = decoder.raw_decode(output, start.start())
        except (ValueError, RecursionError):
            continue
        values += value if isinstance(value, list) else [value]
    return [value for value in values if isinstance(value, dict)]


def count_tokens(usage: object, fields: Sequence[str]) -> int:
    counts = [usage.get(field) for field in fields] if isinstance(usage, dict) else []
    return sum(count for count in counts if isinstance(count, int))


def require_verdicts(answer: object, turns: Sequence[Turn]) -> Mapping[str, Sequence[Verdict]]:
    """Read an answer, and count one that settles no turn as a failure, so that otw backs off."""
    verdicts = read_verdicts(answer, turns)
    if not verdicts:
        raise Unavailable("bad-answer")
    return verdicts


def diagnose(
    name: str, context: Context, signed_in: Callable[[Program], bool], login: str
) -> list[Finding]:
    """Say whether a CLI starts and has a login. `login` is the command that gives it one."""
    subject = f"{name} judge"
    try:
        with open_program(name, context.env, call_seconds(context, DIAGNOSIS_SECONDS)) as cli:
            ready = signed_in(cli)
    except Unavailable as error:
        if error.reason == "not-installed":
            message, fix = f"`{name}` is not on the PATH.", "Install it, or add it to the PATH."
            return [Finding(status="warn", subject=subject, message=message, fix=fix)]
        message = f"`{name}` did not say whether it is logged in ({error.reason})."
        fix = f"Run `{name}` to see what stops it, or update it."
        return [Finding(status="fail", subject=subject, message=message, fix=fix)]
    if ready:
        return [Finding(status="ok", subject=subject, message=f"`{name}` runs and has a login.")]
    message = f"`{name}` is logged out, so `local` stands in."
    return [Finding(status="fail", subject=subject, message=message, fix=f"Run `{login}`.")]


def readiness(name: str, needs: str, *, ready: bool) -> Finding:
    """Say whether a CLI that cannot always be sealed is used. Either way, nothing is broken."""
    message = (
        f"`{name}` can be sealed." if ready else f"`local` stands in. This judge needs {needs}."
    )
    return Finding(status="ok", subject=f"{name} judge", message=message)

"""Short ways to write a finding."""

from otw_events.extending import Finding


def ok(subject: str, message: str) -> Finding:
    return Finding(status="ok", subject=subject, message=message)


def warn(subject: str, message: str, fix: str = "") -> Finding:
    return Finding(status="warn", subject=subject, message=message, fix=fix)


def fail(subject: str, message: str, fix: str) -> Finding:
    return Finding(status="fail", subject=subject, message=message, fix=fix)

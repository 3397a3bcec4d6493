"""What every setup plugin has to say, in the same words."""

from collections.abc import Iterable
from pathlib import Path
from typing import Literal

from otw.api import Finding


def wired(message: str) -> Finding:
    return Finding(status="ok", subject="wired", message=message)


def miswired(status: Literal["warn", "fail"], message: str, host: str) -> Finding:
    return Finding(status=status, subject="wired", message=message, fix=f"otw install {host}")


def installed(path: Path, *, changed: bool) -> Finding:
    return wired(f"otw's hooks are {'now' if changed else 'already'} in {path}.")


def uninstalled(path: Path, *, changed: bool) -> Finding:
    return wired(f"otw's hooks were taken out of {path}." if changed else _has_none(path))


def intact(path: Path) -> Finding:
    return wired(f"otw's hooks are in {path}.")


def altered(path: Path, host: str) -> Finding:
    return miswired(
        "warn",
        f"otw's hooks in {path} have been changed, or are from another version of otw.",
        host,
    )


def absent(path: Path, host: str) -> Finding:
    return miswired("fail", _has_none(path), host)


def disabled(message: str, fix: str) -> Finding:
    """Hooks that are wired will not run."""
    return Finding(status="fail", subject="enabled", message=message, fix=fix)


def as_warnings(findings: Iterable[Finding]) -> list[Finding]:
    """What fails `otw doctor` does not fail an install or uninstall that did its own part."""
    return [it.replace(status="warn") if it.status == "fail" else it for it in findings]


def _has_none(path: Path) -> str:
    return f"{path} has no hooks of otw's."

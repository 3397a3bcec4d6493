"""What every setup plugin has to say, in the same words."""

from typing import Literal

from otw.api import Finding


def wired(message: str) -> Finding:
    return Finding(status="ok", subject="wired", message=message)


def miswired(status: Literal["warn", "fail"], message: str, host: str) -> Finding:
    return Finding(status=status, subject="wired", message=message, fix=f"otw install {host}")


def disabled(message: str, fix: str) -> Finding:
    """Hooks that are wired will not run."""
    return Finding(status="fail", subject="enabled", message=message, fix=fix)

"""Tells what the user typed in answer to an agent's question from the options that it offered."""

from collections.abc import Mapping
from typing import Any

from otw_hostadapters.payloads import tables, text


def option_labels(asked: Mapping[str, Any]) -> list[str]:
    return [text(option, "label") for option in tables(asked.get("options"))]


def without_options(answer: str, asked: Mapping[str, Any]) -> str:
    labels = option_labels(asked)
    if asked.get("multiSelect"):
        # Ticked options are joined in the order of ticking, and typed text comes last.
        for _ in labels:
            ticked = next((label for label in labels if answer.startswith(f"{label}, ")), None)
            if ticked is None:
                break
            answer = answer.removeprefix(f"{ticked}, ")
    return "" if answer in labels else answer

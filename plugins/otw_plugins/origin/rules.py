"""The `rules` origin: tells a person's words from a host's by their shape."""

import re

from otw.api import Origin, PromptSubmitted, TurnEnded, hookimpl
from otw_plugins.origin.envelopes import is_host_written, is_strange_envelope, unwrap
from otw_plugins.origin.pastes import without_pastes

LEADING_BLANKS = re.compile(r"\A[\s\u200b-\u200f\u2060\ufeff]+")
"""Whatever cannot be seen, and so could hide an envelope's tag."""


@hookimpl
def otw_origin(prompt: PromptSubmitted, last: TurnEnded | None) -> Origin:
    text = LEADING_BLANKS.sub("", prompt.text).rstrip()
    if prompt.automated or is_host_written(text) or _was_scheduled(text, last):
        return Origin(author="machine")
    parts = unwrap(text)
    if text and (not parts or is_host_written(parts[0])):
        return Origin(author="machine")
    words = "\n\n".join(kept for part in parts for kept in without_pastes(part))
    if is_strange_envelope(words):
        return Origin(author="unknown")  # With no words, it can neither teach nor ask for a call.
    unsure = prompt.headless and prompt.first
    whole = "\n\n".join(unwrap(text, keep="pasted_content") if "" in parts else parts).strip()
    return Origin(
        author="unknown" if unsure else "human", words=words, whole="" if whole == words else whole
    )


def _was_scheduled(text: str, last: TurnEnded | None) -> bool:
    return last is not None and any(text == scheduled.strip() for scheduled in last.scheduled)

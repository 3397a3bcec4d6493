"""Whom a session talks to, so that a judge sends its turns to nobody else."""

import hashlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from urllib.parse import urlsplit

import attrs

from otw.api import Observed, PromptSubmitted, Skipped

UNKNOWN = "unknown"
"""The provider of a session that may have had any. No judge can be pointed at it."""
MAX_UNANSWERED = 100


def _tidy(parts: Iterable[str]) -> tuple[str, ...]:
    return tuple(part.strip().rstrip("/") for part in parts if part)


@attrs.frozen
class Provider:
    kind: str
    """A fixed word, such as `anthropic`, or `custom` for one that the user has set up."""
    title: str = attrs.field(eq=False)
    address: tuple[str, ...] = attrs.field(default=(), converter=_tidy)
    """Whatever tells it from others of its kind. It may hold a key."""

    @property
    def id(self) -> str:
        """What is kept, as `Observed.provider`."""
        if not self.address:
            return self.kind
        digest = hashlib.sha256("\0".join(self.address).encode(errors="replace"))
        return f"{self.kind}-{digest.hexdigest()[:16]}"

    @property
    def name(self) -> str:
        """What the user is shown. Of an address it has only the server."""
        for part in self.address:
            with suppress(ValueError):
                if server := urlsplit(part).netloc.rpartition("@")[2]:
                    return f"{self.title} at {server}"
        return self.title


def as_answered(items: Iterable[Observed | Skipped]) -> Iterator[Observed | Skipped]:
    """Give each prompt the provider of what follows it, where only answers record one."""
    prompts: list[Observed] = []
    for item in items:
        if isinstance(item, Skipped):
            yield item
        elif isinstance(item.event, PromptSubmitted) and len(prompts) < MAX_UNANSWERED:
            prompts.append(item)
        else:
            yield from (prompt.replace(provider=item.provider) for prompt in prompts)
            prompts.clear()
            yield item
    yield from prompts

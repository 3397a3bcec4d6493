"""What local rules can tell about a quote: its kind, reach and cues."""

import re

from otw_events.judging import Verdict

_PACKAGES = re.compile(r"\b(p?npm|yarn|bun|pip|uv|poetry)\b", re.IGNORECASE)


def describe(quote: str, context: str = "") -> Verdict:
    """Fill in `kind`, `always` and `cues`. `context` is what the quote answered, if anything."""
    if _PACKAGES.search(f"{quote} {context}"):
        cues = ("install a package", "add a dependency", "add a library")
        return Verdict(quote=quote, kind="tooling", cues=cues)
    return Verdict(quote=quote)

"""A post about a report, made only of counts and fixed words."""

import re
from collections.abc import Mapping
from itertools import islice
from typing import NamedTuple
from urllib.parse import parse_qs, quote, urlencode

from otw.actions.wording import counted
from otw.actions.workspace import Refusal
from otw.lab.report.summary import MEANINGS

TITLE = "What I correct most in my coding agent"
TOP_KINDS = 3

_DISCUSSIONS = re.compile(
    r"(?P<page>https://[a-z0-9.-]+(?::\d+)?/[\w.-]+/[\w.-]+/discussions)"
    r"(?:/new|/\d+|/categories/(?P<category>[\w-]+))?/?(?:\?(?P<query>[^#]*))?(?:#.*)?",
    re.IGNORECASE | re.ASCII,
)


class Forum(NamedTuple):
    page: str
    category: str

    def link(self, post: str) -> str:
        """A link to a new discussion, filled in but not sent."""
        fields = {"category": self.category, "title": TITLE, "body": post}
        return f"{self.page}/new?{urlencode(fields, quote_via=quote)}"


def forum_at(url: str) -> Forum:
    if not (match := _DISCUSSIONS.fullmatch(url.strip())):
        raise Refusal(
            "--share takes the address of a GitHub Discussions page, which ends in"
            " /OWNER/REPOSITORY/discussions and starts with https."
        )
    asked = parse_qs(match["query"] or "").get("category", ["general"])[0]
    return Forum(match["page"], match["category"] or asked)


def post(turns: int, kinds: Mapping[str, int], *, example: bool) -> str:
    """`kinds` are ranked already."""
    top = enumerate(islice(kinds.items(), TOP_KINDS), start=1)
    lines = [f"{rank}. {kind}: {count} ({MEANINGS[kind]})" for rank, (kind, count) in top]
    source = "an invented example history" if example else "my own history"
    found = f"{counted(sum(kinds.values()), 'correction')} in {counted(turns, 'turn')}"
    closing = f"{found}, counted by `otw report` from {source}. The labels are a model's."
    return "\n\n".join(filter(None, (f"{TITLE}:", "\n".join(lines), closing)))

"""Tell the user, in one line, what the worker did since the last hook."""

from __future__ import annotations

from typing import TYPE_CHECKING

from otw.store.projections.notices import JUDGE, SECRETS, Notice
from otw_events.session import NoticeShown
from otw_policies.recall.quoting import printable, shorten

if TYPE_CHECKING:
    from collections.abc import Sequence

    from otw.pipeline.visit import Visit

MAX_ITEMS = 3
QUOTE_CHARS = 80

_WORDING = {
    "saved": 'otw saved: "{}" (type `otw undo` to take it back).',
    "saved elsewhere": 'otw saved: "{}" (run `otw forget {id}` in a terminal to erase it).',
    "repeated": 'otw noted that you had to repeat: "{}".',
    "held": 'otw is holding "{}" until you accept it in `otw review`.',
}


def tell(visit: Visit, news: Sequence[Notice]) -> str:
    about = tuple(notice.seq for notice in news)
    if not visit.append(NoticeShown(about=about), about[-1]):
        return ""
    newest = sorted(news, key=lambda notice: notice.subject.startswith((JUDGE, SECRETS)))[
        -MAX_ITEMS:
    ]
    more = [f"{len(news) - MAX_ITEMS} more are in `otw list`."] if news[MAX_ITEMS:] else []
    return " ".join([*(_word(visit, notice) for notice in newest), *more])


def _word(visit: Visit, notice: Notice) -> str:
    if notice.subject.startswith(SECRETS):
        habits = notice.subject.removeprefix(SECRETS)
        return f"otw found a secret in these habits, and put [secret] in its place: {habits}."
    if notice.subject.startswith(JUDGE):
        return (
            f"otw's {notice.subject.removeprefix(JUDGE)} judge failed ({notice.news})."
            " Your turns stay queued; `otw doctor` has the fix."
        )
    quote = printable(visit.store.texts(notice.seq).get("quote", ""))
    elsewhere = notice.news == "saved" and not _is_from_this_session(visit, notice)
    wording = _WORDING["saved elsewhere" if elsewhere else notice.news]
    return wording.format(shorten(quote, QUOTE_CHARS), id=notice.subject)


def _is_from_this_session(visit: Visit, notice: Notice) -> bool:
    """`otw undo` reaches no other."""
    query = "SELECT 1 FROM events WHERE seq = ? AND host = ? AND session = ?"
    return bool(visit.store.db.execute(query, (notice.seq, *visit.where[:2])).fetchall())

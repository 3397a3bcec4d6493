"""Tell the user, in one line, what the worker did since the last hook."""

from collections.abc import Sequence

from otw.pipeline.visit import Visit
from otw.store.projections.notices import JUDGE, SECRETS, Notice
from otw.store.queries import records
from otw.store.queries.records import Correction
from otw_events.session import NoticeShown
from otw_policies.checks.describing import describe
from otw_policies.recall.quoting import abridge, printable

MAX_ITEMS = 3
QUOTE_CHARS = 80


def tell(visit: Visit, news: Sequence[Notice]) -> str:
    facts = [notice for notice in news if notice.news != "suggested"]
    suggestions = [notice for notice in news if notice.news == "suggested"]
    return " ".join(filter(None, (*_report(visit, facts), _suggest(visit, suggestions))))


def _report(visit: Visit, news: Sequence[Notice]) -> list[str]:
    about = tuple(notice.seq for notice in news)
    if not (about and visit.append(NoticeShown(about=about), about[-1])):
        return []
    ranked = sorted(news, key=lambda notice: notice.subject.startswith((JUDGE, SECRETS)))
    more = [f"{len(news) - MAX_ITEMS} more are in `otw list`."] if news[MAX_ITEMS:] else []
    return [*(_word(visit, notice) for notice in ranked[-MAX_ITEMS:]), *more]


def _suggest(visit: Visit, waiting: Sequence[Notice]) -> str:
    """Only one in a session. The others wait for later ones, or lapse."""
    if not (waiting and visit.append(NoticeShown(about=(waiting[-1].seq,)), "suggestion")):
        return ""
    habit = waiting[-1].subject
    said = records.records_of(visit.store.db, habit)
    others = (each for each in said if each.id != habit)
    quotes = [_quoted(each) for each in said if each.id == habit]
    evidence = next((f" Before, you said {_quoted(each)}." for each in others), "")
    return "".join(
        f"otw suggests a habit: {quote}.{evidence} `otw review` keeps or drops it."
        for quote in quotes
    )


def _word(visit: Visit, notice: Notice) -> str:
    if notice.subject.startswith(SECRETS):
        habits = notice.subject.removeprefix(SECRETS)
        return f"otw found a secret in these habits, and put [secret] in its place: {habits}."
    if notice.subject.startswith(JUDGE):
        return (
            f"otw's {notice.subject.removeprefix(JUDGE)} judge failed ({notice.news})."
            " The local one stands in until it is back; `otw doctor` has the fix."
        )
    said = records.records_of(
        visit.store.db, records.habit_of(visit.store.db, notice.subject) or ""
    )
    return "".join(
        _word_record(visit, notice.news, r, said) for r in said if r.id == notice.subject
    )


def _word_record(visit: Visit, news: str, record: Correction, said: Sequence[Correction]) -> str:
    if news == "held":
        return f"otw is holding {_quoted(record)} until you accept it in `otw review`."
    if news == "repeated":
        return f"otw noted that you had to repeat: {_quoted(record)}."
    way_back = (
        "type `otw undo` to take it back"
        if (record.host, record.session) == visit.where[:2]  # It reaches no other session.
        else f"run `otw forget {record.id}` in a terminal to erase it"
    )
    if news == "lifted":
        ended = records.records_of(visit.store.db, record.replaces or "")[-1:]
        return "".join(f"otw retired {_quoted(each)}, as you said." for each in ended)
    shown = max(said, key=lambda each: (each.alone, each.time))
    what = f"a routine that you asked for {len(said)} times" if record.routine else ""
    everywhere = f" `otw edit {record.id} --global` makes it hold in every project."
    return (
        f"otw saved{f' {what}' if what else ''}: {_quoted(shown)} ({way_back})."
        f" {_effect(record)}{everywhere if record.everywhere else ''}"
    )


def _effect(record: Correction) -> str:
    if record.check:
        return f"{printable(describe(record.check, record.paths, record.ask))}."
    return f"It is a reminder only: `otw edit {record.id}` can give it a check."


def _quoted(record: Correction) -> str:
    return f'"{abridge(printable(record.quote), QUOTE_CHARS)}"'

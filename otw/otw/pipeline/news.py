"""Tell the user, in one line, what the worker did since the last hook."""

from collections.abc import Sequence

from otw.pipeline.visit import Visit
from otw.store.projections import weakenings
from otw.store.projections.notices import JUDGE, SECRETS, Notice
from otw.store.queries import guards, records
from otw.store.queries.records import Correction
from otw_events.session import NoticeShown
from otw_policies.checks.describing import describe_enforcement
from otw_policies.recall.quoting import abridge, printable

MAX_ITEMS = 3
QUOTE_CHARS = 80

_RETIRED = (
    "otw switched off the check for {}: the agent overrode it in three turns running."
    " `otw review` can switch it on again."
)
_WEAKENED = (
    "otw weakened the check for {}: it matched many turns that you did not object to."
    " `otw review` can bring it back."
)


def tell(visit: Visit, news: Sequence[Notice]) -> str:
    facts = [notice for notice in news if notice.news != "suggested"]
    suggestions = [notice for notice in news if notice.news == "suggested"]
    return " ".join(filter(None, (*_report(visit, facts), _suggest(visit, suggestions))))


def of_weakened_checks(visit: Visit) -> str:
    """The user counts on a check, so this is told even with notices off."""
    untold = weakenings.untold(visit.store.db, visit.reach.projects)[:MAX_ITEMS]
    about = tuple(seq for seq, _, _ in untold)
    if not (about and visit.append(NoticeShown(about=about), "checks", *about)):
        return ""
    return " ".join(
        (_RETIRED if retired else _WEAKENED).format(_quoted(record))
        for _, habit, retired in untold
        for record in records.records_of(visit.store.db, habit)[-1:]
    )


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
        f"otw suggests a habit: {quote}.{evidence} Type `otw keep` or `otw drop`."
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
        f" {_effect(visit, record)}{everywhere if record.everywhere else ''}"
    )


def _effect(visit: Visit, record: Correction) -> str:
    checks = [record.check] if record.check else []
    said = printable(describe_enforcement(checks, record.paths, record.near, ask=record.ask))
    if record.habit in guards.offers(visit.store.db):
        return f"{said} `otw review` offers a stricter check."
    return said if checks else f"{said} `otw edit {record.id} --help` shows how to give it a check."


def _quoted(record: Correction) -> str:
    return f'"{abridge(printable(record.quote), QUOTE_CHARS)}"'

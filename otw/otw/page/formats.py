"""The templates' filters."""

from datetime import date, datetime
from typing import Any

from markupsafe import Markup

from otw.actions.wording import ago, counted, describe_offer
from otw.actions.workspace import tilde
from otw.store.queries.records import Correction
from otw.store.rows import GLOBAL
from otw_events.habits import CorrectionRecorded
from otw_policies.checks.describing import describe_enforcement
from otw_policies.recall.quoting import printable, shorten


def as_text(value: object) -> object:
    """Control characters and those that turn text around are left out."""
    return printable(value, lines=True) if type(value) is str else value


def prose(text: str) -> Markup:
    """One of otw's own sentences, with what it has in backticks as code."""
    parts = printable(text, lines=True).split("`")
    coded = (Markup("<code>{}</code>").format(p) if n % 2 else p for n, p in enumerate(parts))
    return Markup().join(coded)


def sentence(text: str) -> Markup:
    """A message that is worded to follow "otw: " on a terminal."""
    first = text.partition(" ")[0]
    return prose(text[0].upper() + text[1:] if first.isalpha() and first != "otw" else text)


def effect(habit: Correction | CorrectionRecorded) -> Markup:
    checks = [habit.check] if habit.check else []
    return prose(describe_enforcement(checks, habit.paths, habit.near, ask=habit.ask))


def when(time: datetime | str) -> Markup:
    moment = datetime.fromisoformat(time) if isinstance(time, str) else time
    return Markup('<time datetime="{}" title="{}">{}</time>').format(
        moment.isoformat(), f"{moment.astimezone():%Y-%m-%d %H:%M}", ago(moment)
    )


def with_everywhere(names: dict[str, str]) -> dict[str, str]:
    return names | {GLOBAL: "Everywhere"}


def day(value: date) -> str:
    return f"{value.day} {value:%b}"


def compact(number: float) -> str:
    """Short enough to stand over a bar."""
    scale, suffix = next(s for s in ((1e6, "M"), (1e3, "k"), (1, "")) if max(number, 1) >= s[0])
    scaled = number / scale
    return f"{round(scaled, 1 if suffix and scaled < 10 else 0):g}{suffix}"


FILTERS: dict[str, Any] = {
    "number": "{:,}".format,
    **{
        each.__name__: each
        for each in (
            compact,
            counted,
            day,
            effect,
            prose,
            sentence,
            shorten,
            describe_offer,
            tilde,
            when,
            with_everywhere,
        )
    },
}

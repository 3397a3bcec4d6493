"""An invented store, for someone who has none yet. It has twelve weeks in two projects."""

import os
import random
import tempfile
import tomllib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from importlib import resources
from pathlib import Path
from typing import Any

import attrs
import cattrs
import tomlkit

from otw.actions import adopting, settings
from otw.actions.workspace import Workspace, open_workspace
from otw.learning.given import with_reading
from otw.rules.finding import TEAM_FOLDER
from otw.store.log import quote_digest
from otw.store.rows import GLOBAL, Entry, Where, entry
from otw_events.admin import SuggestionDeclined
from otw_events.base import Event
from otw_events.checks import CallPutToUser, CallSentBack, CheckOverridden
from otw_events.delivery import BlockDelivered, PromptClassified
from otw_events.habits import CorrectionRecorded
from otw_events.host import PromptSubmitted, ToolRequested, TurnEnded
from otw_events.judging import JudgeAnswered, JudgeCalled

DAYS = 84
TURNS_A_SESSION = 6
AFTERTHOUGHT_SHARE = 0.1
HABIT_SHARE = 0.45
"""Of requests, those that bear on a habit."""
SLIP_SHARE = 0.25
ONE_OFF_SHARES = (0.04, 0.15)
"""Of turns, those that draw a passing correction: today, and on the first day."""


@attrs.frozen(kw_only=True)
class _Habit:
    quote: str
    project: str
    scene: tuple[str, str, str, str]
    said: Sequence[int]
    known: int = DAYS
    overridden: float = 0
    added: bool = False
    firm: bool = False
    held: bool = False
    routine: bool = False


@contextmanager
def example_store() -> Iterator[str]:
    """Point this process at a throwaway store, and yield a project's folder."""
    script = tomllib.loads(resources.files(__package__).joinpath("example.toml").read_text("utf-8"))
    with tempfile.TemporaryDirectory(prefix="otw-example-") as scratch:
        folder = Path(scratch).resolve()
        os.environ.update(OTW_HOME=str(folder / "otw"), OTW_WORKER="off")
        settings.change(str(folder / "otw"), {"stages.scope": "directory"})
        with open_workspace(create=True) as space:
            ids = {
                name: _set_up(space, folder / name, project)
                for name, project in script["projects"].items()
            }
            space.store.append(*_Story(space, script, ids).told())
            space.catch_up()
        yield str(folder / next(iter(ids)))


def _set_up(space: Workspace, root: Path, project: dict[str, Any]) -> str:
    (root / TEAM_FOLDER).mkdir(parents=True)
    place = space.place(str(root), remember=True)
    if rules := project.get("rules"):
        (file := root / "CLAUDE.md").write_text("".join(f"- {rule}\n" for rule in rules), "utf-8")
        adopting.to_adopt(space, place, [str(file)]).accept()
    for number, rule in enumerate(project.get("team", ()), 1):
        (root / TEAM_FOLDER / f"rule-{number}.toml").write_text(
            tomlkit.dumps({"quote": rule}), "utf-8"
        )
    return place.id


class _Story:
    """The same sessions every time, one a day in each project, up to now."""

    def __init__(self, space: Workspace, script: dict[str, Any], ids: dict[str, str]) -> None:
        self._store, self._script, self._ids = space.store, script, ids
        self._habits = cattrs.structure(script["habits"], list[_Habit])
        self._chance = random.Random(7)
        self._first: dict[str, CorrectionRecorded] = {}
        """By quote, the record that began each habit."""
        self._now = self._time = datetime.now(UTC)
        self._where = Where()
        self._typed: set[str] = set()

    def told(self) -> Iterator[Entry]:
        for day in reversed(range(DAYS)):
            for hours, (name, project) in zip(
                (4, 1), self._script["projects"].items(), strict=True
            ):
                self._time = self._now - timedelta(days=day, hours=hours)
                host = self._chance.choice(project["hosts"])
                self._where = Where(host, f"{name}-{day}", "", self._ids[name])
                yield from self._session(day, name, project)
        # A script repeats itself, as a person would not. Review is to offer only the afterthought.
        for text in sorted(self._typed - {self._script["afterthought"]}):
            yield entry(SuggestionDeclined(digest=quote_digest(self._store, text)))

    def _session(self, day: int, name: str, project: dict[str, Any]) -> Iterator[Entry]:
        chance, home = self._chance, next(iter(self._ids))
        here = [habit for habit in self._habits if habit.project in (name, GLOBAL)]
        known = [h for h in here if h.quote in self._first and day < h.known and not h.held]
        standing = tuple(self._first[habit.quote].id for habit in known)
        yield self._at(BlockDelivered(standing=standing, brief=True, chars=90 * len(standing)))
        low, high = ONE_OFF_SHARES
        untested = chance.sample(known, len(known))
        for _ in range(TURNS_A_SESSION):
            if untested and chance.random() < HABIT_SHARE:
                yield from self._tested(untested.pop())
                continue
            part = chance.choice(project["parts"])
            request, answer = (text.format(part) for text in chance.choice(self._script["chores"]))
            yield from self._turn(request, project["test"], answer)
            if name == home and chance.random() < AFTERTHOUGHT_SHARE:
                yield from self._turn(self._script["afterthought"], "git diff", "Here it is.")
            if chance.random() < low + (high - low) * (day / DAYS) ** 2:
                yield from self._corrected(chance.choice(self._script["one_offs"]), request)
        for habit in here:
            if day in habit.said and (habit.project == name or name == home):
                if not habit.added:
                    yield from self._turn(*habit.scene[:3])
                yield from self._corrected(habit.quote, habit.scene[0], habit)
        tokens = chance.randrange(900, 2400)
        for event in (JudgeCalled(judge="claude"), JudgeAnswered(judge="claude", tokens=tokens)):
            yield entry(event, time=self._time)

    def _tested(self, habit: _Habit) -> Iterator[Entry]:
        """A request that bears on a habit that the agent has."""
        request, wrong, _, right = habit.scene
        record, chance = self._first[habit.quote], self._chance
        yield from self._prompt(request)
        score = round(chance.uniform(0.45, 0.8), 2)
        yield self._at(BlockDelivered(reminders=(record.id,), scores=(score,), chars=140))
        if record.check and chance.random() < SLIP_SHARE:
            yield self._call(wrong)
            yield self._at((CallPutToUser if record.ask else CallSentBack)(habit=record.id))
            if chance.random() < habit.overridden:
                yield self._call(wrong)
                yield self._at(CheckOverridden(habit=record.id))
        yield self._call(right)
        yield self._at(TurnEnded(answer="Done."))

    def _corrected(self, words: str, request: str, habit: _Habit | None = None) -> Iterator[Entry]:
        id_ = f"c{self._chance.getrandbits(24):06x}"
        record = CorrectionRecorded(
            id=id_, habit="", said=self._time, quote=words, digest=quote_digest(self._store, words)
        )
        if habit and habit.added:
            record = record.replace(source="add", stated=True)
        else:
            yield from (prompt := self._prompt(words))
            record = record.replace(request=request, judge="claude", turn=prompt[0][0].key)
        if habit:
            first = self._first.get(words)
            record = with_reading(record.replace(habit=first.id if first else id_)).replace(
                firm=habit.firm,
                held=habit.held,
                routine=habit.routine,
                basis="doubt" if habit.held else "said",
            )
            self._first.setdefault(words, record)
        project = GLOBAL if habit and habit.project == GLOBAL else self._where.project
        yield entry(record, self._where._replace(project=project), time=self._time)
        yield self._at(TurnEnded(answer="Understood."))

    def _turn(self, request: str, command: str, answer: str) -> list[Entry]:
        return [*self._prompt(request), self._call(command), self._at(TurnEnded(answer=answer))]

    def _prompt(self, text: str) -> list[Entry]:
        self._typed.add(text)
        turn = f"{self._chance.getrandbits(64):016x}"
        return [self._at(PromptSubmitted(text=text), turn), self._at(PromptClassified(turn=turn))]

    def _call(self, command: str) -> Entry:
        return self._at(ToolRequested(action="command", command=command))

    def _at(self, event: Event, key: str | None = None) -> Entry:
        self._time += timedelta(minutes=1)
        return entry(event, self._where, key=key, time=self._time)

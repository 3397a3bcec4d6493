"""Drive a retriever and its projection through their hooks, with a real index file."""

import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta

from otw.api import Context, CorrectionRecorded, Habit, HabitEdited, Query, Record

START = datetime(2026, 1, 1, tzinfo=UTC)


class Library:
    """Corrections, as the core would hand them to one retriever."""

    def __init__(self, folder, retriever, projection, **settings):
        self.file = folder / "index.db"
        self.habits = {}
        self._retriever, self._projection = retriever, projection
        self._options = {"settings": settings, "cache": str(folder / "cache")}
        self._pending = []
        self._seq = 0

    def add(self, id_, quote, *, project="shop", **fields):
        """Record a correction. It starts a habit unless `habit` says otherwise."""
        said = START + timedelta(minutes=self._seq)
        event = CorrectionRecorded(
            **{"id": id_, "habit": id_, "said": said, "quote": quote} | fields
        )
        self._append(event, project)
        self.habits.setdefault(
            event.habit or id_,
            Habit(id=id_, quote=quote, time=said, request=event.request, cues=event.cues),
        )

    def edit(self, habit, *, project="shop", **fields):
        self._append(HabitEdited(habit=habit, **fields), project)

    def catch_up(self):
        context, new = self.context(), not self.file.exists()
        with closing(sqlite3.connect(self.file)) as db, db:
            if new:
                db.executescript(_call(self._projection.otw_projection, context).schema)
            if self._pending:
                _call(self._projection.otw_apply, context, db, self._pending)
        self._pending = []

    def matches(self, prompt, *, before="", projects=("shop", "global"), indexed=True):
        if indexed:
            self.catch_up()
        query = Query(prompt=prompt, before=before, projects=projects)
        with closing(self.context()) as context:
            return list(self._retriever.otw_retrieve(query, self.habits, context))

    def find(self, prompt, **options):
        return [match.habit for match in self.matches(prompt, **options)]

    def strong(self, prompt, **options):
        return [match.habit for match in self.matches(prompt, **options) if match.strong]

    def diagnose(self):
        with closing(self.context()) as context:
            findings = _call(self._retriever.otw_diagnose, context)
        return {finding.subject: finding for finding in findings}

    def context(self):
        return Context(projection_file=str(self.file), **self._options)

    def _append(self, event, project):
        self._seq += 1
        self._pending.append(Record(seq=self._seq, time=START, event=event, project=project))


def _call(hook, context, *arguments):
    """Pass `context` only to a hook that names it, as pluggy does."""
    return hook(*(*arguments, context)[: hook.__code__.co_argcount])


def stock(library):
    """Give a library a few habits on different subjects."""
    library.add("pnpm", "pnpm here, not npm", request="add zod")
    library.add("money", "money is Decimal, never float", request="work out the surcharge")
    library.add("commit", "sign every commit", cues=("git commit",))
    library.add("css", "no inline styles", request="tidy the header", cues=("tailwind classes",))
    return library

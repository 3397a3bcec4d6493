"""One choice's replay: a store in memory that learns the log an event at a time."""

from otw.actions.explain import usual_excess
from otw.config import Config
from otw.lab.compare.choices import STAGES
from otw.lab.compare.plugins import MemoryPlugins
from otw.lab.compare.scope import SPLIT, Rescoper
from otw.pipeline import intake
from otw.pipeline.recall import Recalled, recall_for, retrieve
from otw.store import projections
from otw.store.db import initialize
from otw.store.in_memory import connect_in_memory, put_texts
from otw.store.log import Store
from otw.store.projections import activity, places, sessions
from otw.store.queries.eligible import Eligible
from otw.store.queries.live import Reach
from otw.store.rows import Where, entry, to_ms
from otw_events.delivery import BlockDelivered, PromptClassified
from otw_events.extending import Record
from otw_events.habits import CorrectionRecorded, HabitEdited
from otw_events.host import PromptSubmitted


class Replay:
    """Its projections keep the log's own `seq`s, so a session's texts are read from the log."""

    def __init__(self, log: Store, config: Config, *, rescope: bool) -> None:
        self._log = log
        self._expired = activity.expired_through(log.db)
        self.plugins = MemoryPlugins(log.home, config)
        self.plugins.load(STAGES)
        self._db = connect_in_memory()
        initialize(self._db)
        self._rescoper = Rescoper(Store(log.home, self._db), self.plugins) if rescope else None

    def close(self) -> None:
        self.plugins.close()
        self._db.close()

    def follows(self) -> set[str]:
        return {name for each in self.plugins.projections.values() for name in each.follows}

    def learn(self, logged: Record) -> None:
        """Take in an event. What was really delivered is no part of this choice's past."""
        record = self._retold(logged)
        if record is None or isinstance(record.event, BlockDelivered):
            return
        if isinstance(record.event, PromptSubmitted):
            self.plugins.catch_up()  # As in the hook, a projection never has the prompt at hand.
        self.plugins.see(record)
        # A window with a prompt that has expired is never replayed, so its state is of no use.
        if record.seq > self._expired or record.event.type not in sessions.READS:
            self._apply(record)

    def has(self, record: Record, habit: str) -> bool:
        """Whether a habit is in the main window of this record's session."""
        window = sessions.load(self._db, record.host, record.session)[1]
        return any(shown.partition(SPLIT)[0] == habit for shown in window.shown)

    def prompt(self, record: Record, event: PromptClassified, words: str) -> Recalled:
        """Take in a person's prompt, and answer it as the hook would."""
        session = sessions.load(self._db, record.host, record.session)[0]
        before = intake.said_before(self._log, session, words)
        self.learn(record)
        return self.deliver(record, words, before, event.language)

    def deliver(
        self, logged: Record, prompt: str | None = None, before: str = "", spoken: str = ""
    ) -> Recalled:
        """With no `prompt`, only the brief is due."""
        record = self._retold(logged)
        if not (record and record.project):
            return Recalled()
        place = places.with_keys(self._db, [record.project])
        habits = Eligible(self._db, Reach(place.ids, to_ms(record.time)))
        if not habits:
            return Recalled()
        self.plugins.now = record.time
        session, window = sessions.load(self._db, record.host, record.session, record.agent)
        recalled = recall_for(
            self.plugins,
            habits,
            window,
            prompt=prompt,
            matches=retrieve(self.plugins, habits, prompt, before) if prompt else [],
            spoken=spoken or session.language,
            excess=usual_excess,
        )
        delivered = BlockDelivered(
            standing=tuple(recalled.standing),
            reminders=tuple(match.habit for match in recalled.reminders),
            brief=not window.briefed,
        )
        self._apply(record.replace(event=delivered))
        return recalled

    def _retold(self, record: Record) -> Record | None:
        return self._rescoper.retell(record) if self._rescoper else record

    def _apply(self, record: Record) -> None:
        where = Where(record.host, record.session, record.agent, record.project)
        row, texts = entry(record.event, where, key=record.key, time=record.time)
        if isinstance(record.event, CorrectionRecorded | HabitEdited):
            put_texts(self._db, record.seq, texts)
        projections.apply(self._db, [row._replace(seq=record.seq)])

"""Three machines with wrong clocks, behind a sync tool that is late, partial and forgetful."""

import os
import random
import secrets
import shutil
from contextlib import ExitStack

import attrs
import pytest

from otw.store import clock, erase, replay
from otw.store.log import Store, quote_digest
from otw.store.queries import records
from otw.store.rows import DAY_MS, GLOBAL, Where, entry, from_ms
from otw.sync import exchange, joining
from otw.sync.parcels import Key
from otw_events.checks import Check, CheckOverridden
from otw_events.habits import CorrectionRecorded, CorrectionWithdrawn, HabitEdited
from support.stores import files_containing

STEPS = 60
START = 1_800_000_000_000


class World:
    def __init__(self, root, seed, stack):
        self.chance, self.key, self.root = random.Random(seed), Key.new(), root
        self.now, self.made = START, 0
        self.skews = [0, self.chance.choice([0, -400 * DAY_MS]), self.chance.choice([0, DAY_MS])]
        self.folders = [root / f"folder{n}" / "otw-sync" for n in range(3)]
        self.stores = []
        for n, folder in enumerate(self.folders):
            store = stack.enter_context(Store.open(str(root / f"home{n}"), create=True))
            store.db.execute("PRAGMA synchronous = OFF")
            joining.join(store, folder, self.key.text, str)
            self.stores.append(store)
        self.every_file = {}
        self.forgotten, self.spared = set(), set()

    def word(self):
        self.made += 1
        return "zq" + "".join(self.chance.choices("bcdfghjklmnpvwx", k=9))

    def step(self):
        n = self.chance.randrange(3)
        self.now = START + self.skews[n] + self.made // 4  # Slow, so that stamps often tie.
        store = self.stores[n]
        standing = list(records.every_record(store.db))
        if not standing or self.chance.random() < 0.15:
            self.say(store, None)
        elif self.chance.random() < 0.45:
            self.carry(n)
            self.sync(n)
        else:
            acts = [self.say, self.edit, self.edit, self.edit, self.forget, self.undo, self.retire]
            self.chance.choice(acts)(store, self.chance.choice(standing))

    def say(self, store, earlier):
        """Ids come from a small pool, so that the machines' collide."""
        pool = (f"c{n}" for n in self.chance.sample(range(STEPS), STEPS))
        id_ = next(each for each in pool if not self.is_used(store, each))
        quote = self.chance.choice([self.word(), self.word(), self.word(), "the usual words"])
        event = CorrectionRecorded(
            id=id_, habit=id_, said=from_ms(self.now), quote=quote, held=self.chance.random() < 0.2
        ).replace(digest=quote_digest(store, quote), cues=(f"cue{self.made}",))
        if earlier:
            event = event.replace(**{self.chance.choice(["habit", "replaces"]): earlier.habit})
        if event.habit == id_ and quote != "the usual words":
            self.spared.add(quote)
        # The time makes a record's name, and two people do not speak in one millisecond.
        event = event.replace(said=from_ms(self.now + self.stores.index(store) + 3 * self.made))
        store.append(entry(event, Where(project=earlier.project if earlier else GLOBAL)))

    def is_used(self, store, id_):
        query = "SELECT 1 FROM events WHERE instr(data, ?)"
        return store.db.execute(query, (f'"{id_}"',)).fetchall()

    def edit(self, store, record):
        words, flag = self.word(), self.chance.random() < 0.5
        change = self.chance.choice(
            [
                {"quote": words, "reworded": True, "digest": quote_digest(store, words)},
                {"check": Check(on="command", starts=(words,)), "checks_on": "command"},
                {"checks_on": "nothing"},
                *({name: flag} for name in ("held", "pinned", "lasting", "check_off")),
                {"kind": "style", "judge": "model"},
                {"kind": "safety"},
            ]
        )
        if "quote" in change:
            self.spared -= {each.quote for each in records.records_of(store.db, record.habit)}
        where = Where(project=self.chance.choice([record.project, GLOBAL, "shop"]))
        store.append(entry(HabitEdited(habit=record.habit, **change), where))

    def retire(self, store, record):
        store.append(entry(CheckOverridden(habit=record.habit, retired=True)))

    def forget(self, store, record):
        said = records.records_of(store.db, record.habit)
        self.forgotten |= {each.quote for each in said} - {"the usual words"}
        self.spared -= self.first_words(store, said)
        erase.begin(store, erase.describe(store, [each.id for each in said]))
        erase.finish(store)

    def undo(self, store, record):
        self.spared -= self.first_words(store, [record])
        erasure = erase.describe(store, [record.id])
        store.append(entry(CorrectionWithdrawn(ids=(record.id,))), entry(erasure))
        erase.finish(store)

    def first_words(self, store, said):
        return {store.texts(each.seq).get("quote") for each in said}

    def carry(self, n):
        """Any file that ever was may turn up, whole or not, and any may be missing for a while."""
        for name, content in self.every_file.items():
            path, luck = self.folders[n] / name, self.chance.random()
            if luck < 0.5:
                path.write_bytes(content if luck < 0.45 else content[: len(content) // 2])
            elif luck < 0.6:
                path.unlink(missing_ok=True)

    def sync(self, n):
        outcome = exchange.sync(self.stores[n])
        for path in self.folders[n].iterdir():
            self.every_file.setdefault(path.name, path.read_bytes())
        return outcome

    def settle(self):
        """The sync tool catches up, and from now on carries each change at once."""
        for name, content in self.every_file.items():
            (self.folders[2] / name).write_bytes(content)
        for _ in range(5):
            busy = False
            for n in range(3):
                shutil.rmtree(self.folders[n])
                shutil.copytree(self.folders[n - 1], self.folders[n])
                outcome = self.sync(n)
                assert outcome.state.problems == ()
                busy |= bool(outcome.received or outcome.sent)
            if not busy:
                return
        pytest.fail("the machines never fall quiet")


def habits_of(store):
    """Short ids differ where they collided, so a record is known by the time that it was said."""
    found = list(records.every_record(store.db))
    habits = {}
    for record in found:
        habits.setdefault(record.habit, set()).add(record.time)
    return {
        (record.time, field): value
        for record in found
        for field, value in attrs.asdict(record).items()
        if field not in {"seq", "id", "host", "digest", "habit", "replaces"}
    } | {(r.time, "ties"): (habits[r.habit], habits.get(r.replaces)) for r in found}


@pytest.mark.parametrize("seed", range(8))
def test_three_machines_end_with_the_same_habits_and_no_forgotten_word(tmp_path, monkeypatch, seed):
    ids = random.Random(seed)
    monkeypatch.setattr(os, "urandom", ids.randbytes)
    monkeypatch.setattr(secrets, "token_hex", lambda size: ids.randbytes(size).hex())
    with ExitStack() as stack:
        world = World(tmp_path, seed, stack)
        monkeypatch.setattr(clock, "now", lambda: world.now)
        for _ in range(STEPS):
            world.step()
        world.settle()

        first, *others = states = [habits_of(store) for store in world.stores]
        assert first
        for other in others:
            assert other == first
        for store in world.stores:
            replay.rebuild(store)
        assert [habits_of(store) for store in world.stores] == states
        for store in world.stores:
            kept = {body for (body,) in store.db.execute("SELECT body FROM texts")}
            assert world.spared <= kept

    parcels = repr([world.key.open(path.read_bytes()) for path in world.folders[2].iterdir()])
    assert all(word in parcels for word in world.spared)
    for word in world.forgotten:
        assert word not in parcels
        assert files_containing(tmp_path, word) == []


def test_a_machine_merges_its_own_small_files(tmp_path):
    with ExitStack() as stack:
        world = World(tmp_path, 0, stack)
        for _ in range(2 * exchange.MAX_OWN_FILES):
            world.say(world.stores[0], None)
            world.sync(0)
        assert len(list(world.folders[0].iterdir())) <= exchange.MAX_OWN_FILES
        shutil.copytree(world.folders[0], world.folders[1], dirs_exist_ok=True)
        assert world.sync(1).received >= 2 * exchange.MAX_OWN_FILES

"""Whether the store loses an event under load or in a crash, and how large it grows.

    python benchmarks/store.py crowd [--processes 16] [--hooks 100]
    python benchmarks/store.py kills [--kills 200]
    python benchmarks/store.py year [--days 365]

Each prints its figures, and ends with status 1 if the store broke a promise.
"""

import argparse
import json
import random
import re
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from itertools import islice
from pathlib import Path

import psutil
import traffic

from otw import config
from otw.store import erase, projections, reading, spool
from otw.store.expiry import expire
from otw.store.log import Store
from otw.store.projections import queue
from otw.store.recover import problems
from otw.store.replay import rebuild
from otw.testing import Sandbox

EVENTS_A_DAY = 2000
KEEP_DAYS = 30
MAX_MEGABYTES = 250
SAMPLE_SECONDS = 0.1
PATIENCE_SECONDS = 300
FILLER_EVENTS = 5000
"""Enough that a rebuild or a scrub lasts long enough to be killed in the middle."""
CORRECTION = "No, don't use npm here. Always use pnpm for package number {}."


def crowd(box: Sandbox, processes: int, hooks: int) -> list[str]:
    """Many hooks at once on a store that does not exist yet, with real workers."""
    del box.env["OTW_WORKER"]

    def fire(process: int) -> list[str]:
        texts = [CORRECTION.format(f"{process}-{n}") for n in range(hooks)]
        for n, text in enumerate(texts):
            if n % 2:
                box.prompt(text, session=str(process))
            else:
                box.stop(text, session=str(process))
        return texts

    counts = []
    with ThreadPoolExecutor(processes) as pool:
        runs = [pool.submit(fire, process) for process in range(processes)]
        while not all(run.done() for run in runs):
            counts.append(_count_workers(box))
    fired = [text for run in runs for text in run.result()]
    # A worker outlives its hook, and may not even have begun when the last hook answers.
    deadline = time.monotonic() + PATIENCE_SECONDS
    while (_has_work(box) or _workers(box)) and time.monotonic() < deadline:
        counts.append(_count_workers(box))
    working, alive = map(max, zip((0, 0), *counts, strict=True))
    print(f"{len(fired):,} hooks. Faults noted: {', '.join(box.faults()) or 'none'}")
    print(f"Most workers at once: {working} at work, {alive} with those that start and give way.")
    # Samples can miss a short shift, so it is the empty queue that shows that there was one.
    broken = ["the workers left work undone"] * _has_work(box)
    broken += [f"{working} workers were at work"] * (working > 1)
    return broken + _broken_promises(box, fired)


def _has_work(box: Sandbox) -> bool:
    spooled = spool.paths(str(box.home))  # First, since work moves from there to the queue.
    with Store.open(str(box.home)) as store:
        return bool(spooled) or queue.has_work(store.db, provisional=False)


def _count_workers(box: Sandbox) -> tuple[int, int]:
    """After a short wait: how many are at work, and how many are alive."""
    time.sleep(SAMPLE_SECONDS)
    workers = _workers(box)
    # Asked twice, so that one which took over from another is not counted with it.
    at_work = list(filter(_is_at_work, list(filter(_is_at_work, workers))))
    return len(at_work), len(workers)


def _workers(box: Sandbox) -> list[psutil.Process]:
    return [
        process
        for process in psutil.process_iter(["cmdline"])
        if "otw.worker" in (process.info["cmdline"] or ()) and _home_of(process) == str(box.home)
    ]


def _home_of(process: psutil.Process) -> str | None:
    with suppress(psutil.Error):
        return process.environ().get("OTW_HOME")
    return None


def _is_at_work(worker: psutil.Process) -> bool:
    """A worker has this file open from when it is let in until its shift ends."""
    with suppress(psutil.Error):
        return any(file.path.endswith("worker-pid.lock") for file in worker.open_files())
    return False


def kills(box: Sandbox, total: int) -> list[str]:
    """Kill the hook, the worker, `forget` and `rebuild` in turn, at random moments."""
    chance, killed = random.Random(1), Counter[str]()
    acknowledged: list[str] = []
    box.stop()
    with Store.open(str(box.home)) as store:
        store.append(*islice(traffic.daily_use(datetime.now(UTC), 10**8), FILLER_EVENTS))
    lasts: dict[str, float] = {}
    for attempt in range(10 * total):
        name = ("hook", "worker", "forget", "rebuild")[attempt % 4]
        text = CORRECTION.format(attempt)
        command, stdin = _victim(box, name, text, acknowledged)
        # Each first runs whole, to be timed. Its first half is spent on imports.
        wait = chance.uniform(0.5, 1) * lasts[name] if name in lasts else None
        began = time.monotonic()
        try:
            subprocess.run(
                command, input=stdin, env=box.env, capture_output=True, timeout=wait, check=True
            )
        except subprocess.TimeoutExpired:
            killed[name] += 1
            lasts[name] *= 1.05  # So the kills move towards its end, whatever the load.
        else:
            lasts[name] = time.monotonic() - began
            acknowledged += [text] * (name == "hook")
        if killed.total() == total:
            break
    box.run("work")
    print(f"Killed: {dict(killed)}. {len(acknowledged):,} hooks were acknowledged.")
    return _broken_promises(box, acknowledged) + _half_forgotten(box)


def _victim(box: Sandbox, name: str, text: str, acknowledged: list[str]) -> tuple[list[str], bytes]:
    if name == "hook":
        event = {"type": "prompt.submitted", "session": "s", "cwd": str(box.project), "text": text}
        return [*box.command("otw-hook"), "plain"], json.dumps(event).encode()
    if name == "worker":
        box.prompt(text, session=f"session {len(acknowledged)}")
        acknowledged.append(text)
        return [sys.executable, "-P", "-m", "otw.worker"], b""
    if name == "forget":
        said = box.fire("prompt.submitted", text=f"otw remember: quokka{len(acknowledged)}x")
        return [*box.command("otw"), "forget", "--yes", said.answer.split()[2].rstrip(":")], b""
    return [*box.command("otw"), "rebuild"], b""


def _half_forgotten(box: Sandbox) -> list[str]:
    """Each habit that `forget` was killed over is either whole, or in no file."""
    kept = set(re.findall(r"quokka\d+x", box.run("export")))
    files = b"".join(path.read_bytes() for path in box.home.rglob("*.db*"))
    found = {mark.decode() for mark in re.findall(rb"quokka\d+x", files)} - kept
    return [f"{mark} was forgotten, and is still on disk" for mark in sorted(found)]


def year(box: Sandbox, days: int) -> list[str]:
    """Heavy use, with text expiring daily as it would. Then one habit is forgotten."""
    home, peak = str(box.home), 0.0
    entries = traffic.daily_use(datetime.now(UTC) - timedelta(days=days), EVENTS_A_DAY)
    with Store.open(home, create=True) as store:
        for days_ago in reversed(range(days)):
            store.append(*islice(entries, EVENTS_A_DAY))
            box.configure(keepDays=KEEP_DAYS + days_ago)
            expire(store, config.load(home).keep_days)
            peak = max(peak, _megabytes(box.home))
        events = reading.last_seq(store.db)
        habit = store.db.execute("SELECT id FROM corrections LIMIT 1").fetchone()
        began = time.process_time()
        erase.begin(store, erase.describe(store, habit))
        erase.finish(store)
        seconds = time.process_time() - began
    print(f"{events:,} events take {peak:.0f} MB. Forgetting a habit takes {seconds:.1f} s of CPU.")
    return [f"over {MAX_MEGABYTES} MB"] * (peak > MAX_MEGABYTES)


def _megabytes(home: Path) -> float:
    return sum(path.stat().st_size for path in home.rglob("*")) / 10**6


def _broken_promises(box: Sandbox, acknowledged: list[str]) -> list[str]:
    with Store.open(str(box.home)) as store:
        db = store.db
        stored = Counter(
            body
            for (body,) in db.execute("SELECT body FROM texts WHERE field IN ('text', 'answer')")
        )
        broken = [
            f"stored {stored[text]} times: {text}" for text in acknowledged if stored[text] != 1
        ]
        twice = db.execute(
            "SELECT json_extract(data, '$.turn') FROM events WHERE type = 'turn.judged'"
            " AND json_extract(data, '$.judge') NOTNULL GROUP BY 1 HAVING count(*) > 1"
        )
        broken += [f"turn {turn} was judged twice" for (turn,) in twice]
        live = _projected(store)
        rebuild(store)
        return broken + problems(store) + ["a rebuild differs"] * (live != _projected(store))


def _projected(store: Store) -> list[set[tuple[object, ...]]]:
    return [set(store.db.execute(f"SELECT * FROM {table}")) for table in projections.TABLES]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=["crowd", "kills", "year"])
    for name, default in {"processes": 16, "hooks": 100, "kills": 200, "days": 365}.items():
        parser.add_argument(f"--{name}", type=int, default=default)
    given = parser.parse_args()
    with Sandbox() as box:
        if given.measure == "crowd":
            broken = crowd(box, given.processes, given.hooks)
        elif given.measure == "kills":
            broken = kills(box, given.kills)
        else:
            broken = year(box, given.days)
    sys.exit("\n".join(broken) or None)


if __name__ == "__main__":
    main()

"""How fast the core projections are rebuilt, and in how much memory.

    python benchmarks/rebuild.py [--events 100000 1000000] [--imported 100000]

Each log is replayed in a process of its own. Rates are events a second of that process's CPU time,
less its start-up. `floor` is the rate of only selecting the same rows and parsing their JSON.
"""

import argparse
import json
import multiprocessing
import resource
import tempfile
import time
from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import islice

import traffic

from otw.store.log import Store
from otw.store.replay import rebuild
from otw.store.rows import Entry

BATCH = 5000
RUNS = 3


def fill(store: Store, entries: Iterator[Entry], events: int) -> None:
    store.current = False  # Leaves the projections to the rebuild.
    for done in range(0, events, BATCH):
        store.append(*islice(entries, min(BATCH, events - done)))


def replay(home: str) -> tuple[float, float, float]:
    """The best rate of a rebuild and of the floor, and the peak memory in MB."""
    rates, floors = [], []
    with Store.open(home) as store:
        for _ in range(RUNS):
            began = time.process_time()
            events = rebuild(store).events
            rebuilt = time.process_time()
            for row in store.db.execute("SELECT * FROM events"):
                json.loads(row[-1])
            rates.append(events / (rebuilt - began))
            floors.append(events / (time.process_time() - rebuilt))
    return max(rates), max(floors), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def measure(name: str, entries: Iterator[Entry], events: int) -> None:
    with tempfile.TemporaryDirectory() as home:
        with Store.open(home, create=True) as store:
            fill(store, entries, events)
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            rate, floor, megabytes = pool.apply(replay, (home,))
    print(f"{name:10}{events:>11,}{rate:>11,.0f}{floor:>11,.0f}{megabytes:>9.0f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--events", type=int, nargs="*", default=[100_000, 1_000_000])
    parser.add_argument("--imported", type=int, nargs="*", default=[100_000])
    arguments = parser.parse_args()
    print(f"{'log':10}{'events':>11}{'a second':>11}{'floor':>11}{'peak MB':>9}")
    for events in arguments.events:
        measure("daily use", traffic.daily_use(datetime(2025, 1, 1, tzinfo=UTC), 2000), events)
    for events in arguments.imported:
        measure("imported", traffic.imported(), events)


if __name__ == "__main__":
    main()

"""What joining a sync costs, and each later sync.

    python benchmarks/sync.py [--habits 10000]

Each figure is the CPU time of a whole `otw` command, with no worker. So joining includes the search
index, which is otherwise left to the background.
"""

import argparse
import resource
import tempfile
from itertools import islice
from pathlib import Path

import traffic

from otw.store.log import Store
from otw.testing import Sandbox


def cost(box: Sandbox, *arguments: str | Path) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    box.run(*arguments)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--habits", type=int, default=10_000)
    habits = parser.parse_args().habits
    with tempfile.TemporaryDirectory() as folder, Sandbox() as desk, Sandbox() as laptop:
        with Store.open(str(desk.home), create=True) as store:
            store.append(*islice(traffic.imported(), habits))
        desk.run("rebuild")
        costs = {"first machine": cost(desk, "sync", folder)}
        key = desk.json("sync", "--show-key")["key"]
        costs["join"] = cost(laptop, "sync", folder, "--key", key)
        costs["nothing new"] = cost(laptop, "sync")
        desk.run("add", "answer in haiku", "--global")
        costs["send one"] = cost(desk, "sync")
        costs["take in one"] = cost(laptop, "sync")
        floor = cost(laptop, "sync", "--show-key")
        joined = laptop.json("status")["corrections"]
        size = sum(path.stat().st_size for path in Path(folder).rglob("*.otw"))
    print(f"{joined:,} records, {size / 1e6:.1f} MB in the folder")
    print(f"{'':16}{'seconds':>9}{'x start-up':>12}")
    for name, seconds in costs.items():
        print(f"{name:16}{seconds:>9.2f}{seconds / floor:>12.1f}")


if __name__ == "__main__":
    main()

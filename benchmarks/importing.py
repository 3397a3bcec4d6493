"""Show that an import's memory does not grow with the file, under a cap on its address space.

    python benchmarks/importing.py [RECORDS]

Linux only. It fails if ten times the records, or a 400 MB file, take a third more memory.
"""

import json
import os
import random
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

ADDRESS_SPACE = 700 * 2**20
MAX_GROWTH = 1.33
FORMS = (
    "never run {0} {1} in this repository",
    "use {0} here, not {1}",
    "keep the {0} module free of {1} imports",
    "I asked for the {0} report, and you changed the {1} page too",
)


def write(path: Path, records: int, padding: int) -> None:
    rng = random.Random(records)
    with path.open("w") as file:
        for number in range(records):
            names = ("".join(rng.choices("bdegiklmnoprstua", k=7)) for _ in range(2))
            record = {"id": f"r{number}", "quote": rng.choice(FORMS).format(*names)}
            print(json.dumps(record | {"request": "add a page " * (1 + padding // 11)}), file=file)


def cap() -> None:
    resource.setrlimit(resource.RLIMIT_AS, (ADDRESS_SPACE, ADDRESS_SPACE))


def measure(records: int, padding: int = 0) -> float:
    with tempfile.TemporaryDirectory() as folder:
        write(file := Path(folder, "in.jsonl"), records, padding)
        pid = subprocess.Popen(
            [Path(sys.executable).with_name("otw"), "import", file, "--cwd", folder],
            env=os.environ | {"OTW_HOME": f"{folder}/home", "OTW_WORKER": "off"},
            stdout=subprocess.DEVNULL,
            preexec_fn=cap,  # noqa: PLW1509
        ).pid
        _, status, usage = os.wait4(pid, 0)
        if status:
            sys.exit(f"The import of {records:,} records failed.")
        peak, cpu = usage.ru_maxrss / 1024, usage.ru_utime + usage.ru_stime
        size = file.stat().st_size / 1e6
    print(f"{records:>9,} records {size:>6.0f} MB file {peak:>6.0f} MB peak {cpu:>6.1f} s of CPU")
    return peak


if __name__ == "__main__":
    usual = int(sys.argv[1]) if sys.argv[1:] else 10_000
    base, *larger = measure(usual), measure(10 * usual), measure(400, 1_000_000)
    if max(larger) > MAX_GROWTH * base:
        sys.exit("Memory grew with the file.")

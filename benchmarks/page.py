"""How long each screen of `otw ui` takes on a large store.

    python benchmarks/page.py [--habits 10000] [--days 365]

It prints the median of each screen's wall time and of the server's CPU time, and the latter as a
multiple of Python's start-up in the same run.
"""

import argparse
import json
import statistics
import subprocess
import sys
import time
from datetime import UTC, datetime, timedelta
from http.client import HTTPConnection
from itertools import chain, islice
from urllib.parse import urlsplit

import psutil
import traffic

from otw.store.expiry import expire
from otw.store.log import Store
from otw.testing import Sandbox

EVENTS_A_DAY = 2000
KEEP_DAYS = 30
BATCH = 5000
RUNS = 5


def fill(box: Sandbox, habits: int, days: int) -> str:
    """Returns the habit that was shown longest."""
    now = datetime.now(UTC)
    used = islice(traffic.daily_use(now - timedelta(days=days), EVENTS_A_DAY), days * EVENTS_A_DAY)
    entries = chain(islice(traffic.imported(), habits), used)
    with Store.open(str(box.home), create=True) as store:
        while batch := list(islice(entries, BATCH)):
            store.append(*batch)
        expire(store, KEEP_DAYS)
        return str(store.db.execute("SELECT habit FROM given ORDER BY first - last").fetchone()[0])


def measure(url: str, server: psutil.Process) -> tuple[float, float]:
    parts, walls, cpus = urlsplit(url), [], []
    for _ in range(RUNS):
        connection = HTTPConnection(parts.netloc)
        cpu, start = sum(server.cpu_times()[:2]), time.perf_counter()
        connection.request("GET", f"{parts.path}?{parts.query}")
        answer = connection.getresponse()
        answer.read()
        walls.append(time.perf_counter() - start)
        cpus.append(sum(server.cpu_times()[:2]) - cpu)
        connection.close()
        if answer.status != 200:
            sys.exit(f"{parts.path} answered {answer.status}")
    return statistics.median(walls), statistics.median(cpus)


def python_start() -> float:
    start = time.perf_counter()
    subprocess.run([sys.executable, "-c", "pass"], check=True)
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--habits", type=int, default=10_000)
    parser.add_argument("--days", type=int, default=365)
    options = parser.parse_args()
    with Sandbox() as box:
        habit = fill(box, options.habits, options.days)
        unit = min(python_start() for _ in range(RUNS))
        screens = {
            "habits": "",
            "habits, searched": "?q=old+script&page=9",
            "a habit": f"habit/{habit}",
            "review": "review",
            "review, tidy-ups": "review/tidy/items",
            "is it working?": "working?weeks=52",
            "activity": "activity",
            "settings": "settings",
        }
        command = [*box.command("otw"), "ui", "--no-open", "--json"]
        with psutil.Popen(command, stdout=subprocess.PIPE, env=box.env, cwd=box.project) as server:
            try:
                url = json.loads(server.stdout.readline())["url"]
                for name, path in screens.items():
                    wall, cpu = measure(url + path, server)
                    print(f"{name:18}{wall:6.3f} s,{cpu:6.2f} s of CPU,{cpu / unit:5.1f}x")
            finally:
                server.terminate()


if __name__ == "__main__":
    main()

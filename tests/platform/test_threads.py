import subprocess
import sys

# Classes are handed to attrs on first use, so only a new process has the race.
RACE = """
import sys, threading
from concurrent.futures import ThreadPoolExecutor
from otw.api import Verdict

sys.setswitchinterval(1e-6)
start = threading.Barrier(8)

def make(number):
    start.wait()
    return Verdict(quote=str(number)).quote

with ThreadPoolExecutor(8) as pool:
    print(*pool.map(make, range(8)))
"""


def test_a_plugins_threads_may_be_the_first_to_make_a_value():
    for _ in range(5):
        done = subprocess.run([sys.executable, "-c", RACE], capture_output=True, check=False)

        assert (done.stdout.split(), done.stderr) == ([b"%d" % n for n in range(8)], b"")

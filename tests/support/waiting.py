"""Wait for what another process does."""

import time

PATIENCE_SECONDS = 120
"""A process that a test expects to be killed must sleep for longer than this."""
POLL_SECONDS = 0.1


def eventually(condition, describe=lambda: "It never happened."):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (result := condition()):
        assert time.monotonic() < deadline, describe()
        time.sleep(POLL_SECONDS)
    return result

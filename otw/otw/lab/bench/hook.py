"""`otw-hook` on a throwaway store: `python -m otw.lab.bench.hook STORE HOST`.

The host itself runs with `OTW_OFF`, which silences any other hook of otw's that it might find.
"""

import os
import sys

import otw_launch

DEADLINE_SECONDS = 8
"""Longer than usual, since a slow machine is not what is measured, but within a host's timeout."""

if __name__ == "__main__":
    for name in [name for name in os.environ if name.startswith("OTW_")]:
        del os.environ[name]
    os.environ.update(
        OTW_HOME=sys.argv.pop(1), OTW_WORKER="off", OTW_DEADLINE=str(DEADLINE_SECONDS)
    )
    otw_launch.hook()

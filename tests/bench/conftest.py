import sys

import pytest

from support.machine import Machine


@pytest.fixture
def machine(tmp_path):
    if sys.platform == "win32":
        pytest.skip("the user's own hooks here are for a POSIX shell")
    with Machine(tmp_path) as machine:
        yield machine

import sys

import pytest

from support.machine import HOSTS, Machine


@pytest.fixture
def machine(tmp_path):
    if sys.platform == "win32":
        pytest.skip("the scripted calls are for a POSIX shell")
    with Machine(tmp_path) as machine:
        yield machine


@pytest.fixture(params=HOSTS)
def host(request, machine):
    """Each real host in turn, with otw installed."""
    return machine.install(request.param)

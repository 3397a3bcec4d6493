import signal

import pytest
from hypothesis import HealthCheck, settings

from otw.testing import Sandbox

settings.register_profile(
    "otw",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=100,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("otw")


# A suite that was started in the background ignores Ctrl-C, and so would every process it starts.
signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_collection_modifyitems(items):
    """The hosts are other people's programs, and on a busy machine they drop a key now and then."""
    for item in items:
        if "real_" in item.path.name:
            item.add_marker(pytest.mark.flaky(reruns=2))


@pytest.fixture
def sandbox(tmp_path):
    with Sandbox(tmp_path / "sandbox") as sandbox:
        yield sandbox

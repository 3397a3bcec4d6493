import pkgutil
import signal
import time
from contextlib import suppress
from importlib import import_module

import pytest
from hypothesis import HealthCheck, settings

from otw.testing import Sandbox

PACKAGES = ("otw", "otw_events", "otw_hostadapters", "otw_plugins", "otw_policies")
DAY_SECONDS = 86_400
LONGEST_TEST_SECONDS = 120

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


@pytest.fixture(scope="session", autouse=True)
def _same_examples_in_any_order():
    """Hypothesis draws on the constants of the modules that are loaded, and otw loads lazily."""
    for package in PACKAGES:
        for module in pkgutil.walk_packages(import_module(package).__path__, f"{package}."):
            with suppress(ModuleNotFoundError):  # It needs an extra.
                import_module(module.name)


@pytest.fixture
def within_one_day():
    """The day's spending starts again at midnight UTC, so wait for one that is near."""
    left = DAY_SECONDS - time.time() % DAY_SECONDS
    if left < LONGEST_TEST_SECONDS:
        time.sleep(left + 1)


@pytest.fixture
def sandbox(tmp_path):
    with Sandbox(tmp_path / "sandbox") as sandbox:
        yield sandbox

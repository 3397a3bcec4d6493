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


@pytest.fixture
def sandbox(tmp_path):
    with Sandbox(tmp_path / "sandbox") as sandbox:
        yield sandbox

import pytest

from support.stores import install_judge


@pytest.fixture
def box(sandbox):
    """A sandbox whose judge finds a correction in each line that starts with "no," or "once,"."""
    install_judge(sandbox)
    return sandbox

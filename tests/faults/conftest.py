import pytest

from otw.processes.stopping import stop_worker
from support.troubles import FakeClaude


@pytest.fixture
def sandbox(sandbox):
    """With a retriever that has no index to build, since that is most of a short test's time."""
    sandbox.configure(stages={"retriever": "tfidf"})
    yield sandbox
    stop_worker(str(sandbox.home))


@pytest.fixture
def cli(sandbox):
    """A stand-in for `claude`, as the judge of every host's turns."""
    sandbox.configure(stages={"judge": "claude"})
    return FakeClaude(sandbox)

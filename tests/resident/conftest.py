import pytest

from otw.processes.stopping import stop_worker
from otw.store.locks import lock
from support.installing import installed  # noqa: F401
from support.troubles import QUOTE, otw


@pytest.fixture
def sandbox(sandbox):
    """With one habit, and hooks as users have them. The worker's lock is taken, so none starts."""
    sandbox.configure(stages={"retriever": "tfidf"})
    otw(sandbox, "add", QUOTE)
    del sandbox.env["OTW_WORKER"]
    with lock(str(sandbox.home), "worker"):
        yield sandbox
    stop_worker(str(sandbox.home))

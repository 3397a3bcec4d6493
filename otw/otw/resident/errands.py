"""What the resident does between hooks."""

import os
import sqlite3

from otw.learning.queued import triage
from otw.pipeline import admit
from otw.pipeline.memory import LOCK_WAIT_SECONDS, Memory
from otw.pipeline.recall import retrieve
from otw.plugin_host.discovery import BUILT_IN, installed
from otw.plugin_host.registry import Plugins
from otw.plugin_host.time_limit import time_limit
from otw.processes import spawn
from otw.processes.stopping import is_starting
from otw.store import clock
from otw.store.db import StoreError, database_file
from otw.store.locks import lock
from otw.store.queries import transcripts
from otw.store.queries.eligible import Eligible
from otw.store.queries.live import Reach
from otw.worker.judging import is_due
from otw.worker.transcripts import read_settled

MOST_BYTES = 2 * 1024 * 1024
"""Of a transcript. Hooks wait meanwhile, and the memory would not come back."""
_STAGES = ("history", "judge", "origin")


def warm_up(memory: Memory) -> None:
    """Load the search model while the user types the first prompt."""
    settings, valid = admit.settings(memory.home)
    _, package = installed().get(("retriever", settings.stages["retriever"]), ("", ""))
    if valid and settings.recall and package == BUILT_IN and memory.open_store:
        plugins = Plugins(memory.home, settings, time_limit, memory.plugins)
        retrieve(plugins, Eligible(memory.open_store.db, Reach((), clock.now())), "run the tests")


def prepare_turns(memory: Memory) -> None:
    """Do the quick part of the worker's job, so that none is started for nothing.

    Most turns end with a few lines of transcript to read and a prompt that triage lets go. Starting
    a process for that would cost more than all of the turn's hooks.
    """
    settings, valid = admit.settings(memory.home)
    plugins = Plugins(memory.home, settings, time_limit, memory.plugins)
    if is_starting(memory.home) or not (valid and os.path.exists(database_file(memory.home))):
        return
    if _has_third_parties(plugins) or _leaves_work(memory, plugins):
        spawn.start(memory.home)


def _has_third_parties(plugins: Plugins) -> bool:
    """Theirs may be as slow and as large as they like."""
    return any(
        stage in _STAGES and package != BUILT_IN and plugins.is_selected(stage, name)
        for (stage, name), (_, package) in installed().items()
    )


def _leaves_work(memory: Memory, plugins: Plugins) -> bool:
    try:
        with lock(memory.home, "worker", wait=False) as taken:
            store = memory.store(LOCK_WAIT_SECONDS)
            if not taken or not plugins.config.capture or "" in store.pauses():
                return False  # A worker looks at the queue again before it ends.
            read_settled(store, plugins, MOST_BYTES)
            triage(store, plugins)
            return bool(transcripts.unread(store.db)) or is_due(store, plugins)
    except (StoreError, sqlite3.Error, OSError):
        return True

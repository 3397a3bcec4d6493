"""Errors from every command end here, as a cause and a fix."""

import sqlite3
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from otw import config
from otw.actions.advice import advice
from otw.actions.workspace import Refusal, tilde
from otw.plugin_host.registry import PluginFault
from otw.store.db import StoreError, fault_code
from otw_policies.recall.quoting import printable


@contextmanager
def reported() -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:  # As after `| head`. click ends quietly.
        raise
    except (Refusal, PluginFault, StoreError, sqlite3.Error, OSError) as error:
        if config.debugging():
            raise
        sys.exit(f"otw: {printable(_describe(error), lines=True)}")


def _describe(error: Exception) -> str:
    if isinstance(error, PluginFault):
        return " ".join(advice(error.code, error.owner))
    if isinstance(error, OSError):
        return ": ".join(filter(None, (str(error.filename or ""), error.strerror or str(error))))
    if code := fault_code(error):
        return f"{tilde(config.home())}: {' '.join(advice(code))}"
    return str(error)

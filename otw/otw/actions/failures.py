"""What can go wrong with an action through no fault of otw's, and how to tell the user."""

import sqlite3

from otw import config
from otw.actions.advice import advice
from otw.actions.workspace import Refusal, tilde
from otw.plugin_host.registry import PluginFault
from otw.store.db import StoreError, fault_code

FAILURES = (Refusal, PluginFault, StoreError, sqlite3.Error, OSError)


def describe_failure(error: Exception) -> str:
    if isinstance(error, PluginFault):
        return " ".join(advice(error.code, error.owner))
    if isinstance(error, OSError):
        return ": ".join(filter(None, (str(error.filename or ""), error.strerror or str(error))))
    if code := fault_code(error):
        return f"{tilde(config.home())}: {' '.join(advice(code))}"
    return str(error)

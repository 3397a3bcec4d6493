"""Errors from every command end here, as a cause and a fix."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from otw import config
from otw.actions.failures import FAILURES, describe_failure
from otw_policies.recall.quoting import printable


@contextmanager
def reported() -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:  # As after `| head`. click ends quietly.
        raise
    except FAILURES as error:
        if config.debugging():
            raise
        sys.exit(f"otw: {printable(describe_failure(error), lines=True)}")

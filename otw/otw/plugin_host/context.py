"""What a plugin may know about the run that it is part of."""

import os
import sqlite3
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any

from otw.files import connect


class Context:
    """Passed to any hook that names it. Tests of a plugin may make their own."""

    def __init__(
        self,
        *,
        settings: Mapping[str, Any] | None = None,
        now: datetime | None = None,
        env: Mapping[str, str] | None = None,
        cache: str = "",
        projection_file: str = "",
    ) -> None:
        self.settings: Mapping[str, Any] = settings or {}
        """The plugin's own settings, from `plugins.NAME` in the config."""
        self.now = now or datetime.now(UTC)
        self.env: Mapping[str, str] = os.environ if env is None else env
        """The caller's environment. It holds keys and tokens: never store or log it."""
        self.cache = cache
        """A folder, perhaps not yet made, for files such as models. Never put users' text there."""
        self.tokens = 0
        """What a judge's call cost. A judge adds to it, whether or not the call succeeds."""
        self._projection_file = projection_file
        self._projection: sqlite3.Connection | None = None

    def projection(self) -> sqlite3.Connection | None:
        """Open the plugin's projection for reading. It can lag behind the log, or be missing."""
        if self._projection is None and os.path.exists(self._projection_file):
            self._projection = connect(self._projection_file, "ro")
        return self._projection

    def close(self) -> None:
        """Let go of the projection. otw does this after each call, and a plugin never does."""
        if self._projection is not None:
            self._projection.close()
            self._projection = None


class Unavailable(Exception):
    """A judge's "not now": its turns stay queued, and otw tries again after a growing pause.

    From `otw_run_trial`, it keeps the call from being scored.

    `reason` is shown to the user and stored, so it is a fixed phrase such as `logged-out`,
    `rate-limited`, `timed-out` or `bad-answer`, and never a program's output.
    """

    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.reason = reason

"""The shared folder. Each file is written once, under a new name, and never changed."""

import os
import secrets
import threading
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from pathlib import Path
from typing import TypeVar

from otw.files import private
from otw.sync.parcels import Unreadable
from otw.sync.schedule import SyncFailed

NAME = "otw-sync"
SUFFIX = ".otw"
MAX_FILE_BYTES = 64 * 1024 * 1024
PATIENCE_SECONDS = 30.0

_T = TypeVar("_T")


class Folder:
    def __init__(self, path: str | Path, machine: str) -> None:
        chosen = Path(path)
        self.path = chosen if chosen.name == NAME else chosen / NAME
        self._machine = machine

    def exists(self) -> bool:
        return self._patiently(self.path.is_dir)

    def make(self, *, with_parent: bool = False) -> None:
        """A folder that is missing above it may be a disk that is not mounted."""
        for path in (self.path.parent, self.path) if with_parent else (self.path,):
            self._patiently(partial(path.mkdir, 0o700, exist_ok=True))

    def files(self) -> dict[str, tuple[int, ...]]:
        """By name, what changes when the file does. Sync tools hide their unfinished copies."""

        def scan() -> dict[str, tuple[int, ...]]:
            with os.scandir(self.path) as found:
                ours = (f for f in found if SUFFIX in f.name and not f.name.startswith((".", "~")))
                stats = {file.name: file.stat() for file in ours if file.is_file()}
            return {n: (s.st_size, s.st_mtime_ns, s.st_ctime_ns) for n, s in sorted(stats.items())}

        return self._patiently(scan)

    def read(self, name: str) -> bytes | None:
        """`None` if it has been deleted since it was listed."""

        def load() -> bytes | None:
            try:
                if (path := self.path / name).stat().st_size > MAX_FILE_BYTES:
                    raise Unreadable(f"is larger than {MAX_FILE_BYTES >> 20} MB")
                return path.read_bytes()
            except FileNotFoundError:
                return None
            except OSError as error:
                raise Unreadable(f"could not be read ({error.strerror})") from error

        return self._patiently(load)

    def new_name(self) -> str:
        return f"{self._machine}-{secrets.token_hex(8)}{SUFFIX}"

    def is_own(self, name: str) -> bool:
        return name.startswith(f"{self._machine}-")

    def write(self, name: str, content: bytes) -> None:
        def put() -> None:
            draft = self.path / f".{self._machine}.tmp"
            try:
                with open(draft, "wb", opener=private) as file:
                    file.write(content)
                    file.flush()
                    os.fsync(file.fileno())
                draft.replace(self.path / name)
            finally:
                draft.unlink(missing_ok=True)

        if len(content) > MAX_FILE_BYTES:
            raise SyncFailed(f"the habits take more than {MAX_FILE_BYTES >> 20} MB. Forget some.")
        self._patiently(put)

    def delete(self, name: str) -> None:
        self._patiently(lambda: (self.path / name).unlink(missing_ok=True))

    def _patiently(self, action: Callable[[], _T]) -> _T:
        """A call to a dead network disk never returns, so it gets a thread that can be left."""
        outcome: Future[_T] = Future()

        def run() -> None:
            try:
                outcome.set_result(action())
            except (OSError, Unreadable) as error:
                outcome.set_exception(error)

        threading.Thread(target=run, daemon=True).start()
        try:
            return outcome.result(PATIENCE_SECONDS)
        except OSError as error:
            cause = error.strerror or "It does not answer"
            raise SyncFailed(
                f"can't use {self.path}: {cause}. Mount or restore it, and run `otw sync`."
            ) from error

"""Files that a command writes where the user says. None is overwritten unless otw wrote it."""

import os
import shutil
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import BinaryIO

from otw.actions.workspace import Refusal


def require_own(path: Path, is_own: Callable[[BinaryIO], bool], what: str) -> None:
    """`what` names the kind of file that `is_own` knows, as in "an export"."""
    if path.is_file() and path.stat().st_size:
        with path.open("rb") as file:
            if not is_own(file):
                raise Refusal(
                    f"{path} is not {what} of otw's, so it was left as it is."
                    " Name another file, or delete this one first."
                )


def write_whole(path: Path, chunks: Iterable[bytes], *, private: bool) -> None:
    """Leave the old file or the new one, whatever goes wrong. A link is followed."""
    if path.exists() and not path.is_file():  # A pipe or a terminal.
        with path.open("wb") as stream:
            stream.writelines(chunks)
        return
    path = Path(os.path.realpath(path))
    if not path.parent.is_dir():
        raise Refusal(f"{path.parent} is not a folder, so {path.name} cannot be written there.")
    if path.exists() and not os.access(path, os.W_OK):
        raise Refusal(f"{path} is read-only.")
    draft = path.with_name(f".otw-{os.urandom(6).hex()}")
    mode = 0o600 if private else 0o666
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.writelines(chunks)
        if path.exists() and not private:
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)

"""Pauses as files, which hold at once and can be read whatever has locked the database."""

from pathlib import Path

from otw.files import make_folder

FOLDER = "paused"
_EVERYWHERE = "everywhere"
_ON, _OFF = ".on", ".off"


def marked(home: str) -> dict[str, bool]:
    """Whether otw is paused, by a project's key or, for everywhere, by `""`."""
    marks = sorted(Path(home, FOLDER).glob("*.o[nf]*"))  # While both exist, `.on` counts.
    return {"" if mark.stem == _EVERYWHERE else mark.stem: mark.suffix == _ON for mark in marks}


def mark(home: str, project: str, *, paused: bool) -> None:
    stem = Path(home, FOLDER, project or _EVERYWHERE)
    new, old = (_ON, _OFF) if paused else (_OFF, _ON)
    make_folder(str(stem.parent))
    stem.with_suffix(new).touch(0o600)
    stem.with_suffix(old).unlink(missing_ok=True)

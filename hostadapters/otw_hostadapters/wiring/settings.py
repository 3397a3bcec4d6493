"""A host's JSON settings, with a receipt that lets uninstall put back exactly what install found.

The settings alone cannot tell whether an empty `"hooks": {}`, the file or its folder was there
before. With no receipt, whatever otw's leaving makes empty is removed, except folders and links.
"""

import hashlib
import json
from pathlib import Path
from typing import Any

from otw_hostadapters.tails import read_saved
from otw_hostadapters.wiring.document import Document, Pointer
from otw_hostadapters.wiring.files import Unchangeable, UserFile
from otw_hostadapters.wiring.receipts import Receipt, missing_folders, remove_folders

NEW_FILE = "{}\n"
REPAIR = "Repair the file, and run this command again."
KINDS: dict[type, str] = {dict: "an object", list: "a list"}


class Settings:
    """Raises `Unchangeable` wherever the file is not what a host could read."""

    def __init__(self, path: Path, cache: str = "") -> None:
        self.file = UserFile(path)
        self._was_blank = not self.file.text.strip()
        try:
            self.document = Document(self.file.text + NEW_FILE * self._was_blank)
        except json.JSONDecodeError as error:
            problem = f"is not valid JSON ({error.msg}, line {error.lineno})"
            raise Unchangeable(path, problem, REPAIR) from None
        except RecursionError:
            raise Unchangeable(path, "is nested too deeply", REPAIR) from None
        self.expect((), dict)
        self._kept = Receipt(self.file.target, cache)
        self._receipt = self._kept.read()

    def expect(self, pointer: Pointer, kind: type) -> Any:
        """Read an object or a list. One that is missing reads as empty."""
        value = self.document.get(pointer, kind())
        if not isinstance(value, kind):
            place = f'"{".".join(map(str, pointer))}"' if pointer else "top level"
            raise Unchangeable(
                self.file.path, f"does not have {KINDS[kind]} as its {place}", REPAIR
            )
        return value

    def begin(self) -> None:
        """Start a new receipt, before the first of otw's entries goes in."""
        missing = missing_folders(self.file.target)
        self._receipt = {"existed": self.file.exists, "blank": self._was_blank, "folders": missing}

    def open(self, pointer: Pointer, kind: type) -> None:
        """Get an object or a list ready for adding to, and make it if need be."""
        self.expect(pointer, kind)
        if self.document.get(pointer) is None:
            self.open(pointer[:-1], dict)
            self.document.add(pointer[:-1], kind(), key=str(pointer[-1]))
            self._receipt.setdefault("made", []).append(_name(pointer))
        elif _name(pointer) not in self._receipt.get("made", ()) and (
            spelling := self.document.blank(pointer)
        ):
            self._receipt.setdefault("empty", {}).setdefault(_name(pointer), spelling)

    def close(self, pointer: Pointer) -> None:
        """Undo `open`, if nothing is left inside."""
        if self.document.blank(pointer) is None:
            return
        if spelling := self._receipt.get("empty", {}).get(_name(pointer)):
            self.document.respell(pointer, spelling)
        elif pointer:
            self.document.remove(pointer)
        else:
            self.document.respell(pointer, "{}")

    def supply(self, key: str, value: Any) -> None:
        """Add a top-level value that the host insists on, unless the file has it."""
        if self.document.get((key,)) is None:
            self._receipt["hooks"] = self._hooks_digest()
            self.open((), dict)
            self.document.add((), value, key=key)
            self._receipt.setdefault("made", []).append(key)

    def withdraw(self, key: str) -> None:
        """Undo `supply`, unless hooks have come since, which need the value too."""
        supplied = key in self._receipt.get("made", ()) and self.document.get((key,)) is not None
        as_found = self._hooks_digest() == self._receipt.get("hooks")
        if supplied and (as_found or not self.document.get(("hooks",))):
            self.document.remove((key,))

    def save(self) -> None:
        """Finish an install."""
        self.file.write(self.document.text)
        self._kept.write(self._receipt)

    def restore(self) -> None:
        """Finish an uninstall."""
        self.close(())
        text = self.document.text
        if text.strip() != "{}":
            self.file.write(text)
        elif self._receipt.get("existed", self.file.path.is_symlink()):
            self.file.write(text.removesuffix(NEW_FILE) if self._receipt.get("blank") else text)
        else:
            self.file.delete()
            remove_folders(self._receipt.get("folders", ()))
        self._kept.discard()

    def _hooks_digest(self) -> str:
        hooks = json.dumps(self.document.get(("hooks",)), sort_keys=True)
        return hashlib.sha256(hooks.encode()).hexdigest()


def setting(path: Path, *pointer: str) -> Any:
    """Look a value up. A file that is missing or broken has none."""
    try:
        return Document(read_saved(path)).get(pointer)
    except (ValueError, RecursionError):
        return None


def mentions_otw(path: Path) -> bool:
    """A broken file may still hold entries, and the user should hear of it."""
    try:
        return b"otw-hook" in path.read_bytes()
    except OSError:
        return False


def _name(pointer: Pointer) -> str:
    return "/".join(map(str, pointer))

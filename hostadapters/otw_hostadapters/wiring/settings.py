"""A host's JSON settings, with a receipt that lets uninstall put back exactly what install found.

The settings alone cannot tell whether an empty `"hooks": {}`, the file or its folder was there
before. With no receipt, whatever otw's leaving makes empty is removed, except folders and links.
"""

import hashlib
import json
import os
from contextlib import suppress
from json import JSONDecodeError
from pathlib import Path
from typing import Any

from otw_hostadapters.payloads import embedded
from otw_hostadapters.wiring.document import Document, Pointer
from otw_hostadapters.wiring.files import Unchangeable, UserFile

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
        except JSONDecodeError as error:
            problem = f"is not valid JSON ({error.msg}, line {error.lineno})"
            raise Unchangeable(path, problem, REPAIR) from None
        except RecursionError:
            raise Unchangeable(path, "is nested too deeply", REPAIR) from None
        self.expect((), dict)
        name = hashlib.sha256(os.fsencode(self.file.target)).hexdigest()[:16]
        self._receipt_file = Path(cache, f"install-{name}.json") if cache else None
        self._receipt = self._read_receipt()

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
        missing = [str(folder) for folder in self.file.target.parents if not folder.exists()]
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
            self._receipt.setdefault("empty", {})[_name(pointer)] = spelling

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

    def save(self) -> None:
        """Finish an install."""
        self.file.write(self.document.text)
        if self._receipt_file and self._receipt:
            with suppress(OSError, Unchangeable):  # Uninstall works without it.
                for folder in (self._receipt_file.parent.parent, self._receipt_file.parent):
                    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                UserFile(self._receipt_file).write(json.dumps(self._receipt))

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
            for folder in self._receipt.get("folders", ()):
                with suppress(OSError):  # The host has moved in since.
                    os.rmdir(folder)
        if self._receipt_file:
            with suppress(OSError):
                self._receipt_file.unlink()

    def _read_receipt(self) -> dict[str, Any]:
        try:
            receipt = self._receipt_file and embedded(self._receipt_file.read_bytes())
        except OSError:
            return {}
        return receipt if isinstance(receipt, dict) else {}


def _name(pointer: Pointer) -> str:
    return "/".join(map(str, pointer))

"""Reads and writes a file of the user's so that its link, mode, owner and encoding survive."""

import codecs
import json
import os
import shutil
import stat
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

from otw.api import Finding
from otw_policies.saved_text import decode_saved


class Unchangeable(Exception):
    """A file cannot be read, or cannot be changed safely. It has been left as it was."""

    def __init__(self, path: Path, problem: str, fix: str) -> None:
        super().__init__(problem)
        message = f"{path} {problem}, so otw left it as it is."
        self.finding = Finding(status="fail", subject="settings", message=message, fix=fix)


class UserFile:
    """A text file, which need not exist yet."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.target = Path(os.path.realpath(path))
        data = self._read()
        self.exists = data is not None
        data = data or b""
        self.encoding = json.detect_encoding(data)
        self.big_endian = data.startswith(codecs.BOM_UTF16_BE)
        try:
            self.text = decode_saved(data, "surrogateescape")
        except UnicodeDecodeError:
            raise Unchangeable(path, "is not valid text", "Save it as UTF-8.") from None

    def write(self, text: str) -> None:
        if self.exists and text == self.text:
            return
        self._check_writable()
        try:
            self._write(self._encoded(text))
        except OSError as error:
            raise self._unwritable(f"cannot be written ({error.strerror})") from None

    def delete(self) -> None:
        self._check_writable()
        try:
            self.target.unlink(missing_ok=True)
        except OSError as error:
            raise self._unwritable(f"cannot be removed ({error.strerror})") from None

    def _encoded(self, text: str) -> bytes:
        if self.big_endian:  # The `utf-16` codec reads both orders, and writes only the machine's.
            return codecs.BOM_UTF16_BE + text.encode("utf-16-be")
        return text.encode(self.encoding, "surrogateescape")

    def _read(self) -> bytes | None:
        try:
            return self.target.read_bytes()
        except FileNotFoundError:
            return None
        except OSError as error:
            problem = f"cannot be read ({error.strerror})"
            raise Unchangeable(self.path, problem, "Make it a file that you can read.") from None

    def _check_writable(self) -> None:
        # Replacing a file ignores its mode, and so does root, but the user meant it.
        if self.exists and not (
            self.target.stat().st_mode & stat.S_IWUSR and os.access(self.target, os.W_OK)
        ):
            raise self._unwritable("is read-only")

    def _unwritable(self, problem: str) -> Unchangeable:
        fix = f"Make {self.target} writable, and run this command again."
        return Unchangeable(self.path, problem, fix)

    def _write(self, data: bytes) -> None:
        self.target.parent.mkdir(parents=True, exist_ok=True)
        if self.exists and not self._is_replaceable():
            self.target.write_bytes(data)
            return
        # A running host reloads its settings, and must never find half of them.
        handle, name = tempfile.mkstemp(dir=self.target.parent, prefix=".otw-")
        try:
            with os.fdopen(handle, "wb") as draft:
                draft.write(data)
                draft.flush()
                os.fsync(handle)
            if self.exists:
                self._copy_permissions(name)
            os.replace(name, self.target)
        finally:
            Path(name).unlink(missing_ok=True)

    def _is_replaceable(self) -> bool:
        """Not with a hard link, in a read-only folder, or mounted into a container."""
        file, folder = self.target.stat(), self.target.parent
        return (
            file.st_nlink == 1
            and file.st_dev == folder.stat().st_dev
            and os.access(folder, os.W_OK)
        )

    def _copy_permissions(self, name: str) -> None:
        shutil.copymode(self.target, name)
        if sys.platform != "win32":
            old = self.target.stat()
            with suppress(PermissionError):
                os.chown(name, old.st_uid, old.st_gid)

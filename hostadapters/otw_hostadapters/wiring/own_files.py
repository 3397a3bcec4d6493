"""Wiring for a host that loads whole files from a folder, so that no file of the user's changes."""

import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import attrs

from otw.api import Finding
from otw_hostadapters.wiring import findings
from otw_hostadapters.wiring.files import Unchangeable, UserFile
from otw_hostadapters.wiring.receipts import Receipt, missing_folders, remove_folders

SIGNS = ("otw-hook", "Off the Wall")
"""Every file that otw writes holds one of these. Any other file under its name is the user's."""


@attrs.frozen
class OwnFiles:
    host: str
    main: Path
    """The file that holds the hook's command."""
    render: Callable[[Sequence[str]], Mapping[Path, str]]
    """Gives the text of each file for a command."""
    cache: str = ""

    def wired(self) -> bool:
        try:
            return _is_ours(UserFile(self.main))
        except Unchangeable:
            return False

    def install(self, command: Sequence[str]) -> Finding:
        try:
            wanted = {UserFile(path): text for path, text in self.render(command).items()}
            for file in wanted:
                if file.text.strip() and not _is_ours(file):
                    raise Unchangeable(file.path, "is not otw's", "Rename it, and try again.")
            changed = any(file.text != text for file, text in wanted.items())
            made = missing_folders(self.main)
            for file, text in wanted.items():
                file.encoding, file.big_endian = (
                    "utf-8",
                    False,
                )  # Whatever an editor has made of it.
                file.write(text)
        except Unchangeable as error:
            return error.finding
        if made:
            Receipt(self.main, self.cache).write({"folders": made})
        return findings.installed(self.main, changed=changed)

    def uninstall(self) -> Finding:
        try:
            ours = list(filter(_is_ours, map(UserFile, self.render(["otw-hook", self.host]))))
            for file in ours:
                file.delete()
                if file.path.is_symlink():
                    with suppress(OSError):
                        os.unlink(file.path)
        except Unchangeable as error:
            return error.finding
        receipt = Receipt(self.main, self.cache)
        remove_folders(receipt.read().get("folders", ()))
        receipt.discard()
        if ours:
            return findings.wired(f"{self.main} was removed.")
        return findings.uninstalled(self.main, changed=False)

    def check(self, program_in: Callable[[str], str]) -> tuple[Finding, str]:
        """Compare the files with what installing their program would write, and name it."""
        try:
            main = UserFile(self.main)
            if not (program := _is_ours(main) and program_in(main.text)):
                return findings.absent(self.main, self.host), ""
            for path, text in self.render([program, self.host]).items():
                if not (file := UserFile(path)).exists:
                    return findings.miswired("fail", f"{path} is missing.", self.host), program
                if file.encoding != "utf-8" or file.text != text:
                    message = f"{path} has been changed, or is from another version of otw."
                    return findings.miswired("warn", message, self.host), program
        except Unchangeable as error:
            return error.finding, ""
        return findings.intact(self.main), program


def _is_ours(file: UserFile) -> bool:
    return any(sign in file.text for sign in SIGNS)

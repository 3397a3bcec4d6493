"""Reads the `apply_patch` format, which OpenAI's models write on any host."""

from otw.api import FileChange
from otw_hostadapters.payloads import absolute

FILE_HEADERS = ("*** Add File:", "*** Update File:", "*** Delete File:")
MOVE_HEADER = "*** Move to:"


def patch_changes(patch: str, cwd: str) -> tuple[FileChange, ...]:
    """List what a patch does to each file. A move names both paths, and the edits go to the new."""
    files: list[tuple[str, list[str], list[str]]] = []
    updating = False
    # Not splitlines(), which also breaks at form feeds and other characters that code may hold.
    for line in patch.replace("\r\n", "\n").split("\n"):
        # A header may be indented, except in an update, where a space marks a line of context.
        header = line if updating else line.lstrip()
        if header.startswith((*FILE_HEADERS, MOVE_HEADER)):
            updating = header.startswith(("*** Update", MOVE_HEADER))
            files.append((header.partition(":")[2].strip(), [], []))
        elif files and line.startswith(("+", "-")):
            _, added, removed = files[-1]
            (added if line[0] == "+" else removed).append(line[1:])
    return tuple(
        FileChange(path=absolute(path, cwd), added="\n".join(added), removed="\n".join(removed))
        for path, added, removed in files
        if path
    )

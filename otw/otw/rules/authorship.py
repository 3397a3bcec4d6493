"""Tells the user's own edit of a rules file from what a pull, a merge or a checkout brought.

A commit is the user's if the reflog shows it being made here. Its author's name proves nothing.
Where git cannot tell, the rule is not the user's.
"""

import os
import re
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path

from otw.processes.git import Git
from otw.rules.finding import VENDORED, Source, text_of

MAX_COMMITS = 8
_LOG = ("log", "--no-show-signature", "--no-color")
_CHANGES = ("--format=%H", "--raw", "--no-abbrev", "--no-renames", "--root", f"-n{MAX_COMMITS}")
_TIPS = ("--full-history", "--ignore-missing", "--all", "--reflog", "FETCH_HEAD", "MERGE_HEAD")
_ACTION = re.compile(r"^(\w+) (.*)", re.MULTILINE)
_CHANGE = re.compile(r"^(\w+)\n\n:\d+ \d+ (\w+) (\w+) ", re.MULTILINE)
_MADE_HERE = ("commit:", "commit (amend):", "commit (initial):")
_REPLAYED = ("(pick):", "(continue):", "(reword):", "(fixup):", "(squash):")
"""A rebase's commits say nothing new. The originals are still in the reflog."""


class _NoAnswer(Exception):
    pass


def own_marks(
    source: Source, marks: set[str], marks_in: Callable[[str], set[str]], env: Mapping[str, str]
) -> set[str]:
    """Those of a file's new rules that the user wrote."""
    if source.voice != "file" or VENDORED.intersection(Path(source.name).parts):
        return set()
    path = Path(os.path.realpath(source.path))
    if source.within is None or not any((folder / ".git").exists() for folder in path.parents):
        return marks
    try:
        return _written_here(Git(os.fspath(path.parent), env), path.name, marks, marks_in)
    except (_NoAnswer, UnicodeDecodeError):
        return set()


def _written_here(
    git: Git, name: str, marks: set[str], marks_in: Callable[[str], set[str]]
) -> set[str]:
    def ask(*arguments: str) -> bytes:
        if (answer := git.output(*arguments)) is None:
            raise _NoAnswer
        return answer

    @cache
    def rules_of(blob: str) -> set[str]:
        return marks_in(text_of(ask("cat-file", "blob", blob))) if blob.strip("0") else set()

    if not ask("rev-parse", "--git-dir"):
        raise _NoAnswer
    actions = _ACTION.findall(os.fsdecode(ask(*_LOG, "-g", "--all", "-n2000", "--format=%H %gs")))
    made = {commit for commit, action in actions if action.startswith(_MADE_HERE)}
    replayed = {commit for commit, action in actions if any(each in action for each in _REPLAYED)}
    changes = ask(*_LOG, *_CHANGES, *_TIPS, "--", f":(literal){name}")
    written, brought = marks - rules_of(f"HEAD:./{name}"), set[str]()
    for commit, before, after in _CHANGE.findall(os.fsdecode(changes)):
        if commit in made or commit not in replayed:
            (written if commit in made else brought).update(rules_of(after) - rules_of(before))
    return (marks & written) - brought

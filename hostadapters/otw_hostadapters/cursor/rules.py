"""The rules files that Cursor loads. The user's own rules are in its settings, not in a file."""

from collections.abc import Sequence
from pathlib import Path

from otw.api import RuleFile, hookimpl
from otw_hostadapters.rule_files import below, rule_files, with_scopes


@hookimpl
def otw_project_rules(root: Path, folders: Sequence[Path]) -> list[RuleFile]:
    found = rule_files([root / "CLAUDE.md", root / ".cursorrules"])
    for folder, scope in with_scopes(root, folders):
        paths = [folder / "AGENTS.md", *below(folder / ".cursor" / "rules", ".mdc", root)]
        found += rule_files(paths, folder=scope)
    return found

"""The rules files that Copilot CLI loads."""

from collections.abc import Sequence
from pathlib import Path

from otw.api import Context, RuleFile, hookimpl
from otw_hostadapters.copilot.folder import copilot_folder
from otw_hostadapters.rule_files import below, rule_files, with_scopes

IMPORT_DEPTH = 1
"""It may go deeper. If so, otw only delivers a rule that the model has already."""


def _instructions(folder: Path, within: Path | None = None) -> list[Path]:
    scoped = below(folder / "instructions", ".instructions.md", within)
    return [folder / "copilot-instructions.md", *scoped]


@hookimpl
def otw_user_rules(context: Context) -> list[RuleFile]:
    return rule_files(_instructions(Path(copilot_folder(context.env))), imports=IMPORT_DEPTH)


@hookimpl
def otw_project_rules(root: Path, folders: Sequence[Path]) -> list[RuleFile]:
    others = [
        root / "CLAUDE.md",
        root / "GEMINI.md",
        *below(root / ".claude" / "rules", ".md", root),
    ]
    found = rule_files([*_instructions(root / ".github", root), *others], imports=IMPORT_DEPTH)
    for folder, scope in with_scopes(root, folders):
        found += rule_files([folder / "AGENTS.md"], imports=IMPORT_DEPTH, folder=scope)
    return found

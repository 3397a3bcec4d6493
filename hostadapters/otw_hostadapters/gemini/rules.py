"""The rules files that Gemini CLI loads."""

from collections.abc import Sequence
from pathlib import Path

from otw.api import Context, RuleFile, hookimpl
from otw_hostadapters.gemini.folder import gemini_folder
from otw_hostadapters.rule_files import rule_files, setting, with_scopes

IMPORT_DEPTH = 5


def _names(*folders: Path) -> list[str]:
    named = (setting(folder / "settings.json", "context", "fileName") for folder in folders)
    return [Path(name).name for name in next(filter(None, named), ["GEMINI.md"])]


@hookimpl
def otw_user_rules(context: Context) -> list[RuleFile]:
    home = Path(gemini_folder(context.env))
    return rule_files((home / name for name in _names(home)), imports=IMPORT_DEPTH)


@hookimpl
def otw_project_rules(root: Path, folders: Sequence[Path], context: Context) -> list[RuleFile]:
    names = _names(root / ".gemini", Path(gemini_folder(context.env)))
    return [
        file
        for folder, scope in with_scopes(root, folders)
        for file in rule_files(
            (folder / name for name in names), imports=IMPORT_DEPTH, folder=scope
        )
    ]

"""The rules files that Codex loads."""

from collections.abc import Sequence
from pathlib import Path

from otw.api import Context, RuleFile, hookimpl
from otw_hostadapters.homes import host_folder
from otw_hostadapters.rule_files import first_of, rule_files, setting, with_scopes

NAMES = ("AGENTS.override.md", "AGENTS.md")
CUT_AT_BYTES = 32 * 1024


def _home(context: Context) -> Path:
    return Path(host_folder(context.env, "CODEX_HOME", ".codex"))


@hookimpl
def otw_user_rules(context: Context) -> list[RuleFile]:
    return rule_files(first_of(_home(context), NAMES))


@hookimpl
def otw_project_rules(root: Path, folders: Sequence[Path], context: Context) -> list[RuleFile]:
    """A subfolder's file is loaded only in a session that starts there, so otw delivers it."""
    names = (*NAMES, *setting(_home(context) / "config.toml", "project_doc_fallback_filenames"))
    return [
        RuleFile(
            path=str(path), folder=scope, loaded=not scope and path.stat().st_size <= CUT_AT_BYTES
        )
        for folder, scope in with_scopes(root, folders)
        for path in first_of(folder, names)
    ]

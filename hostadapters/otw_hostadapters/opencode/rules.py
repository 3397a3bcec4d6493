"""The rules files that OpenCode loads."""

import os
from collections.abc import Sequence
from glob import iglob
from itertools import islice
from pathlib import Path

from otw.api import Context, RuleFile, hookimpl
from otw_hostadapters.homes import host_folder
from otw_hostadapters.opencode.folders import config_folder
from otw_hostadapters.rule_files import first_of, rule_files, setting, with_scopes

NAMES = ("AGENTS.md", "CLAUDE.md")
MAX_MATCHES = 100


@hookimpl
def otw_user_rules(context: Context) -> list[RuleFile]:
    claude = Path(host_folder(context.env, "", ".claude"))
    own = first_of(config_folder(context.env), ["AGENTS.md"])
    return rule_files(own or first_of(claude, ["CLAUDE.md"]))


@hookimpl
def otw_project_rules(root: Path, folders: Sequence[Path]) -> list[RuleFile]:
    found = [
        file
        for folder, scope in with_scopes(root, folders)
        for file in rule_files(first_of(folder, NAMES), folder=scope)
    ]
    for pattern in setting(root / "opencode.json", "instructions"):
        # The repository wrote this, so it may name nothing outside itself.
        if not (os.path.isabs(pattern) or ".." in pattern or "\0" in pattern):
            matches = islice(iglob(pattern, root_dir=root), MAX_MATCHES)
            found += rule_files(root / name for name in sorted(matches))
    return found

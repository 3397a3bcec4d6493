"""The rules files that Claude Code loads, its auto memory, and the hookify plugin's rules."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from otw.api import Context, RuleFile, hookimpl
from otw_hostadapters.homes import host_folder
from otw_hostadapters.rule_files import below, first_of, rule_files, setting, with_scopes

IMPORT_DEPTH = 4
NAMES = ("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md")
INDEX = "MEMORY.md"


def _home(context: Context) -> Path:
    return Path(host_folder(context.env, "CLAUDE_CONFIG_DIR", ".claude"))


@hookimpl
def otw_user_rules(context: Context) -> list[RuleFile]:
    home = _home(context)
    return rule_files([home / "CLAUDE.md", *below(home / "rules", ".md")], imports=IMPORT_DEPTH)


@hookimpl
def otw_project_rules(root: Path, folders: Sequence[Path], context: Context) -> list[RuleFile]:
    found = []
    user = _home(context)
    for folder, scope in (*with_scopes(root, folders), *((parent, "") for parent in root.parents)):
        rules = below(folder / ".claude" / "rules", ".md", None if folder in root.parents else root)
        paths = [*(folder / name for name in NAMES), *rules]
        own = (path for path in paths if not path.is_relative_to(user))
        found += rule_files(own, imports=IMPORT_DEPTH, folder=scope)
    # Any CLAUDE.md here or above switches AGENTS.md off.
    if not any(Path(file.path).name in NAMES and not file.folder for file in found):
        found += rule_files(first_of(root, ["AGENTS.md"]), imports=IMPORT_DEPTH)
    hookify = sorted((root / ".claude").glob("hookify.*.local.md"))
    return [*found, *rule_files(hookify, format="hookify"), *_memory(root, user)]


def _memory(root: Path, user: Path) -> list[RuleFile]:
    moved = setting(user / "settings.json", "autoMemoryDirectory")
    slug = re.sub(r"[^a-zA-Z0-9]", "-", os.fspath(_main_checkout(root)))
    folder = Path(moved[0]).expanduser() if moved else user / "projects" / slug / "memory"
    notes = (path for path in sorted(folder.glob("*.md")) if path.name != INDEX)
    return rule_files([folder / INDEX], by_agent=True) + rule_files(
        notes, by_agent=True, loaded=False
    )


def _main_checkout(root: Path) -> Path:
    """Worktrees share their repository's memory."""
    link = root / ".git"
    target = link.read_text("utf-8", "replace").strip() if link.is_file() else ""
    found = re.fullmatch(r"gitdir: (.+)[/\\]\.git[/\\]worktrees[/\\][^/\\]+", target)
    return Path(os.path.normpath(root / found[1])) if found else root

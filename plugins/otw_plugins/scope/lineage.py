"""Where a repository came from: made here, cloned or copied, and which remote is its own."""

from otw_plugins.scope.gitfiles import Repository
from otw_plugins.scope.remotes import address

CLONED = "clone: from "
STARTED = "commit (initial)"
TEMPLATE_REMOTES = ("upstream", "template")
SECOND = 10**9
COPY_TAKES = 10 * SECOND


def birth(repository: Repository) -> tuple[int, int]:
    """Give the time in nanoseconds and the inode of a file that git writes only once.

    A move keeps both, and a copy does not. The inode alone is reused after a deletion.
    """
    stat = repository.stat("description") or repository.stat("objects/info")
    if stat is None:
        return 0, 0
    created = getattr(stat, "st_birthtime", None)
    return int(created * SECOND) if created else stat.st_ctime_ns, stat.st_ino


def clone_url(repository: Repository) -> str:
    action = repository.first_action
    return action.removeprefix(CLONED).strip() if action.startswith(CLONED) else ""


def cloned_from(repository: Repository) -> str:
    url = clone_url(repository)
    return url and address(url, repository.root)


def main_remote(repository: Repository) -> tuple[str, str]:
    """Give the name and address of the remote that stands for the project, or two empty strings."""
    urls = repository.settings("remote", "url")
    remotes = {name: address(url, repository.root) for name, url in urls.items() if url}
    if "origin" in remotes:
        return "origin", remotes["origin"]
    tracked = repository.settings("branch", "remote").values()
    source = cloned_from(repository)
    untouched = len(remotes) == 1 and "\tcommit" not in repository.reflog
    for name, place in reversed(remotes.items()):
        if name in TEMPLATE_REMOTES and not (untouched and place == source):
            continue
        # Any other may be a library that is merged in, or a place to deploy to.
        if name in tracked or place == source:
            return name, place
    return "", ""


def is_inherited(repository: Repository, name: str, place: str) -> bool:
    """Say whether a remote came with the clone or copy, in which case it may be a template's."""
    if place == cloned_from(repository) or repository.config.get(("core", "", "bare")) == "true":
        return True
    if repository.config.get(("extensions", "", "refstorage"), "files") != "files":
        return True  # Its reflog is not one that can be read here, so nothing says otherwise.
    if CLONED in repository.read(f"logs/refs/remotes/{name}/HEAD"):
        return True
    if copied := _copied_by(repository):
        stats = map(repository.stat, ("config", f"logs/refs/remotes/{name}"))
        return any(stat.st_mtime_ns <= copied for stat in stats if stat)
    if repository.first_action.startswith((STARTED, CLONED)):
        return False
    return bool(repository.first_commit or repository.stat(f"refs/remotes/{name}/HEAD"))


def _copied_by(repository: Repository) -> int:
    """Give a time by which a copied repository's files had all arrived, or 0 for an original."""
    first = repository.stat("description")
    if first is None:
        return 0
    if first.st_ctime_ns > first.st_mtime_ns:  # The copy kept the files' times.
        return first.st_ctime_ns
    later = [stat.st_mtime_ns for stat in map(repository.stat, ("objects", "logs/HEAD")) if stat]
    if repository.first_second:
        later.append((repository.first_second + 1) * SECOND)
    out_of_order = any(time < first.st_mtime_ns for time in later)
    return first.st_mtime_ns + COPY_TAKES if out_of_order else 0

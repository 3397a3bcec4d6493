"""The other names that the user's own git and SSH settings give a remote."""

import os
import re
from collections.abc import Iterator, Mapping
from fnmatch import fnmatchcase
from glob import glob
from pathlib import Path

from otw_plugins.scope.gitfiles import Repository, parse_config, read_small
from otw_plugins.scope.remotes import address

MAX_INCLUDE_DEPTH = 4
_SSH_URL = re.compile(r"((?:[\w+]*ssh[\w+]*://)?(?:[^@/]+@)?)([^:/@]{2,})(:(?!//).*|/.*)")
_SSH_SETTING = re.compile(r"^[ \t]*(\w+)[ \t=]+([^#\r\n]+)", re.MULTILINE)
_TUNNELS = ("localhost", "127.", "::1")


def addresses(url: str, repository: Repository, env: Mapping[str, str]) -> list[str]:
    """A hosted remote's address as it is written, and as git and then SSH rewrite it."""
    home = env.get("HOME") or env.get("USERPROFILE") or os.path.expanduser("~")
    rewritten = _instead_of(url, repository, home, env)
    urls = (url, rewritten, _through_ssh(rewritten, home))
    places = dict.fromkeys(address(each, repository.root) for each in urls if each)
    return [place for place in places if not os.path.isabs(place)]


def _instead_of(url: str, repository: Repository, home: str, env: Mapping[str, str]) -> str:
    shared = Path(env.get("XDG_CONFIG_HOME") or Path(home, ".config"), "git", "config")
    configs = [parse_config(read_small(file)) for file in (shared, Path(home, ".gitconfig"))]
    bases = {
        prefix: base
        for config in (*configs, repository.config)
        for (section, base, key), prefix in config.items()
        if (section, key) == ("url", "insteadof") and prefix and url.startswith(prefix)
    }
    longest = max(bases, key=len, default="")
    return bases.get(longest, "") + url.removeprefix(longest)


def _through_ssh(url: str, home: str) -> str:
    """`ssh -G` would tell, but it takes a process, and runs the config's `Match exec` lines."""
    if not (parts := _SSH_URL.fullmatch(url)):
        return url
    before, alias, after = parts.groups()
    host = next(_host_names(Path(home, ".ssh", "config"), alias.lower(), home, 0), alias)
    # Unrelated servers are all reached through the same end of a tunnel.
    return url if host.startswith(_TUNNELS) else before + host.replace("%h", alias) + after


def _host_names(file: Path, alias: str, home: str, depth: int) -> Iterator[str]:
    applies = True
    for name, text in _SSH_SETTING.findall(read_small(file)):
        keyword, values = name.lower(), [value.strip('"') for value in text.split()] or [""]
        if keyword == "host":
            applies = _matches(alias, values)
        elif keyword == "match":
            by_name = len(values) == 2 and values[0].lower() in {"host", "originalhost"}
            applies = by_name and _matches(alias, values[1].split(","))
        elif applies and keyword == "hostname":
            yield values[0]
        elif applies and keyword == "include" and depth < MAX_INCLUDE_DEPTH:
            for value in values:
                pattern = Path(home, value[2:]) if value[:2] == "~/" else Path(home, ".ssh", value)
                for included in sorted(glob(os.fspath(pattern))):
                    yield from _host_names(Path(included), alias, home, depth + 1)


def _matches(alias: str, patterns: list[str]) -> bool:
    hits = [pattern for pattern in patterns if fnmatchcase(alias, pattern.lower().lstrip("!"))]
    return bool(hits) and not any(pattern.startswith("!") for pattern in hits)

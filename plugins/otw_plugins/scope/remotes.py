"""One spelling for each place that a remote can point to."""

import os

_HOST_ALIASES = {
    "ssh.github.com": "github.com",
    "altssh.gitlab.com": "gitlab.com",
    "altssh.bitbucket.org": "bitbucket.org",
    "ssh.dev.azure.com": "dev.azure.com",
}
# People with two accounts name them in their SSH config, as in `github.com-work`.
_ACCOUNT_ALIASES = ("github.com-", "gitlab.com-", "bitbucket.org-")


def address(url: str, base: str) -> str:
    """Give `host/path` without credentials or, for a folder, its absolute path.

    A relative folder starts from `base`.
    """
    scheme, slashes, rest = url.partition("://")
    if slashes and scheme.lower() == "file":
        return _folder(rest.removeprefix("/") if rest[2:3] == ":" else rest, base)
    if slashes:
        host, _, path = rest.partition("/")
        host = host.rpartition("@")[2].lower().removesuffix(":443").removesuffix(":80")
        if not scheme.lower().startswith("http"):
            host = host.rpartition(":")[0] or host
        return _hosted(host, path.partition("?")[0])
    host, colon, path = url.partition(":")
    if colon and len(host) > 1 and "/" not in host:
        return _hosted(host.rpartition("@")[2].lower(), path)
    return _folder(url, base)


def _hosted(host: str, path: str) -> str:
    host = _HOST_ALIASES.get(host, host).removeprefix("www.")
    if host.startswith(_ACCOUNT_ALIASES):
        host = host.partition("-")[0]
    path = path.lower().strip("/").removesuffix(".git").rstrip("/").removeprefix("~/")
    if host == "dev.azure.com":
        path = path.removeprefix("v3/").replace("/_git/", "/")
    return f"{host}/{path}"


def _folder(path: str, base: str) -> str:
    path = os.path.realpath(os.path.join(base, path))
    return os.path.normcase(path.removesuffix(os.sep + ".git"))

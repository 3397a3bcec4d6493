"""Steps that the stories about rules files share."""

from support.stories import git


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")


def commit(folder, files=None):
    write(folder, files or {})
    git(folder, "add", "--all")
    git(folder, "commit", "--no-gpg-sign", "-m", f"Change {folder.name}")


def pull(folder):
    git(folder, "pull", "--rebase")


def notice(sandbox, **fields):
    """What the user is told with their next prompt."""
    return sandbox.fire("prompt.submitted", text="carry on", **fields).notice

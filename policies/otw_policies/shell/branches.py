"""The git branches that a command acts on."""

from otw_policies.shell.commands import Command

CURRENT = "HEAD"
"""Stands for the branch that is checked out."""
PUSHED = "@{push}"
"""Stands for the branch that a bare `git push` updates."""
EVERY = "*"

_CREATING = ("-b", "-B", "-c", "-C", "--create", "--force-create", "--orphan")


def acted_on(command: Command) -> list[str]:
    operands, values = command.arguments.operands, command.arguments.values
    match _subcommand(command):
        case "git push":
            return _pushed(command)
        case "git checkout" | "git switch":
            return [switched_to(command) or CURRENT]
        case "git branch":
            return operands or [CURRENT]
        case "git rebase":
            return operands[1:2] or [CURRENT]
        case "gh create":
            return [values.get("--base") or values.get("-B") or CURRENT]
    return [CURRENT]


def switched_to(command: Command) -> str:
    """The branch that is checked out after it, if it changes that."""
    if _subcommand(command) not in ("git checkout", "git switch") or "--" in command.words:
        return ""
    values, operands = command.arguments.values, command.arguments.operands
    created = [values[option] for option in _CREATING if option in values]
    if created and command.arguments.directory != created[0]:
        return created[0]
    # With a dot in front or a file's suffix, it is more likely a path to restore.
    named = operands[0] if len(operands) == 1 else ""
    return (
        ""
        if named.startswith(".") or (named.rpartition(".")[2] != named and named[-1].isalpha())
        else named
    )


def _subcommand(command: Command) -> str:
    return f"{command.program} {command.known.name}"


def _pushed(command: Command) -> list[str]:
    options, refspecs = command.arguments.options, command.arguments.operands[1:]
    if not {"--all", "--branches", "--mirror"}.isdisjoint(options):
        return [EVERY]
    if not refspecs:
        return [] if "--tags" in options else [PUSHED]
    targets = (each.removeprefix("+").rpartition(":")[2] for each in refspecs)
    # `$(git branch --show-current)` and `$BRANCH` nearly always name the current one.
    return [
        CURRENT if each == "@" or each.startswith(("$", "`")) else each.removeprefix("refs/heads/")
        for each in targets
    ]

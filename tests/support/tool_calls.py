"""Short ways to write checks and tool calls in a table of cases."""

from otw_events.host import FileChange, ToolRequested
from otw_policies.checks.language import parse_check

ROOT = "/home/me/shop"


def command_check(*starts, **lists):
    return parse_check({"on": "command", "starts": starts, **lists})


def file_check(*paths, **lists):
    return parse_check({"on": "file", "paths": paths, **lists})


def finish_check(*unless, **lists):
    return parse_check({"on": "finish", "unless": unless, **lists})


def tool_check(*names):
    return parse_check({"on": "tool", "names": names})


def shell(line):
    return ToolRequested(action="command", tool="Bash", command=line)


def write(path, added="", removed=""):
    change = FileChange(path=path, added=added, removed=removed)
    return ToolRequested(action="write", tool="Edit", changes=(change,))


def mcp(name):
    return ToolRequested(action="mcp", tool=name)

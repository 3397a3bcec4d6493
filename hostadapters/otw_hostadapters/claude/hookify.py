"""Reads a rule of hookify, a Claude Code plugin. Its regular expressions become plain checks."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import yaml

from otw.api import Check, Remark, RulesRead, WrittenRule, hookimpl
from otw_policies.rules.front_matter import line_of, split_front_matter
from otw_policies.rules.patterns import ANYTHING, END, START, spellings

_DEFAULT_FIELDS = {"bash": "command", "file": "new_text"}
_ADDED = ("new_text", "new_string", "content")
_ANCHORS = {
    "contains": ("", ""),
    "not_contains": ("", ""),
    "starts_with": (START, ""),
    "ends_with": ("", END),
    "equals": (START, END),
}


@hookimpl
def otw_read_rules(text: str) -> RulesRead | Remark:
    try:
        fields, body = split_front_matter(text)
    except (yaml.YAMLError, RecursionError) as error:
        return Remark(line=line_of(error), text="has front matter that is not YAML")
    if str(fields.get("enabled")).lower() == "false":
        return RulesRead()
    if not (message := body.strip() or str(fields.get("name", ""))):
        return Remark(line=1, text="has no message")
    line = body.count("\n", 0, len(body) - len(body.lstrip())) + 1
    rule = WrittenRule(quote=message, line=line, exact=True)
    try:
        check = _check(fields)
    except ValueError as error:
        at = re.search(r"^[ \t-]*pattern *:", text, re.MULTILINE)
        remark = Remark(
            line=text.count("\n", 0, at.start() if at else 0) + 1,
            text=f"has a pattern that can't be expressed, so its rule is a reminder only: {error}",
        )
        return RulesRead(rules=(rule,), remarks=(remark,))
    return RulesRead(rules=(rule.replace(check=check, firm=fields.get("action") == "block"),))


def _check(fields: Mapping[str, Any]) -> Check:
    event = str(fields.get("event", "all"))
    if event in {"stop", "prompt"}:
        raise ValueError(f"no check looks at the text of a {event}")
    simple = {"field": _DEFAULT_FIELDS.get(event, "content"), "pattern": fields.get("pattern")}
    conditions = fields.get("conditions") or [simple]
    if not (isinstance(conditions, list) and all(isinstance(each, dict) for each in conditions)):
        raise ValueError("its conditions are no list of field, operator and pattern")
    on_command = any(each.get("field") == "command" for each in conditions)
    lists: dict[str, tuple[str, ...]] = {}
    for condition in conditions:
        more = _lists(condition, on_command=on_command)
        if more.keys() & lists.keys():
            raise ValueError("two of its conditions must hold for the same text")
        lists |= more
    if lists.keys() <= {"unless"}:
        raise ValueError("it only says what must be missing")
    return Check(on="command" if on_command else "file").replace(**lists)


def _lists(condition: Mapping[str, Any], *, on_command: bool) -> dict[str, tuple[str, ...]]:
    field, pattern = str(condition.get("field")), condition.get("pattern")
    operator = str(condition.get("operator", "regex_match"))
    if not (isinstance(pattern, str) and pattern):
        raise ValueError("it is empty")
    if operator == "regex_match":
        texts = spellings(pattern)
    elif operator in _ANCHORS and (operator != "not_contains" or field == "command"):
        texts = [pattern.join(_ANCHORS[operator])]
    else:
        raise ValueError(f"a check has nothing like {operator} for {field}")
    if operator == "not_contains":
        return {"unless": _plain(texts)}
    if field == "command":
        return _command(texts)
    if field == "file_path" and not on_command:
        return {"paths": tuple(dict.fromkeys(glob for text in texts for glob in _globs(text)))}
    if field in _ADDED and not on_command:
        return {"contains": _plain(texts)}
    raise ValueError(f"this check cannot look at {field}")


def _command(spelled: Sequence[str]) -> dict[str, tuple[str, ...]]:
    texts = [text.strip(ANYTHING) for text in spelled]
    if any(re.search(r"[|;&]", text) for text in texts):
        raise ValueError("it spans several commands of one line")
    parts = [text.removeprefix(START).partition(ANYTHING) for text in texts]
    heads, tails = {part[0] for part in parts}, {part[2] for part in parts}
    # As in `git push.*--force`, where every head goes with every tail.
    if all(tails) and len(heads) * len(tails) == len(set(parts)):
        if all(head[:1].isalpha() for head in heads):
            return {"starts": _plain(sorted(heads)), "contains": _plain(sorted(tails))}
    elif all(text.startswith(START) for text in texts):
        return {"starts": _plain([text.removeprefix(START) for text in texts], keep_spaces=False)}
    return {"contains": _plain(texts)}


def _plain(spelled: Sequence[str], *, keep_spaces: bool = True) -> tuple[str, ...]:
    texts = [text.strip(ANYTHING if keep_spaces else ANYTHING + " ") for text in spelled]
    if not all(text.strip() for text in texts):
        raise ValueError("it matches anything")
    if any(mark in text for text in texts for mark in (START, END, ANYTHING)):
        raise ValueError("a check has nothing like `^`, `$` or `.*` in that place")
    return tuple(dict.fromkeys(texts))


def _globs(text: str) -> list[str]:
    """hookify looks for the text anywhere in the file's path."""
    middle = re.sub(r"[*?\[{!\\]", r"\\\g<0>", text.strip(START + END + ANYTHING))
    head = "" if text.startswith(START) else "**" if middle.startswith("/") else "**/*"
    tail = "" if text.endswith(END) else "**" if middle.endswith("/") else "*"
    ways = ("*", "**/*") if f"/{ANYTHING}" in middle else ("*",)
    return [head + middle.replace(ANYTHING, way) + tail for way in ways]

"""Reads a check from JSON, and decides whether one that a judge wrote deserves to be kept."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Final

from otw_events.checks import Check
from otw_policies.checks import changed_files, violates, watches
from otw_policies.mentions import find_mentions, fold, has_any, words_of
from otw_policies.shell import split_commands
from otw_policies.shell_phrases import starts_with

if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from otw_events.checks import CheckTarget
    from otw_events.host import ToolRequested
    from otw_policies.mentions import Mention

MAX_ENTRIES = 50
MAX_ENTRY_CHARS = 200
STEM_CHARS = 5

_LISTS: Final[dict[CheckTarget, tuple[str, ...]]] = {
    "command": ("starts", "contains", "unless", "first"),
    "file": ("paths", "contains"),
    "tool": ("names",),
    "finish": ("paths", "unless"),
}
# A check needs one of these. With the other lists alone, it would match every call.
_CONDITIONS = {
    "command": ("starts", "contains"),
    "file": ("paths", "contains"),
    "tool": ("names",),
    "finish": ("unless",),
}
_ALL_LISTS = ("starts", "contains", "unless", "first", "paths", "names")

_EMPTY_WORDS = frozenset(
    "app apps as exec from git import in it mcp npx run src the to with".split()
)
_SYNONYMS = {
    "test": ("테스트", "テスト", "测试"),
    "spec": ("test", "테스트", "テスト", "测试"),
    "jest": ("test",),
    "commit": ("커밋", "コミット", "提交"),
    "push": ("푸시", "푸쉬", "プッシュ", "推"),
    "force": ("강제", "強制", "强制", "强推"),
    "merge": ("머지", "병합", "マージ", "合并"),
    "build": ("compil", "빌드", "ビルド", "构建", "编译"),
    "deploy": ("배포", "デプロイ", "部署"),
    "migrat": ("마이그레이션", "マイグレーション", "迁移"),
    "generated": ("생성", "生成"),
    "verify": ("hook", "훅", "フック", "钩子"),
    "authored": ("trailer", "attribution", "co-author"),
    "signoff": ("sign", "dco"),
    "tsc": ("type", "compil"),
    "mypy": ("type",),
    "ruff": ("lint",),
    "clippy": ("lint",),
    "fmt": ("format",),
}
_REGEX_MARKS = ("\\s", "\\b", "\\w", "\\d", "\\(", "\\.", "(?")
_RECOMMENDING = frozenset({"always", "prefer", "use", "only", "run", "with", "via", "it's"})


def parse_check(data: object) -> Check:
    """Raise ValueError, naming the field, for anything but a well-formed check.

    A lone string stands for a list of one, and null for no list.
    """
    if not isinstance(data, dict):
        raise ValueError('a check must be an object, such as {"on": "command", "starts": ["npm"]}')
    on = next((target for target in _LISTS if target == data.get("on")), None)
    if on is None:
        raise ValueError(f'a check\'s "on" must be {_either(_LISTS)}')
    lists = {}
    for key, value in data.items():
        if key in _LISTS[on]:
            lists[key] = _parse_list(key, value)
        elif key != "on" and (key not in _ALL_LISTS or value not in (None, [], ())):
            raise ValueError(f'a {on} check has no "{key}": it takes {_either(_LISTS[on])}')
    if not any(lists.get(key) for key in _CONDITIONS[on]):
        raise ValueError(f"a {on} check needs {_either(_CONDITIONS[on])}")
    return Check(on=on, **lists)


def vet_check(
    check: Check, quote: str, calls: Sequence[ToolRequested], *, root: str
) -> Check | None:
    """Return the check, less any entries that go beyond the quote, or None if it is unsound.

    `calls` are those of the turn that the user objected to.
    """
    try:
        check = parse_check(vars(check))
    except ValueError:
        return None
    if any(has_any(entry, _REGEX_MARKS) for entry in check.starts + check.contains):
        return None
    text = fold(quote)
    narrowed = _narrow(check, text)
    if narrowed is None:
        return None
    caught = any(
        violates(narrowed, call, root=root, first_met=False) or watches(narrowed, call, root=root)
        for call in calls
    )
    if not caught and any(_is_offending(narrowed, text, call) for call in calls):
        return None
    return narrowed if _follows(narrowed, text) else None


def _parse_list(key: str, value: object) -> tuple[str, ...]:
    entries = [value] if isinstance(value, str) else [] if value is None else value
    if not isinstance(entries, list | tuple) or not all(isinstance(each, str) for each in entries):
        raise ValueError(f'a check\'s "{key}" must be a list of strings')
    if len(entries) > MAX_ENTRIES:
        raise ValueError(f'a check\'s "{key}" has more than {MAX_ENTRIES} entries')
    if any(not each.strip() or len(each) > MAX_ENTRY_CHARS for each in entries):
        raise ValueError(
            f'each entry in a check\'s "{key}" must have 1 to {MAX_ENTRY_CHARS} characters'
        )
    # The space in "<img " is part of the text.
    return tuple(dict.fromkeys(each if key == "contains" else each.strip() for each in entries))


def _either(names: Iterable[str]) -> str:
    return " or ".join(f'"{name}"' for name in names)


def _narrow(check: Check, text: str) -> Check | None:
    """Drop the entries that forbid what the quote recommends, or much that it never meant."""
    if check.on == "finish":
        return check
    if check.contains:
        kept = tuple(
            each
            for each in check.contains
            if len(each.strip()) > 1 and not _recommends(text, fold(each).strip("( "))
        )
        return _sparing(check.replace(contains=kept), text) if kept else None
    if check.on == "file":
        kept = tuple(each for each in check.paths if not _path_goes_too_far(each, text))
        return check.replace(paths=kept) if kept else None
    if check.on == "tool":
        kept = tuple(each for each in check.names if not _recommends(text, each.lower()))
        return check.replace(names=kept) if kept else None
    if check.unless or check.first:
        return check
    kept = tuple(each for each in check.starts if not _command_goes_too_far(each.lower(), text))
    return check.replace(starts=kept) if kept else None


def _sparing(check: Check, text: str) -> Check:
    """Let `--force-with-lease` pass a check on `--force`, where the quote offers it."""
    longer = [
        option
        for option in re.findall(r"--[a-z][a-z-]+", text)
        if any(option.startswith(f"{each}-") for each in check.contains)
        and not any(each.refused for each in find_mentions(text, option))
    ]
    if check.on != "command":
        return check
    return check.replace(unless=tuple(dict.fromkeys([*check.unless, *longer])))


def _recommends(text: str, name: str) -> bool:
    mentions = list(find_mentions(text, name))
    return any(map(_is_offered, mentions)) and not any(each.refused for each in mentions)


def _is_offered(mention: Mention) -> bool:
    if mention.discussed:
        return False
    before = mention.before.rstrip()
    rest = mention.sentence[len(mention.lead) :]
    return (
        bool(_RECOMMENDING.intersection(words_of(before)[-1:]))
        or before.endswith(("用", "말고", "대신", "なく"))
        or (not before and re.match(r"[^,]{1,30}(, not | not | instead of )", rest) is not None)
        or mention.after.lstrip().startswith(("を使", "써"))
    )


def _command_goes_too_far(phrase: str, text: str) -> bool:
    if _recommends(text, phrase):
        return True
    program, _, rest = phrase.partition(" ")
    mentions = list(find_mentions(text, phrase))
    if rest and not mentions and _recommends(text, program):
        # "pnpm, not npm" is no ground for sending `pnpm install` back.
        return not any(_is_echoed(word, text) for word in rest.split())
    # The quote objects to `git push --force` or `git stash`, and the check to all of `git`.
    narrower = r" +(-|(add|commit|push|stash|reset|rebase|checkout|clean|delete|apply|destroy)\b)"
    if mentions and all(re.match(narrower, each.after) for each in mentions):
        return True
    if phrase == "git push" and re.search("force|강제|強制|强制|强推", text):
        return True
    return phrase in ("git", "gh", "cd", "ls") and not mentions


def _path_goes_too_far(pattern: str, text: str) -> bool:
    literal = "/".join(each for each in pattern.lower().split("/") if each and "*" not in each)
    if not pattern.strip("*/."):
        return True
    mentions = list(find_mentions(text, literal))
    # The quote objects to `src/generated`, and the check to all of `src`.
    return bool(mentions) and all(re.match(r"/\w", each.after) for each in mentions)


def _follows(check: Check, text: str) -> bool:
    """The quote speaks of what the check forbids or demands."""
    if check.on == "command":
        entries = check.contains or (check.starts + check.unless + check.first)
    else:
        entries = check.contains or check.names or check.unless or check.paths
    return any(_is_echoed(entry, text) for entry in entries)


def _is_echoed(entry: str, text: str) -> bool:
    entry = entry.lower().strip()
    if any(find_mentions(text, entry)):
        return True
    if any(word in entry and has_any(text, others) for word, others in _SYNONYMS.items()):
        return True
    if "test" in entry and "test" in text:
        return True
    words = set(re.findall(r"[^\W_]{2,}", entry)) - _EMPTY_WORDS
    return any(re.search(rf"(?<![a-z]){re.escape(word[:STEM_CHARS])}", text) for word in words)


def _is_offending(check: Check, text: str, call: ToolRequested) -> bool:
    """The call does something that the quote turns down by name, so the check should catch it."""
    if check.on == "tool":
        names = [call.tool.rpartition("__")[2]] if call.action == "mcp" else []
    elif check.on == "command" and call.action == "command":
        commands = split_commands(call.command)
        if any(starts_with(command, phrase) for command in commands for phrase in check.starts):
            return not check.unless and any(_names_refused(text, c.words[1:]) for c in commands)
        return any(_is_refused_command(text, command.words) for command in commands)
    elif check.on == "file":
        changes = changed_files(call)
        if check.contains:
            return any(each in change.added for change in changes for each in check.contains)
        names = [part for change in changes for part in re.split(r"[/\\]", change.path)[-2:]]
    else:
        return False
    return any(each.refused for name in names for each in find_mentions(text, name.lower()))


def _names_refused(text: str, words: Iterable[str]) -> bool:
    options = (word.lower() for word in words if word.startswith("-"))
    return any(each.refused for option in options for each in find_mentions(text, option))


def _is_refused_command(text: str, words: Sequence[str]) -> bool:
    """The quote turns down the program as a whole, or together with these very arguments."""
    if not words:
        return False
    for mention in find_mentions(text, words[0].lower()):
        named = [word for word in words_of(mention.after) if word.isascii()][:2]
        if mention.refused and named == [word.lower() for word in words[1 : 1 + len(named)]]:
            return True
    return False

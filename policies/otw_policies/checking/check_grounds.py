"""How much of a check the user's words bear out. Each `text` is a folded quote."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from otw_policies.checking import toolchains
from otw_policies.checking.mentions import find_mentions, fold, has_any, words_of

if TYPE_CHECKING:
    from otw_events.checks import Check
    from otw_policies.checking.mentions import Mention

STEM_CHARS = 5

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
    ".md": ("markdown", "summar", "docs"),
    ".pb.": ("proto", "generat"),
    "_pb2": ("proto", "generat"),
    "workflows": ("ci ", "github action"),
    "fmt": ("format",),
    "print": ("log", "로거", "ロガー", "日志"),
    "npm": ("pnpm", "yarn", "bun"),
    "yarn": ("npm", "bun"),
    "pip": ("uv", "poetry", "conda"),
}
_RECOMMENDING = frozenset({"always", "prefer", "use", "only", "run", "with", "via", "it's"})


def narrow_to_quote(check: Check, text: str) -> Check | None:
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
    if check.starts and (check.unless or check.first):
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
    return any(map(is_offered, mentions)) and not any(each.refused for each in mentions)


def is_offered(mention: Mention) -> bool:
    """As in "use X" and "X, not Y"."""
    reserved = re.search(r"\bask\b|\b(i|i'll|me|ci|uv|poetry) run $", mention.before)
    if mention.discussed or reserved or " again" in mention.after:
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
        return not any(
            each.refused and toolchains.PROGRAMS.isdisjoint(words_of(each.before)[-1:])
            for each in find_mentions(text, rest)
        )
    # The quote objects to `git push --force` or `git stash`, and the check to all of `git`.
    narrower = r" +(-|(add|commit|push|stash|reset|rebase|checkout|clean|delete|apply|destroy)\b)"
    if mentions and all(re.match(narrower, each.after) for each in mentions):
        return True
    if phrase == "git push" and re.search("force|강제|強制|强制|强推", text):
        return True
    return phrase in ("git", "gh", "cd", "ls") and not mentions


def _path_goes_too_far(pattern: str, text: str) -> bool:
    literal = "/".join(each for each in pattern.lower().split("/") if each and "*" not in each)
    objects_to_code = any(any(find_mentions(text, name.lower())) for name in toolchains.CODE)
    if not pattern.strip("*/.") or objects_to_code:
        return True
    mentions = list(find_mentions(text, literal))
    # The quote objects to `src/generated`, and the check to all of `src`.
    return bool(mentions) and all(re.match(r"/\w", each.after) for each in mentions)


def follows_from(check: Check, text: str) -> bool:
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

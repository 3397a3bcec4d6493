"""Whether a prompt says to leave out a step that a check requires: "skip the tests this time"."""

from __future__ import annotations

from typing import TYPE_CHECKING

from otw_policies.checking.mentions import find_mentions, has_any, negates, words_of

if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from otw_policies.checking.mentions import Mention

MIN_NAME_CHARS = 3

_STEP_NAMES = {
    ("test", "spec", "jest", "tox"): ("tests", "testing", "test suite", "테스트", "テスト", "测试"),
    ("typecheck", "tsc", "mypy", "pyright"): ("typecheck", "type check", "型チェック", "类型检查"),
    ("lint", "ruff", "clippy", "rubocop"): ("lint", "linter", "linting", "린트", "リント"),
    ("build",): ("build", "빌드", "ビルド", "构建"),
    ("fmt", "format", "prettier"): ("formatter", "formatting"),
    ("signoff",): ("sign-off", "sign off"),
}
_SKIPPING = frozenset({"no", "skip", "without", "not", "don't", "dont", "forget", "leave", "omit"})
_SKIP_FILLERS = frozenset(
    "a about add any as bother for have it need off out run running the to with worry".split()
)
_REPORTING = frozenset(
    "are exist fail has have is may must ran should that there's was were which".split()
)
_SKIPS_BEFORE = ("跳过", "不用", "不必", "不需要", "无需", "不要跑", "别跑", "不跑")
_SKIPS_AFTER = (
    *("생략", "건너뛰", "스킵", "안 돌려도", "안 해도", "필요 없", "돌리지 마", "없이", "不要"),
    *("スキップ", "省略", "なくていい", "なくてもいい", "飛ばして", "なしで", "不用", "跳过"),
)
_SKIPS_REFUSED = (
    *("하지 마", "하지마", "뛰지", "하지 말", "안 돼", "しないで", "するな", "禁止"),
    *("不要跳", "别跳", "不能跳", "不许跳"),
)


def skips(text: str, steps: Iterable[str]) -> bool:
    """`text` is a folded prompt, and each step a command or an option."""
    names = {name for step in steps for name in step_names(step.lower())}
    return any(_is_skipped(each) for name in names for each in find_mentions(text, name)) or any(
        not (each.refused or each.discussed)
        for name in names
        for each in find_mentions(text, f"non-{name}")
    )


def step_names(step: str) -> Iterator[str]:
    yield step
    # "Skip the test" is about one test, and not about running the suite.
    if len(last := step.rpartition(" ")[2].lstrip("-")) >= MIN_NAME_CHARS and last != "test":
        yield last
    for marks, names in _STEP_NAMES.items():
        if has_any(step, marks):
            yield from names


def _is_skipped(mention: Mention) -> bool:
    if mention.discussed or has_any(mention.before + mention.after, _SKIPS_REFUSED):
        return False
    if has_any(mention.before, _SKIPS_BEFORE) or has_any(mention.after, _SKIPS_AFTER):
        return True
    if has_any(mention.after, (" not needed", " aren't needed", " isn't needed", " can wait")):
        return True
    before = [word for word in words_of(mention.before) if word not in _SKIP_FILLERS]
    if not before or before[-1] not in _SKIPPING:
        return False
    # "There are no tests" only reports, and "never finish without tests" demands them.
    beside = words_of(mention.before)[-2:-1] + words_of(mention.after)[:1]
    return _REPORTING.isdisjoint(beside) and not negates(" ".join(before[:-1]))

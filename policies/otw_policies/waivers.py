"""Whether the user's prompt asks for the very thing that a check would send back."""

from __future__ import annotations

from typing import TYPE_CHECKING

from otw_policies.mentions import find_mentions, fold, has_any, negates, words_of

if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from otw_events.checks import Check
    from otw_policies.mentions import Mention

# In a longer prompt, a command alone on its line is more likely part of a pasted log.
MAX_BARE_PROMPT_CHARS = 300
MIN_NAME_CHARS = 3

_PACKAGE_MANAGERS = frozenset("bun conda npm pip pip3 pipenv pnpm poetry uv yarn".split())
_GIT_VERBS = {
    "git commit": ("commit", "커밋해", "コミットして", "提交一下"),
    "git push": ("push", "푸시해", "プッシュして", "推送一下"),
    "git merge": ("merge",),
    "git rebase": ("rebase",),
    "git stash": ("stash",),
}
_STEP_NAMES = {
    ("test", "spec", "jest", "tox"): ("tests", "testing", "test suite", "테스트", "テスト", "测试"),
    ("typecheck", "tsc", "mypy", "pyright"): ("typecheck", "type check", "型チェック", "类型检查"),
    ("lint", "ruff", "clippy", "rubocop"): ("lint", "linter", "linting", "린트", "リント"),
    ("build",): ("build", "빌드", "ビルド", "构建"),
    ("fmt", "format", "prettier"): ("formatter", "formatting"),
    ("signoff",): ("sign-off", "sign off"),
}

_USING = frozenset(
    "add allow call cast do execute include insert keep launch pass put rerun run start stick "
    "throw try use using via with write".split()
)
_EDITING = frozenset(
    "add append bump change create delete edit fix hand-edit make modify overwrite patch put "
    "remove rewrite save set touch tweak update write".split()
)
_UNDOING = frozenset(
    "check delete document drop explain find fix grep list mention mentions remove replace "
    "revert rid said says search strip swap".split()
)
_FILLERS = frozenset("ahead also go it just now ok okay please pls yes yeah you can could".split())
_STATING = frozenset(
    "are breaks broke crashed crashes didn't doesn't errors failed failing fails gave gives hangs "
    "has is isn't keeps or out prints said says takes throws was went works".split()
)
_SKIPPING = frozenset({"no", "skip", "without", "not", "don't", "dont", "forget", "non"})
_SKIP_FILLERS = frozenset(
    "a about add any as bother for have it need run running the to with worry".split()
)
_ALLOWING = (" fine", " ok", " allowed", "해도 돼", "써도", "괜찮", "てもいい", "ていい", "でいい")
_ALLOWING += ("没问题", "也行", "就行", "也可以")
_DOING_BEFORE = ("用", "运行", "执行", "跑", "加", "直接", "修改", "编辑", "改", "创建", "写")
_DOING_AFTER = (
    *(
        "돌려",
        "실행해",
        "해줘",
        "해 줘",
        "해봐",
        "해주",
        "써",
        "사용해",
        "넣어",
        "추가해",
        "수정해",
    ),
    *("고쳐", "만들어", "설치해", "붙여", "바꿔", "して", "使って", "入れて", "付けて", "つけて"),
    *("書いて", "作って", "直して", "お願い", "一下"),
)
_UNDOING_ANYWHERE = ("지워", "삭제", "제거", "빼", "찾아", "消して", "削除", "探して", "删", "去掉")
_UNDOING_ANYWHERE += ("失敗", "실패", "失败", "报错")
_SKIPS_BEFORE = ("跳过", "不用", "不必", "不需要", "无需", "不要跑", "别跑", "不跑")
_SKIPS_AFTER = (
    *("생략", "건너뛰", "스킵", "안 돌려도", "안 해도", "필요 없", "돌리지 마", "없이", "不要"),
    *("スキップ", "省略", "なくていい", "なくてもいい", "飛ばして", "なしで", "不用", "跳过"),
)
_SKIPS_REFUSED = ("하지 마", "하지마", "뛰지", "하지 말", "안 돼", "しないで", "するな", "禁止")
_SKIPS_REFUSED += ("不要跳", "别跳", "不能跳", "不许跳")


def waives(check: Check, prompt: str) -> bool:
    """The prompt names the command, text or path as wanted, or says to skip a required step.

    Negations, complaints and questions waive nothing.
    """
    text = fold(prompt)
    if check.on == "finish":
        return _skips(text, check.unless)
    if check.on == "tool":
        return any(_asks_for_tool(text, name.lower()) for name in check.names)
    if check.on == "command":
        return _asks_for_command(text, check)
    if check.contains:
        return any(_wants(text, name) for each in check.contains for name in _spoken_as(each))
    return any(_edits(each) for name in _path_names(check) for each in find_mentions(text, name))


def _asks_for_command(text: str, check: Check) -> bool:
    starts = [phrase.lower() for phrase in check.starts]
    if check.contains:
        return any(_asks_for_part(text, part.lower().strip(), starts) for part in check.contains)
    if check.unless or check.first:
        return _skips(text, check.unless + check.first)
    for phrase in starts:
        program = phrase.partition(" ")[0]
        verbs = _GIT_VERBS.get(phrase, ())
        if _wants(text, phrase) or any(_orders(text, verb) for verb in verbs):
            return True
        if "--force" in phrase and _asks_for_part(text, "--force", [phrase.partition(" -")[0]]):
            return True
        bans_program = program in _PACKAGE_MANAGERS and phrase == f"{program} install"
        if bans_program and any(map(_chooses, find_mentions(text, program))):
            return True
    return False


def _asks_for_part(text: str, part: str, starts: list[str]) -> bool:
    verbs = [phrase.rpartition(" ")[2] for phrase in starts]
    if part.isalpha() or len(part) < MIN_NAME_CHARS:
        # "main" and "-f" mean little away from their command.
        return any(
            _is_open(each) and not each.after.strip().startswith(("is ", "was "))
            for each in find_mentions(text, part)
            if _UNDOING.isdisjoint(words_of(each.before)) and has_any(each.before, verbs or [""])
        )
    spoken = [f"{part[2:]}{gap}{verb}" for verb in verbs for gap in " -" if part[:2] == "--"]
    in_full = [f"{phrase} {part}" for phrase in starts]
    return any(_wants(text, name) for name in (part, *spoken, *in_full))


def _asks_for_tool(text: str, name: str) -> bool:
    short = name.rpartition("__")[2]
    verb, _, thing = short.replace("_", " ").partition(" ")
    things = (f" {thing}", " pr") if thing == "pull request" else (f" {thing}",)
    return (
        _wants(text, name)
        or _wants(text, short)
        or any(_opens(each) and has_any(each.after, things) for each in find_mentions(text, verb))
    )


def _spoken_as(code: str) -> Iterator[str]:
    """The ways in which a prompt may name a piece of code, such as `from 'dayjs'`."""
    code = code.lower().strip()
    yield code
    name = code.replace('"', "'").split("'")[1] if code.endswith(("'", '"')) else code
    name = name.removeprefix("import ").strip("(<@.)")
    if name == "print":
        yield from ("print statement", "print statements", "prints")
    elif name != code and len(name) >= MIN_NAME_CHARS:
        yield from (name, f"{name}s")


def _path_names(check: Check) -> Iterator[str]:
    for pattern in check.paths:
        segments = pattern.lower().strip("/").split("/")
        literal = [each for each in segments if "*" not in each]
        name = segments[-1].lstrip("*")
        if not pattern.startswith("!"):
            yield "/".join(literal)
            yield literal[-1] if literal else name


def _is_open(mention: Mention) -> bool:
    return not mention.refused and not mention.discussed


def _opens(mention: Mention) -> bool:
    """Nothing but a word like "please" comes before it in its clause."""
    return _FILLERS.issuperset(words_of(mention.before)) and _is_open(mention)


def _orders(text: str, verb: str) -> bool:
    objects = {"it", "this", "that", "these", "them", "the", "to", "everything", "what", "now"}
    return any(
        _opens(each) and objects.issuperset(words_of(each.after)[:1])
        if verb.isascii()
        else _is_open(each)
        for each in find_mentions(text, verb)
    )


def _chooses(mention: Mention) -> bool:
    chosen = mention.before.rstrip().endswith(("use", "with", "using", "用"))
    particle = mention.after.lstrip().startswith(("으로", "로", "で", "を使"))
    return (chosen or particle) and _is_wanted(mention, bare=False)


def _wants(text: str, name: str) -> bool:
    bare = len(text) <= MAX_BARE_PROMPT_CHARS
    return name in text and any(_is_wanted(each, bare=bare) for each in find_mentions(text, name))


def _is_wanted(mention: Mention, *, bare: bool) -> bool:
    before, after = words_of(mention.before), words_of(mention.after)
    if not _is_open(mention) or has_any(mention.before + mention.after, _UNDOING_ANYWHERE):
        return False
    if has_any(mention.after, _ALLOWING) and "not" not in after:
        return True
    if has_any(mention.before, _DOING_BEFORE) or has_any(mention.after, _DOING_AFTER):
        return True
    if _STATING.intersection(after[:1]) or {"i", "we"}.intersection(before[-2:-1]):
        return False
    verbs = [word for word in before if word in _USING or word in _UNDOING]
    if verbs:
        return verbs[-1] in _USING and before[-1] not in ("from", "for", "about", "against")
    alone = _FILLERS.issuperset(before) and _STATING.isdisjoint(after) and mention.after.isascii()
    return bare and alone and not negates(mention.lead)


def _edits(mention: Mention) -> bool:
    # Only the last word can be the rest of the path.
    before = words_of(mention.before.rpartition(" ")[0])
    if not _is_open(mention):
        return False
    if before[-1:] in (["from"], ["like"], ["using"], ["match"], ["of"]):
        return not {"remove", "delete"}.isdisjoint(before)
    return (
        not _EDITING.isdisjoint(before)
        or has_any(mention.before, _DOING_BEFORE)
        or has_any(mention.after, _DOING_AFTER + _ALLOWING)
    )


def _skips(text: str, steps: Iterable[str]) -> bool:
    names = {name for step in steps for name in _step_names(step.lower())}
    return any(_is_skipped(each) for name in names for each in find_mentions(text, name))


def _step_names(step: str) -> Iterator[str]:
    yield step
    if len(last := step.rpartition(" ")[2].lstrip("-")) >= MIN_NAME_CHARS and last != "test":
        yield last
    for marks, names in _STEP_NAMES.items():
        if has_any(step, marks):
            yield from names


def _is_skipped(mention: Mention) -> bool:
    clause = mention.before + mention.after
    if mention.discussed or has_any(clause, _SKIPS_REFUSED):
        return False
    if has_any(mention.before, _SKIPS_BEFORE) or has_any(mention.after, _SKIPS_AFTER):
        return True
    if has_any(mention.after, (" not needed", " aren't needed", " isn't needed", " can wait")):
        return True
    before = [word for word in words_of(mention.before) if word not in _SKIP_FILLERS]
    if not before or before[-1] not in _SKIPPING:
        return False
    # "Never finish without tests" demands them, and "there are no tests" only reports.
    return (
        not negates(" ".join(before[:-1]))
        and _STATING.isdisjoint([*before[-2:-1], *words_of(mention.after)[:1]])
        and not {"have", "there's"}.intersection(words_of(mention.before)[-2:-1])
    )

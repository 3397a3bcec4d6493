"""Whether the user's prompt asks for the very thing that a check would send back."""

# ruff: noqa: SIM905

from __future__ import annotations

from typing import TYPE_CHECKING

from otw_policies.mentions import find_mentions, fold, has_any, negates, words_of
from otw_policies.skipped_steps import skips

if TYPE_CHECKING:
    from collections.abc import Iterator

    from otw_events.checks import Check
    from otw_policies.mentions import Mention

# In a longer prompt, a command alone on its line is more likely part of a pasted log.
MAX_BARE_PROMPT_CHARS = 300
MIN_NAME_CHARS = 3
MAX_VERB_DISTANCE = 4

_PACKAGE_MANAGERS = frozenset("bun conda npm pip pip3 pipenv pnpm poetry uv yarn".split())
_GIT_VERBS = {
    "git commit": ("commit", "커밋해", "コミットして", "提交一下"),
    "git push": ("push", "푸시해", "プッシュして", "推送一下"),
    "git merge": ("merge",),
    "git rebase": ("rebase",),
    "git stash": ("stash",),
}
_OPTION_NAMES = {
    "--force": ("force push", "force-push", "강제 푸시", "強制プッシュ", "强制推送", "强推"),
    "--no-verify": ("skip the hooks", "skip hooks", "bypass the hooks", "skip the pre-commit hook"),
}
_RUNNING = frozenset("call do execute launch rerun run start try use using via with".split())
_USING = _RUNNING.union("add allow cast include insert keep pass put stick throw write".split())
_SPEAKERS = frozenset({"i", "i'll", "i've", "me", "we", "we'll"})
_OBJECTS = frozenset("everything it now that the them these this to what".split())
_EDITING = frozenset(
    "add append bump change create delete edit fix hand-edit make modify overwrite patch put "
    "remove rewrite save set touch tweak update write".split()
)
_UNDOING = frozenset(
    "check delete document drop explain find fix grep happened list mention mentions remove "
    "replace revert rid said says search strip swap".split()
)
_FILLERS = frozenset("ahead also go it just now ok okay please pls yes yeah you can could".split())
_STATING = frozenset(
    "are breaks broke comes crashed crashes didn't doesn't errors failed failing fails gave gives hangs "
    "has is isn't keeps or out prints said says takes throws was went works".split()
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


def waives(check: Check, prompt: str) -> bool:
    """The prompt names the command, text or path as wanted, or says to skip a required step.

    Negations, complaints and questions waive nothing.
    """
    text = fold(prompt)
    if check.on == "finish":
        return skips(text, check.unless)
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
        return skips(text, check.unless + check.first)
    return any(_asks_to_run(text, phrase) for phrase in starts)


def _asks_to_run(text: str, phrase: str) -> bool:
    program, _, rest = phrase.partition(" ")
    head, _, option = phrase.partition(" --")
    if _wants(text, phrase, _RUNNING):
        return True
    if program in _PACKAGE_MANAGERS and rest in ("install", "add"):
        return any(map(_chooses, find_mentions(text, program)))
    if option:
        return head.rpartition(" ")[2] in text and _asks_for_part(text, f"--{option}", [head])
    if program == "git" and " " in rest:
        return _wants(text, rest, _RUNNING)
    return any(_orders(text, verb) for verb in _GIT_VERBS.get(phrase, ()))


def _asks_for_part(text: str, part: str, starts: list[str]) -> bool:
    verbs = [phrase.rpartition(" ")[2] for phrase in starts]
    if starts and (part.isalpha() or len(part) < MIN_NAME_CHARS):
        # "main" and "-f" mean little away from their command.
        return any(
            _is_open(each) and not each.before.endswith(" the ")
            for each in find_mentions(text, part)
            if _UNDOING.isdisjoint(words_of(each.before)) and has_any(each.before, verbs)
        )
    spoken = _OPTION_NAMES.get(part, ()) if part != "--force" or "push" in verbs else ()
    in_full = [f"{head} {part}" for head in starts + verbs]
    return any(_wants(text, name) for name in (part, *spoken, *in_full))


def _asks_for_tool(text: str, name: str) -> bool:
    short = name.rpartition("__")[2]
    verb, _, thing = short.replace("_", " ").partition(" ")
    things = {thing.rpartition(" ")[2], "pr" if thing == "pull request" else ""}
    return (
        _wants(text, name, _RUNNING)
        or _wants(text, short, _RUNNING)
        or any(
            _opens(each) and not things.isdisjoint(words_of(each.after))
            for each in find_mentions(text, verb)
        )
    )


def _spoken_as(code: str) -> Iterator[str]:
    """The ways in which a prompt may name a piece of code, such as `from 'dayjs'`."""
    code = code.lower().strip()
    yield code
    name = code.replace('"', "'").split("'")[1] if code.endswith(("'", '"')) else code
    name = name.removeprefix("import ").strip("(<@.)")
    if name == "print":
        yield from ("print statement", "print statements", "prints", "print to", "print in")
    elif name != code and len(name) >= MIN_NAME_CHARS:
        yield from (name, f"{name}s")


def _path_names(check: Check) -> Iterator[str]:
    for pattern in (each.lower() for each in check.paths if not each.startswith("!")):
        literal = [each for each in pattern.split("/") if each and "*" not in each]
        name = literal[-1] if literal else pattern.rpartition("*")[2]
        yield "/".join(literal) if len(literal) > 1 else ""
        if name.isalpha() and not name.endswith("file"):
            # Alone, a directory's name is an ordinary word: "add a vendor dropdown".
            yield from (f"{name}/", f"{name} folder", f"{name} directory", f"{name} file")
        else:
            yield name


def _is_open(mention: Mention) -> bool:
    return not (mention.refused or mention.discussed or mention.listed_in_refusal)


def _opens(mention: Mention) -> bool:
    """Nothing but a word like "please" comes before it in its clause."""
    return _FILLERS.issuperset(words_of(mention.before)) and _is_open(mention)


def _orders(text: str, verb: str) -> bool:
    return any(
        _opens(each) and _OBJECTS.issuperset(words_of(each.after)[:1])
        if verb.isascii()
        else _is_open(each)
        for each in find_mentions(text, verb)
    )


def _chooses(mention: Mention) -> bool:
    chosen = mention.before.rstrip().endswith(("use", "with", "using", "用"))
    particle = mention.after.lstrip().startswith(("으로", "로", "で", "を使"))
    return (chosen or particle) and _is_wanted(mention, _RUNNING, bare=False)


def _wants(text: str, name: str, verbs: frozenset[str] = _USING) -> bool:
    bare = len(text) <= MAX_BARE_PROMPT_CHARS
    return any(_is_wanted(each, verbs, bare=bare) for each in find_mentions(text, name))


def _is_wanted(mention: Mention, verbs: frozenset[str], *, bare: bool) -> bool:
    """One of `verbs` asks for it or, if `bare`, it opens a clause as a verb would."""
    before, after = words_of(mention.before), words_of(mention.after)
    if not _is_open(mention) or has_any(mention.before + mention.after, _UNDOING_ANYWHERE):
        return False
    if has_any(mention.after, _ALLOWING) and "not" not in after:
        return True
    if has_any(mention.before, _DOING_BEFORE) or has_any(mention.after, _DOING_AFTER):
        return True
    if _STATING.intersection(after[:1]) or _SPEAKERS.intersection(before[-2:]):
        return False
    if before and before[-1] in _PACKAGE_MANAGERS:
        # `uv pip install` is not `pip install`.
        return False
    if verbs.intersection(before):
        undone = _UNDOING.intersection(before[-MAX_VERB_DISTANCE:])
        return not undone and before[-1] not in ("from", "for", "about", "against")
    alone = _FILLERS.issuperset(before) or before[-2:] == ["you", "to"]
    return bare and alone and _STATING.isdisjoint(after) and mention.after.isascii()


def _edits(mention: Mention) -> bool:
    # Only the last word can be the rest of the path.
    before = words_of(mention.before.rpartition(" ")[0])
    if not _is_open(mention):
        return False
    if before == ["in"]:
        return not _EDITING.isdisjoint(words_of(mention.sentence)) and not negates(mention.sentence)
    if before[-1:] in (["from"], ["like"], ["using"], ["match"], ["of"]):
        return not {"remove", "delete"}.isdisjoint(before)
    return (
        not _EDITING.isdisjoint(before)
        or has_any(mention.before, _DOING_BEFORE)
        or has_any(mention.after, _DOING_AFTER + _ALLOWING)
    )

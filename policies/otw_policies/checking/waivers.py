"""Whether the user's prompt asks for the very thing that a check would send back."""

from __future__ import annotations

from typing import TYPE_CHECKING

from otw_policies.checking.mentions import find_mentions, fold, has_any, words_of
from otw_policies.checking.remarks import RUNNING
from otw_policies.checking.skipped_steps import skips, step_names
from otw_policies.checking.wishes import (
    calls_off,
    chooses,
    is_open,
    opens,
    orders,
    wants,
    wants_edited,
    wants_written,
)

if TYPE_CHECKING:
    from collections.abc import Iterator

    from otw_events.checks import Check

MIN_NAME_CHARS = 3
MAX_OBJECT_WORDS = 3

_PACKAGE_MANAGERS = frozenset("bun conda npm pip pip3 pipenv pnpm poetry uv yarn".split())
_GIT_VERBS = {
    "git commit": ("commit", "make a commit", "커밋해", "コミットして", "提交一下"),
    "git push": ("push", "푸시해", "プッシュして", "推送一下"),
    "git merge": ("merge",),
    "git rebase": ("rebase",),
    "git stash": ("stash",),
}
_RUNNERS = ("python ", "python3 ", "npx ", "bundle exec ", "uv run ", "bin/", "./")
_OPTION_NAMES = {
    "--force": ("force push", "force-push", "강제 푸시", "強制プッシュ", "强制推送", "强推"),
    "--hard": ("hard reset",),
    "--no-verify": ("skip the hooks", "skip hooks", "bypass the hooks", "skip the pre-commit hook"),
}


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
        return any(
            wants_written(text, name) for code in check.contains for name in _spoken_as(code)
        )
    return any(wants_edited(text, name) for name in _path_names(check))


def withdraws(check: Check, prompt: str) -> bool:
    """The prompt ends an earlier waiver: it names the thing and doesn't want it, or says "stop"."""
    text = fold(prompt)
    verbs = (phrase.lower().rpartition(" ")[2] for phrase in check.starts)
    programs = (phrase.lower().partition(" ")[0] for phrase in check.starts)
    return not waives(check, prompt) and (
        calls_off(text)
        or any(any(find_mentions(text, name)) for name in _names(check))
        or any(each.refused for name in (*verbs, *programs) for each in find_mentions(text, name))
    )


def _names(check: Check) -> Iterator[str]:
    yield from (phrase.lower() for phrase in check.starts)
    yield from (name.lower().rpartition("__")[2] for name in check.names)
    for step in check.unless + check.first:
        yield from step_names(step.lower())
    for part in check.contains:
        yield from (*_spoken_as(part), *_OPTION_NAMES.get(part, ()))
    if check.on == "file" and not check.contains:
        yield from _path_names(check)


def _asks_for_command(text: str, check: Check) -> bool:
    starts = [phrase.lower() for phrase in check.starts]
    if check.contains:
        return any(_asks_for_part(text, part.lower().strip(), starts) for part in check.contains)
    # An option in `unless` is a required step. A subcommand or a path is a form let through.
    forms = [each for each in check.unless if each.islower() and not each.startswith("-")]
    if check.first or len(forms) < len(check.unless):
        return skips(text, check.unless + check.first)
    if any(any(find_mentions(text, form)) for form in forms):
        return skips(text, forms)
    return any(_asks_to_run(text, phrase) for phrase in starts)


def _asks_to_run(text: str, phrase: str) -> bool:
    program, _, rest = phrase.partition(" ")
    head, _, option = phrase.partition(" --")
    shorter = (phrase.removeprefix(runner) for runner in _RUNNERS if phrase.startswith(runner))
    if any(wants(text, name, RUNNING) for name in (phrase, *shorter)):
        return True
    if program in _PACKAGE_MANAGERS and rest in ("install", "add"):
        return chooses(text, program)
    if option:
        return head.rpartition(" ")[2] in text and _asks_for_part(text, f"--{option}", [head])
    if " " in rest or ":" in rest:
        return wants(text, rest, RUNNING)
    return any(orders(text, verb) for verb in _GIT_VERBS.get(phrase, ()))


def _asks_for_part(text: str, part: str, starts: list[str]) -> bool:
    verbs = [phrase.rpartition(" ")[2] for phrase in starts]
    if starts and (part.isalpha() or len(part) < MIN_NAME_CHARS):
        # "main" and "-f" mean little away from their command.
        return any(
            is_open(each) and not each.before.endswith(" the ")
            for each in find_mentions(text, part)
            if has_any(each.before, verbs)
        )
    spoken = _OPTION_NAMES.get(part, ()) if part != "--force" or "push" in verbs else ()
    in_full = [f"{head} {part}" for head in starts + verbs]
    if part == "--amend" and orders(text, "amend"):
        return True
    return any(wants(text, name) for name in (part, *spoken, *in_full))


def _asks_for_tool(text: str, name: str) -> bool:
    short = name.rpartition("__")[2]
    verb, _, thing = short.replace("_", " ").partition(" ")
    things = {thing.rpartition(" ")[2], "pr" if thing == "pull request" else ""}
    return (
        wants(text, name)
        or wants(text, short)
        or any(
            opens(each) and not things.isdisjoint(words_of(each.after)[:MAX_OBJECT_WORDS])
            for each in find_mentions(text, verb)
        )
    )


def _spoken_as(code: str) -> Iterator[str]:
    """The ways in which a prompt may name a piece of code, such as `from 'dayjs'`."""
    code = code.lower().strip()
    yield code
    name = code.replace('"', "'").split("'")[1] if code.endswith(("'", '"')) else code
    name = name.removeprefix("import ").strip("(<@.)#/ ")
    if name == "print":
        yield from (
            "print statement",
            "print statements",
            "prints",
            "print to",
            "print in",
            "print here",
        )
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
            yield from (name, "the changelog" if name == "changelog.md" else "")

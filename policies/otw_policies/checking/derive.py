"""Derives a check from the plain kinds of correction, with no model.

A wrong check nags on every turn and a missing one costs little, so only what is clearly a
command, an option, code or a path gives one.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from otw_events.checks import Check
from otw_policies.checking import toolchains
from otw_policies.checking.bans import (
    banned_commands,
    bans_editing,
    bans_use,
    command_at,
    means_whole_program,
)
from otw_policies.checking.mentions import Mention, has_any
from otw_policies.checking.pushes import push_checks
from otw_policies.checking.vetting import vet_check
from otw_policies.shell.commands import split_commands

if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from otw_events.host import ToolRequested
    from otw_policies.shell.commands import Command

MAX_QUOTE_CHARS = 1000

_TOKEN = r"(?a)[-\w@<.*/~][-\w@./*:=~!]*(?:\(\)|>)?"
_SPACED_CODE = tuple(name for name in toolchains.CODE if " " in name)
_FINISHING = (
    r"before (?:you )?(?:say|tell|claim|call|finish|report|declar|hand|stop|you're done|are done)"
    r"|after (?:every|each|any) (?:change|edit)|(?:끝났다|완료|다 됐다|끝내).{0,10}전에"
    r"|(?:完了|終わ|終え|報告).{0,10}前に|(?:完成|结束|做完).{0,4}前"
)
_RUNNING = r"\brun|\bpass|돌려|실행|実行|回し|走らせ|跑|运行"
_FILE_NAME = (
    r"^\.\w|\*|/$|^(?:Make|Docker|Gem|Jenkins)file$|\.(?:c|cfg|conf|cpp|cs|css|csv|go|gradle|h|html"
    r"|ini|java|jsx?|json|kt|lock|md|mod|php|plist|prisma|proto|py|rb|rs|sh|snap|sql|sum|swift|tf"
    r"|tfstate|toml|tsx?|txt|xml|ya?ml)$"
)


def derive_check(quote: str, calls: Sequence[ToolRequested] = ()) -> Check | None:
    """`calls` are those of the turn that the user objected to, and can vouch for a program."""
    if len(quote) > MAX_QUOTE_CHARS:
        return None
    # The project's root is unknown here, and derived paths match under any.
    paths = (change.path for call in calls for change in call.changes)
    root = next((path[:3] for path in paths if path[1:2] == ":"), "/")
    candidates = list(_candidates(quote.replace("’", "'"), calls))
    merged = (_merge(check, candidates) for check in candidates)
    return next(filter(None, (vet_check(check, quote, calls, root=root) for check in merged)), None)


def _merge(check: Check, others: Sequence[Check]) -> Check:
    """Join the bans that differ in one list alone, as those of "not npm or yarn" do."""
    key = "contains" if check.contains else "starts" if check.starts else "paths"
    alike = (each for each in others if each.replace(**{key: ()}) == check.replace(**{key: ()}))
    entries = (entry for each in alike for entry in getattr(each, key))
    return check.replace(**{key: tuple(dict.fromkeys(entries))})


def _candidates(quote: str, calls: Sequence[ToolRequested]) -> Iterator[Check]:
    text = quote.replace("`", "")
    quoted = re.findall(r"`([^`\n]+)`", quote)
    lines = (call.command for call in calls if call.action == "command")
    ran = [command for line in lines for command in split_commands(line)]
    programs = toolchains.PROGRAMS | ({each.program for each in ran} - toolchains.ORDINARY_WORDS)
    yield from _finishing(text, programs, quoted)
    for token in re.finditer(_TOKEN, text):
        before, rest = text[: token.start()].lower(), text[token.start() :]
        for words in banned_commands(before, rest, programs, quoted):
            yield from _for_command(words, text.lower(), ran)
        spelled = (each for each in (*quoted, *_SPACED_CODE) if rest.startswith(each))
        name = next(spelled, token[0] if token[0] in toolchains.CODE else token[0].rstrip(".:!"))
        yield from _for_name(name, before, rest[len(name) :], ran)
    yield from push_checks(text)


def _for_command(words: list[str], text: str, ran: Sequence[Command]) -> Iterator[Check]:
    program = words[0]
    if len(words) > 1:
        yield Check(on="command", starts=toolchains.spellings(" ".join(words)))
    elif program in toolchains.PACKAGE_COMMANDS:
        used = (each.words[1] for each in ran if each.program == program and each.words[1:])
        seen = (f"{program} {word}" for word in used if word.isalpha())
        yield Check(on="command", starts=(*toolchains.PACKAGE_COMMANDS[program], *seen))
    elif means_whole_program(program, text):
        yield Check(on="command", starts=toolchains.spellings(program))


def _for_name(name: str, before: str, after: str, ran: Sequence[Command]) -> Iterator[Check]:
    if _is_path(name, after) and bans_editing(before, after):
        yield Check(on="file", paths=(_anywhere(name),))
    elif name in toolchains.CODE or re.fullmatch(r"[\w.]{4,}\(\)", name):
        code, paths = toolchains.CODE.get(name, (name[:-1], toolchains.SOURCE_FILES))
        if place := re.match(r" (?:in|under) ([\w.-]+/[\w./-]*\w|[\w.-]+(?=/))/?", after):
            after = after[place.end() :]
            is_file = re.search(_FILE_NAME, place[1])
            paths = (place[1],) if is_file else tuple(f"{place[1]}/**/{each}" for each in paths)
        if bans_use(before, after):
            yield Check(on="file", paths=tuple(map(_anywhere, paths)), contains=(code,))
    elif not bans_use(before, after):
        return
    elif name.startswith("mcp__"):
        yield Check(on="tool", names=(name,))
    elif re.fullmatch(r"--[a-z][\w-]+", name):
        yield _for_option(name, ran)
    elif name.lower() == "co-authored-by":
        yield Check(on="command", starts=("git commit",), contains=("Co-Authored-By",))


def _for_option(option: str, ran: Sequence[Command]) -> Check:
    """Ban it for the program that was given it, or else for all."""
    takers = tuple(each.program for each in ran if option in each.words)[-1:]
    if option == "--no-verify":
        takers = ("git commit", "git push", "git merge")
    safer = ("--force-with-lease",) if option == "--force" else ()
    return Check(on="command", starts=takers, contains=(option,), unless=safer)


def _is_path(name: str, after: str) -> bool:
    if name.lower() in toolchains.NOT_FILES or name in toolchains.CODE:
        return False
    # A noun after it makes "the read/write split" prose.
    prose = re.match(r" (?!by |folder|dir|file|again|ever|or |and |manually|please)[a-z]", after)
    return bool(re.search(_FILE_NAME, name)) or ("/" in name and not prose)


def _anywhere(path: str) -> str:
    """People name a path from wherever they stand, which is not always the root."""
    placed = "/" not in path.rstrip("/") or path.startswith(("/", "~", "./", "**"))
    return path if placed else f"**/{path}"


def _finishing(text: str, programs: frozenset[str], quoted: list[str]) -> Iterator[Check]:
    for sentence in filter(_demands_a_run, re.split(r"[.!?]\s|[\n。]", text)):
        starts = (token.start() for token in re.finditer(_TOKEN, sentence))
        commands = (command_at(sentence[:at], sentence[at:], programs, quoted) for at in starts)
        if named := next(filter(None, commands), None):
            yield Check(on="finish", paths=toolchains.sources(named[0]), unless=(" ".join(named),))
        elif re.search(r"(?i)\btest(?:s| suite)\b|테스트|テスト|测试", sentence):
            yield Check(on="finish", paths=toolchains.SOURCE_FILES, unless=toolchains.TEST_COMMANDS)


def _demands_a_run(sentence: str) -> bool:
    text = sentence.lower()
    if not re.search(_RUNNING, text):
        return False
    if re.search(r"(?:never|don't|do not) (?:say|tell|claim|call).* (?:without|until)", text):
        return True
    finishing = re.search(_FINISHING, text)
    if finishing is None:
        return False
    mention = Mention(text, *finishing.span())
    excused = has_any(mention.before + mention.after, ("skip", "なくて", "안 돌려도", "不用"))
    return not (mention.refused or excused)

"""Derives a check from the plain kinds of correction, with no model.

A wrong check nags on every turn and a missing one costs little, so only what is clearly a
command, an option, code or a path gives one.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from otw_events.checks import Check
from otw_policies import toolchains
from otw_policies.mentions import Mention, fold, has_any, negates
from otw_policies.shell import split_commands
from otw_policies.vetting import vet_check

if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from otw_events.host import ToolRequested

MAX_QUOTE_CHARS = 1000
MAX_COMMAND_WORDS = 4

_TOKEN = r"(?a)[-\w@<.*/~][-\w@./*:=~!]*(?:\(\)|>)?"
_REFUSAL = (
    r"(?:\b(?:never(?: ever)?|don't(?: ever)?|dont|do not|stop|avoid|not|no(?: more)?|quit"
    r"|instead of|rather than)|不要|别|不用|禁止|不许|不准|不是|严禁)再?"
)
_USE = (
    r"(?:use|using|run|running|call|calling|do|pass|passing|add|adding|put|leave|leaving|write"
    r"|使用|用|运行|执行|跑|加|写)"
)
_EDIT = (
    r"(?:(?:hand[- ]|manually )?(?:edit|touch|modify|change|overwrite|create)|editing|touching"
    r"|modifying|changing|creating|write to|(?:手动|直接)?(?:修改|编辑|改|动|碰))"
)
_ARTICLE = r"(?:(?:a|an|the|my|any|raw|bare|plain|new|anything in|files in|anything under) )*"
_USE_BEFORE = (
    rf"(?:{_REFUSAL} ?{_USE}?|(?:don't|never) (?:commit|push|skip[\w ]+) with) ?{_ARTICLE}$"
)
_USE_AFTER = (
    r" ?(?:[은는을를はを] ?)?(?:절대 |絶対に?|もう)?(?:말고|대신|금지|(?:쓰|사용하|실행하|하|넣|돌리)지 ?[마말]"
    r"|ではなく|じゃなく|の代わりに|禁止|使わないで|使うな|(?:実行|使用)?しないで|やめて|[付つ]けないで"
    r"|is (?:banned|forbidden|not allowed))"
)
_EDIT_BEFORE = rf"(?:{_REFUSAL} ?{_EDIT}|hands off|stay out of) ?{_ARTICLE}$"
_EDIT_AFTER = (
    r" ?(?:파일|폴더)?(?:[은는을를はをに]+ ?)?(?:절대 |직접 |絶対に?|直接|手で)?"
    r"(?:(?:수정하|건드리|편집하|고치)지 ?[마말]|(?:編集|変更)(?:しないで|禁止)|触らないで|is off.limits)"
)
# With one of these the rule holds only at times, which a check cannot tell.
_CONDITIONAL = (
    r"\b(?:unless|until|except|when|while|if|before|after|this time|for now|today|yet|right now"
    r"|for|on|in|inside|from|to|against|with|without|outside|directly)\b|이번|今回|这次"
)
_UNCONDITIONAL = (
    r"\b(?:(?:in|for|on) (?:this|the|our|my) (?:repo|project|codebase|code|machine)|without asking"
    r"|from now on|for (?:anything|installs|packages|dependencies|deps))"
)
_FINISHING = (
    r"before (?:you )?(?:say|tell|claim|call|finish|report|declar|hand|stop|you're done|are done)"
    r"|after (?:every|each|any) (?:change|edit)"
    r"|(?:끝났다|완료|다 됐다|끝내).{0,10}전에|(?:完了|終わ|終え|報告).{0,10}前に|(?:完成|结束|做完).{0,4}前"
)
_SPACED_CODE = tuple(name for name in toolchains.CODE if " " in name)
_FORCE_PUSH = r"force[- ]?push|강제 ?푸[시쉬]|(?:強制|フォース)プッシュ|强制推送|强推"


def derive_check(quote: str, calls: Sequence[ToolRequested] = ()) -> Check | None:
    """`calls` are those of the turn that the user objected to, and can vouch for a program."""
    if len(quote) > MAX_QUOTE_CHARS:
        return None
    text = quote.replace("’", "'")
    vetted = (vet_check(check, quote, calls, root="") for check in _candidates(text, calls))
    return next(filter(None, vetted), None)


def _candidates(quote: str, calls: Sequence[ToolRequested]) -> Iterator[Check]:
    text = quote.replace("`", "")
    ran = {
        command.program: command.words
        for call in calls
        if call.action == "command"
        for command in split_commands(call.command)
    }
    programs = toolchains.PROGRAMS | (ran.keys() - toolchains.ORDINARY_WORDS)
    quoted = re.findall(r"`([^`\n]+)`", quote)
    yield from _finishing(text, programs)
    for token in re.finditer(_TOKEN, text):
        name, start = token[0].rstrip(".:") or token[0], token.start()
        before = text[:start].lower()
        words = _command_at(text, start, programs, quoted)
        phrase = " ".join(words)
        if words and _is_banned(before, text[start + len(phrase) :]):
            yield from _for_command(words, text, ran.get(words[0], ()))
        name = next(
            (each for each in (*quoted, *_SPACED_CODE) if text.startswith(each, start)), name
        )
        name = name.rstrip("!") if name not in toolchains.CODE else name
        after = text[start + len(name) :]
        if _is_banned(before, after):
            yield from _for_token(name, calls)
        if _is_path(name) and _is_protected(before, after):
            yield Check(on="file", paths=(name if name.endswith("*") else _anywhere(name),))
    for match in re.finditer(_FORCE_PUSH, text, re.IGNORECASE):
        if _is_banned(text[: match.start()].lower(), text[match.end() :].removeprefix("ing")):
            yield Check(on="command", starts=("git push",), contains=("--force", "-f"))


def _is_banned(before: str, after: str) -> bool:
    refused = re.search(_USE_BEFORE, before) or re.match(_USE_AFTER, after)
    return bool(refused) and _holds_always(before, after)


def _is_protected(before: str, after: str) -> bool:
    refused = re.search(_EDIT_BEFORE, before) or re.match(_EDIT_AFTER, after)
    return bool(refused) and _holds_always(before, re.sub("^ directly", "", after))


def _holds_always(before: str, after: str) -> bool:
    mention = Mention(fold(f"{before}_{after}"), len(before), len(before) + 1)
    if mention.question or has_any(mention.before, ("why ", "did not", "does not", "is not")):
        return False
    if re.search(r"\b(?:there's|there is|have|has|got|found|says) no $", mention.before):
        return False
    if re.match(r"(?:if|when|in|on|for) ", re.sub(_UNCONDITIONAL, "", mention.lead)):
        return False
    if re.search("이번|今回|这次|this time|for now", mention.sentence) or after.startswith(" if "):
        return False
    return not re.search(_CONDITIONAL, re.sub(_UNCONDITIONAL, "", mention.after))


def _command_at(text: str, start: int, programs: frozenset[str], quoted: list[str]) -> list[str]:
    """The words of the command that begins here, as far as they are clearly not prose."""
    span = next((each for each in quoted if text.startswith(each, start)), "")
    first, *rest = span.split() or [""]
    if rest and re.fullmatch(r"[a-z][\w-]*|\./\S+", first) and first not in toolchains.KEYWORDS:
        return [first, *rest] if re.fullmatch(r"[\w ./:=@-]+", span) else []
    run = re.match(r"(?a)[-\w./:=@]+(?: [-\w./:=@]+)*", text[start:])
    candidates = run[0].split()[:MAX_COMMAND_WORDS] if run else []
    words: list[str] = []
    for each in candidates:
        word = each if each == "." else each.rstrip(".:")
        if words:
            known = word in toolchains.SUBCOMMANDS or word in programs or word == "."
            fits = known or re.match(r"--?[a-zA-Z]", word) is not None
        else:
            fits = word in programs or re.fullmatch(r"\./\S+|\S+\.sh", word) is not None
        if not fits:
            break
        words.append(word)
        if word != each:
            break
    return words


def _for_command(words: list[str], text: str, ran: Sequence[str]) -> Iterator[Check]:
    program, *arguments = words
    options = [word for word in arguments if word.startswith("--")]
    if len(options) == 1 and arguments[-1] == options[0]:
        spellings = (options[0], "-f") if words[1:] == ["push", "--force"] else (options[0],)
        yield Check(on="command", starts=(" ".join(words[:-1]),), contains=spellings)
    elif arguments:
        yield Check(on="command", starts=toolchains.spellings(" ".join(words)))
    elif program in toolchains.PACKAGE_COMMANDS:
        seen = [f"{program} {word}" for word in ran[1:2] if word.isalpha()]
        starts = (*toolchains.PACKAGE_COMMANDS[program], *seen)
        yield Check(on="command", starts=tuple(dict.fromkeys(starts)))
    elif _stands_alone(program, text):
        yield Check(on="command", starts=toolchains.spellings(program))


def _stands_alone(program: str, text: str) -> bool:
    """No unknown word follows, as in "git worktrees" or "docker images", to narrow its sense."""
    closing = r"(?:here|anymore|again|ever|please|at all|is|in this|for|and|or|but|use|without)\b"
    return not re.search(rf"\b{re.escape(program)} (?!{closing})[a-z]", text)


def _for_token(name: str, calls: Sequence[ToolRequested]) -> Iterator[Check]:
    if name.startswith("mcp__"):
        yield Check(on="tool", names=(name,))
    elif re.fullmatch(r"--[a-z][\w-]+", name):
        yield Check(on="command", starts=_takers(name, calls), contains=(name,))
    elif name in toolchains.CODE:
        code, paths = toolchains.CODE[name]
        yield Check(on="file", paths=paths, contains=(code,))
    elif re.fullmatch(r"[\w.]{4,}\(\)", name):
        yield Check(on="file", paths=toolchains.SOURCE_FILES, contains=(name[:-1],))
    elif name.lower() == "co-authored-by":
        yield Check(on="command", starts=("git commit",), contains=("Co-Authored-By",))


def _takers(option: str, calls: Sequence[ToolRequested]) -> tuple[str, ...]:
    """The commands that an option is banned for. None stands for all."""
    if option == "--no-verify":
        return ("git commit", "git push", "git merge")
    commands = [each for call in calls for each in split_commands(call.command)]
    return tuple(each.program for each in commands if option in each.words)[-1:]


def _is_path(name: str) -> bool:
    if name in toolchains.CODE or name.lower() in toolchains.NOT_FILES:
        return False
    return bool(re.search(r"/|^\.\w|[\w*]\.[a-z]{1,6}$|^(?:Make|Docker|Gem)file$", name))


def _anywhere(path: str) -> str:
    """People name a path from wherever they stand, which is not always the root."""
    return (
        path if "/" not in path.rstrip("/") or path.startswith(("/", "~", "./")) else f"**/{path}"
    )


def _finishing(text: str, programs: frozenset[str]) -> Iterator[Check]:
    for sentence in re.split(r"[.!?]\s|[\n。]", text):
        lowered = sentence.lower()
        demanded = re.search(r"(?:never|don't|do not) (?:say|tell|claim|call).* without", lowered)
        if not demanded and (
            not re.search(_FINISHING, lowered)
            or negates(lowered)
            or has_any(lowered, ("skip", "지 마", "ないで", "なくて", "안 돌려도"))
        ):
            continue
        starts = (token.start() for token in re.finditer(_TOKEN, sentence))
        commands = (_command_at(sentence, start, programs | {"make", "go"}, []) for start in starts)
        named = next((words for words in commands if words not in ([], ["make"], ["go"])), None)
        if named:
            yield Check(on="finish", paths=toolchains.sources(named[0]), unless=(" ".join(named),))
        elif re.search(r"\brun\w* (?:\w+ ){0,3}tests?\b|tests pass|테스트|テスト|测试", lowered):
            yield Check(on="finish", paths=toolchains.SOURCE_FILES, unless=toolchains.TEST_COMMANDS)

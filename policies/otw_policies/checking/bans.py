"""Reads the plain ways to forbid a thing for good, in English, Korean, Japanese and Chinese.

`before` and `after` are the text on either side of the thing's name, `before` in lower case.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from otw_policies.checking import toolchains
from otw_policies.checking.mentions import Mention, words_of

if TYPE_CHECKING:
    from collections.abc import Sequence

MAX_COMMAND_WORDS = 4
MAX_CONTRAST_WORDS = 3

# Programs that are also English, and count only before a subcommand.
_VERBS = frozenset({"go", "just", "make"})
_REFUSAL = (
    r"(?:\b(?:never(?:,? ever)?|(?:don't|dont|do not)(?: ever)?|stop|avoid|not|no(?: more)?|quit"
    r"|instead of|rather than)|不要|别|不用|禁止|不许|不准|不是|严禁)再?"
)
_USE = (
    r"(?:use|using|run|running|call|calling|do|pass|passing|add|adding|put|leave|leaving|write"
    r"|(?:commit|push|skip[\w ]+) with|使用|用|运行|执行|跑|加|写)"
)
_EDIT = (
    r"(?:(?:hand[- ]|manually )?(?:edit|touch|modify|change|overwrite|create)|editing|touching"
    r"|modifying|changing|creating|write to|(?:手动|直接)?(?:修改|编辑|改|动|碰))"
)
_LEAD_IN = (
    r"(?:(?:a|an|the|my|any|raw|bare|plain|new|(?:anything|files) (?:in|under)) )*"
    r"(?:[^\s,]+(?:, [^\s,]+)*,? or )?$"
)
_LAST_JOINT = r",? n?or (?:run |use )?| ?(?:或者?|和|이?나|[やと]|または) ?"
_JOINT = rf"({_LAST_JOINT}|,? and |, ?|、)"
_USE_BEFORE = rf"{_REFUSAL} ?{_USE}? ?{_LEAD_IN}"
_USE_AFTER = (
    r" ?(?:[은는을를はを] ?)?(?:절대 |絶対に?|もう)?(?:말고|대신|금지"
    r"|(?:쓰|사용하|실행하|하|넣|돌리)지 ?[마말]|ではなく|じゃなく|の代わりに|禁止|使わないで"
    r"|使うな|(?:実行|使用)?しないで|やめて|[付つ]けないで|is (?:banned|forbidden|not allowed))"
)
_EDIT_BEFORE = rf"(?:{_REFUSAL} ?{_EDIT}|hands off|stay out of) ?{_LEAD_IN}"
_EDIT_AFTER = (
    r" ?(?:파일|폴더)?(?:[은는을를はをに]+ ?)?(?:절대 |직접 |絶対に?|直接|手で)?"
    r"(?:(?:수정하|건드리|편집하|고치)지 ?[마말]|(?:編集|変更)(?:しないで|禁止)|触らないで"
    r"|is off.limits)"
)
# With one of these the rule holds only at times, which a check cannot tell.
_CONDITIONAL = (
    r"\b(?:unless|until|except|when|while|before|after|today|yet|now|for|on|in|inside|from|to"
    r"|against|with|without|outside|twice|every|so often)\b"
)
_UNCONDITIONAL = (
    r"\b(?:(?:in|for|on) (?:this|the|our|my) (?:repo|project|codebase|code|machine)|without asking"
    r"|from now on|in (?:any |the |my )?commit|to install|for (?:anything|install|packages|de[bp]))"
)
_CLOSING = r"(?:here|anymore|again|ever|please|at all|is|in|for|to|and|or|but|use|without)\b"


def bans_use(before: str, after: str) -> bool:
    """As in "never run X" and "Y, not X"."""
    if re.match(_USE_AFTER, after):
        return _holds_always(before, after)
    if not re.search(_USE_BEFORE, _as_last(before, after)):
        return False
    if re.match(r" (?:is|was|works)\b", after):
        return False
    return _holds_always(before, after) and not _contrasts_ideas(before)


def bans_editing(before: str, after: str) -> bool:
    """As in "never edit X"."""
    refused = re.search(_EDIT_BEFORE, _as_last(before, after)) or re.match(_EDIT_AFTER, after)
    return bool(refused) and _holds_always(before, after)


def command_at(
    before: str, text: str, programs: frozenset[str], quoted: Sequence[str]
) -> list[str]:
    """The words of the command that opens the text, as far as they are clearly not prose.

    `quoted` holds the spans that the user put in backticks.
    """
    is_run = re.search(r"(?i)\brun(?:ning)? $", before) is not None
    span = next((each for each in quoted if text.startswith(each)), "")
    if re.fullmatch(r"(?:[a-z][\w-]*|\./\S+)(?: [\w./:=@-]+)*", span) and (is_run or " " in span):
        return [] if span.split()[0] in toolchains.KEYWORDS else span.split()
    run = re.match(r"(?a)[-\w./:=@]*[-\w](?: (?:[-\w./:=@]*[-\w]|[./~](?![^\s,])))*", text)
    first, *rest = run[0].split()[:MAX_COMMAND_WORDS] if run else [""]
    known = programs | _VERBS if rest and _is_argument(rest[0]) else programs
    words = [first.lower() if first.lower() in known else first]
    if words[0] not in known and not re.fullmatch(r"\./\S+|\S+\.sh", first):
        return []
    for word in rest:
        ends_clause = is_run and word == rest[-1] and len(rest) == 1
        if not (_is_argument(word) or (ends_clause and not _is_prose(word))):
            break
        words.append(word)
    is_english = words[0] in _VERBS and _reads_as_english(before, rest[len(words) - 1 :])
    return [] if is_english else words


def banned_commands(
    before: str, text: str, programs: frozenset[str], quoted: Sequence[str]
) -> list[list[str]]:
    """The command that opens the text, or the whole list that does, if it is banned there."""
    first = command_at(before, text, programs, quoted)
    if not first:
        return []
    readings = (_listed(before, text, programs, quoted), ([first], text[len(" ".join(first)) :]))
    return next((found for found, after in readings if found and bans_use(before, after)), [])


def means_whole_program(program: str, text: str) -> bool:
    """Nothing narrows its sense, as in "git worktrees", and it isn't a language or a vendor."""
    if program in toolchains.ALSO_TOPICS and not re.search(r"\b(?:run|bare|python3|ruff)\b", text):
        return False
    return not re.search(rf"\b{re.escape(program)} (?!{_CLOSING})[a-z]", text)


def _listed(
    before: str, text: str, programs: frozenset[str], quoted: Sequence[str]
) -> tuple[list[list[str]], str]:
    """The commands of a list such as "A, B or C" that opens the text, and what follows it."""
    parts = re.split(_JOINT, text)
    commands: list[list[str]] = []
    listed: tuple[list[list[str]], str] = ([], text)
    for at in range(0, len(parts), 2):
        item = parts[at]
        words = command_at(before, item, programs, quoted)
        length = len(" ".join(words))
        if commands and commands[-1][1:] and item.rstrip(".!") in toolchains.SUBCOMMANDS:
            words, length = [commands[-1][0], item.rstrip(".!")], len(item.rstrip(".!"))
        if not words:
            break
        commands.append(words)
        after, joint = "".join(parts[at:])[length:], parts[at - 1] if at else ""
        # A comma or "and" may open a new clause: "never A, B is fine" and "not A, B".
        closed = re.match(r"[.!\n]|$", after) and ("and" in joint or commands[2:])
        if closed or re.fullmatch(_LAST_JOINT, joint):
            listed = (commands.copy(), after)
        if length < len(item):
            break
    return listed


def _is_argument(word: str) -> bool:
    known = word in toolchains.SUBCOMMANDS or word in toolchains.PROGRAMS
    return known or word in (".", "/", "~") or bool(re.match(r"--?[a-zA-Z]|[a-z]+:[a-z]", word))


def _reads_as_english(before: str, following: Sequence[str]) -> bool:
    """Unless it is said to be run, a verb's place or a further noun makes "make test" prose."""
    if re.search(r"(?i)(?:\b(?:run|running|use|using|call|calling)|[用行跑]) ?$", before):
        return False
    as_verb = re.search(r"(?i)\b(?:never|ever|don'?t|do not|to) $", before)
    return bool(as_verb or (following and not _is_prose(following[0])))


def _as_last(before: str, after: str) -> str:
    """Read the middle of "A, B or C" as the end of "A or B"."""
    in_list = before.endswith(", ") and re.match(r"(?:, [^\s,]+)*,? or ", after)
    return f"{before[:-2]} or " if in_list else before


def _is_prose(word: str) -> bool:
    return bool(re.match(rf"{_CLOSING}|{_CONDITIONAL}|yourself|first|commands|\w+ly$", word))


def _holds_always(before: str, after: str) -> bool:
    after = after.lower()
    mention = Mention.between(before, after)
    reports = r"\bwhy |\b(?:did|does|is) not|\b(?:there's|there is|have|has|got|found|says) no $"
    if mention.question or re.search(reports, mention.before):
        return False
    if re.match(r"(?:if|when|in|on|for) ", re.sub(_UNCONDITIONAL, "", mention.lead)):
        return False
    if re.search("이번|今回|这次|this time|for now", mention.sentence):
        return False
    qualifier = re.sub(_UNCONDITIONAL, "", mention.after)
    return not re.search(_CONDITIONAL, qualifier) and not re.match(
        r",? (?:if|unless|except) ", after
    )


def _contrasts_ideas(before: str) -> bool:
    """As in "the bug is in our code, not pytest", where no tool is being chosen."""
    sentence = re.split(r"[.!?]\s|\n", before)[-1]
    contrast = re.fullmatch(r"(.*)(?<!do )\b(?:not|instead of|rather than) ", sentence)
    if contrast is None:
        return False
    words = words_of(contrast[1])
    choosing = toolchains.PROGRAMS | {"use", "using", "run", "prefer", "call"}
    return len(words) > MAX_CONTRAST_WORDS and choosing.isdisjoint(words)

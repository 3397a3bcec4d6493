"""Reads what a quote is for and what it is against, in English, Korean, Japanese and Chinese."""

from __future__ import annotations

import re
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from otw_policies.habits.rivals import TOOLS
from otw_policies.judging.stems import stem, words

if TYPE_CHECKING:
    from collections.abc import Iterator

MAX_READ = 400

_FILLERS = (
    "a about actually add again agent all already also always am an and any anymore anything are "
    "as at be been before by can code codebase could did directly do does doing dude each ever "
    "every everything everywhere first for forward from future get go going good have here hey "
    "how i i'd i'm i've if in include instead into is it it's its just keep know last let's like "
    "make many me more move must my need new next now of off ok okay on once one only or our "
    "please pls prefer project put rather really remember repo repository run running said same "
    "seriously should so stick still straight such sure switch than thanks that that's the them "
    "then there these they thing this those time to told tool too u ugh up us use used uses using "
    "want was we we're we've were what when which will with would write yes you you're you've "
    "your yourself longer"
)
_SYNONYMS = {
    "done": "finished finish complete completed works fixed ready",
    "say": "tell claim declare call report",
    "test": "suite spec",
    "ask": "permission approval confirm",
    "delete": "remove",
    "edit": "touch modify change",
    "answer": "reply response respond",
    "short": "shorter brief concise terse",
    "main": "master",
    "dependency": "dep library package",
    "lint": "linter",
}
# Other languages are put into the English words and order that the rest of this module reads.
_GLOSSES = {
    "comment": "주석|コメント|注释",
    "test": "테스트|テスト|测试",
    "commit": "커밋|コミット|提交",
    "push": "푸시|プッシュ|推送|推到",
    "force": "강제|強制|强制",
    "emoji": "이모지|絵文字|表情符号|表情",
    "answer": "대답|답변|답해|回答|答えて|回复",
    "korean": "한국어|한글",
    "japanese": "日本語",
    "chinese": "中文",
    "english": "영어|英語|英文",
    "say done": "끝났다고|완료|完了と言う|完了|说完成|完成",
    "not": "而不是|不要|不用|不是|不许|不准|不能|(?<![特区分级类识])[别別]|禁止(?=.)",
}
_REFUSED_BEFORE = (
    r"([^,.;!?、。，]*?)(?:말고|대신에?|[이가] 아니라|지 ?마\S*|지 말\S*|금지|그만\S*|면 안 ?\S+"
    r"|じゃなくて?"
    r"|ではなく|の代わりに|ないで|使うな|やめて|禁止(?!\w)"
    r"| (?:is|are) (?:banned|forbidden|not allowed|gone|dead|retired))"
)
_DROPS = (
    r"\b(?:we(?:'ve|'re| have| are)? (?:(?:dropp|ditch|retir|abandon)(?:ed|ing)"
    r"|(?:mov|migrat|switch)(?:ed|ing) (?:off(?: of)?|away from))"
    r"|forget (?:what i said )?about)\b"
)
_DROPPED = (
    rf"(?:{_DROPS}|\bwe no longer use) ([\w-]+)"
    r"|([\w-]+) (?:and [\w-]+ )?(?:is|are) (?:gone|dead|retired)\b"
)
_CJK_FILLERS = (
    r"앞으로[는도]?|이제부터|항상|절대|여기서?는?|프로젝트\S*|사용\S*|(?:해 ?)?주세요|해줘|전에"
    r"|하기|돌려\S*|했잖아|라고"
    r"|(?<!\S)(?:[은는을를이가로에만좀또써쓰달해하넣]|으로|이야|에서|달아|써줘)(?!\S)"
    r"|[은는을를](?!\S)|[\u3041-\u309f]+"
    r"|今後|絶対|実行|プロジェクト|以后|永远|绝对|一律|这里|这个|项目|我们|说过|之前"
    r"|[使用请請的了再加写書付要是先跑都吧前必常言]"
)
_NEGATORS = frozenset(
    "not no never don't dont stop quit avoid without skip drop ditch shouldn't mustn't can't "
    "cannot fewer less".split()
)
_REWRITES = (
    (r"\b(?:instead of|rather than|no longer|too many|why (?:did|are|do) you)\b", " not "),
    (r"\b(\w+) (\d[\w.]*,? +not) \1 (?=\d)", r"\1 \2 "),  # Only the old version is refused.
    (r"\b(prefer .+?) over\b", r"\1 not"),
    (r"\b(?:replace|from) (?!now|here)(\S+) (?:with|to)\b", r", not \1,"),
    (r"(^|[.!?] )(\S+) (?:again|once more)(?=[.!?,]|$)", r"\1not \2"),
    (_DROPS, " not "),
    (r"\byou keep (?!forget)", " not "),
    (r"\b(?:(?:don't|never) forget|forg[eo]t\w*|you didn't|you did not|^no(?=[,.!]))", " "),
    # "Never A without B" asks for B before A.
    (r"\b(?:never|don't|dont|do not|stop|no)\b([^,.;]*)\b(?:without|until|unless|before)\b", r"\1"),
    (r", (?=\S+,? or )", " or "),
)
_CLAUSE_END = (
    r"[,;:!?，。、！？；—]|\.(?:\s|$)| - |\bbut\b|(?=\bbecause\b)"
    r"|\band (?=use|always|never|don't|do not|stop|avoid|not?\b)"
)
_REASON = (
    r"\s*(?:because|since|it's|its|it|they|they're|that's|i can|you (?:just )?(?:\w+ed|made))\b"
)
_CHOICE = (
    r"\b(?:use|it's|is|is an?|(?:we're|'s|is) on|(?:switched|moved) to) ([\w-]+)"
    r"(?=[.,!]|$| (?:here|now|from|project|repo|workspace|only|instead|not)\b)"
    r"|([\w-]+)(?: here| only| from now on|,? +not)\b"
)
_MEANS = r"\b(?:use|through|via|format with) ([\w-]+)"
_PLACE = r"\b(?:in|for|on|under|inside|when|to) (?:the |our |my |an? )?(\S+)"


class Stance(NamedTuple):
    terms: dict[str, bool]
    """Each stem of substance, and whether the quote wants it."""
    places: frozenset[str]
    """The terms that say where or when it holds."""
    chosen: frozenset[str]
    """The tools that it picks outright, as "we use pnpm" does and "run pnpm test" does not."""
    means: frozenset[str]
    """What it says to use, outright or for some purpose."""
    dropped: frozenset[str]
    """What it says that the project has given up."""


def stance(quote: str) -> Stance:
    text = quote[:MAX_READ].lower().replace("’", "'").replace("`", "")
    given_up = {_term(name) for names in re.findall(_DROPPED, text) for name in names}
    text = re.sub(_REFUSED_BEFORE, r", not \1,", text)
    if not text.isascii():
        for english, pattern in _GLOSSES.items():
            text = re.sub(pattern, f" {english} ", text)
        text = re.sub(_CJK_FILLERS, " ", re.sub(r"([ -~]+)", r" \1 ", text))
    for pattern, replacement in _REWRITES:
        text = re.sub(pattern, replacement, text)
    terms = dict(pair for clause in re.split(_CLAUSE_END, text) for pair in _signed(clause))
    places = {_term(word) for place in re.findall(_PLACE, text) for word in words(place)}
    picked = (name for names in re.findall(_CHOICE, text) for name in names if name in TOOLS)
    chosen = frozenset(term for term in map(stem, picked) if terms.get(term))
    means = chosen | {term for term in map(_term, re.findall(_MEANS, text)) if terms.get(term)}
    dropped = frozenset(term for term in given_up if terms.get(term) is False)
    return Stance(terms, frozenset(places & terms.keys()) - chosen, chosen, means, dropped)


def _signed(clause: str) -> Iterator[tuple[str, bool]]:
    wanted = True
    is_reason = re.match(_REASON, clause)
    for word in (each for part in clause.split() for each in words(part) or [part]):
        if word in _NEGATORS:
            wanted = not wanted
        elif (term := _term(word)) and (word in TOOLS or not is_reason):
            yield term, wanted


def _term(word: str) -> str:
    if not any(map(str.isalnum, word)):
        return ""
    if word[0].isdigit():
        return word
    return _canonical().get(stem(word), stem(word))


@cache
def _canonical() -> dict[str, str]:
    alike = {
        stem(word): stem(name) for name, others in _SYNONYMS.items() for word in others.split()
    }
    return alike | dict.fromkeys(map(stem, _FILLERS.split()), "")

"""What local rules can tell about a quote: its kind, its reach and its cues."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from otw_events.judging import Verdict
from otw_policies.judging.lexicon import topics_of
from otw_policies.text.language import language

if TYPE_CHECKING:
    from collections.abc import Sequence

    from otw_events.values import Kind
    from otw_policies.judging.lexicon import Topic

MAX_READ = 1000
MAX_TOPICS = 3
MAX_CUES = 16

# The manner of a rule outranks its subject: "ask before you commit" is about autonomy.
_MANNERS: tuple[tuple[Kind, str], ...] = (
    ("safety", r"\bdb:(?:drop|reset)|\b(?:drop|truncate|wipe)\b[\w ]{0,20}\b(?:table|database|db)"),
    (
        "autonomy",
        r"\b(?:ask(?:ing)?|check(?:ing)? with) (?:me )?(?:first|before)"
        r"|\bwithout (?:asking|checking)"
        r"|\b(?:stop|quit|don't) ask|\b(?:unless|until|only when) i\b|물어|허락|勝手に|聞か|问我"
        r"|擅自",
    ),
    (
        "verification",
        r"\brun\b.*\b(?:before|after)\b|\bbefore (?:you )?(?:say|tell|claim)|\bdid(?:n't)? you "
        r"(?:even |actually )?(?:run|test|check)|\byou didn't (?:run|test|check)|전에.*돌려"
        r"|前に.*実行|前.*跑",
    ),
    (
        "scope",
        r"\bonly (?:asked|touch|change|wanted)|\b(?:didn't|never) ask|\bwho (?:asked|told)"
        r"|\bunrelated\b|\bout of scope|\bover-?(?:kill|engineer)|만 건드|시키지|だけ触|頼んで"
        r"|只动|没让|没要求",
    ),
)
_CHOICE = r"\b(?:use|using|run)\b|, not \S+$|말고|대신|じゃなく|ではなく|使|用"
_ABOUT_ANSWERS = (
    r"\b(?:answers?|repl(?:y|ies)|respond|your (?:responses?|updates|messages)|speak|talk|concise"
    r"|verbose|essay|brief|terse|wordy|recap|summar(?:y|ies|i[sz]\w+)|preamble|apolog\w+|flatter\w*"
    r"|emojis?"
    r"|em[- ]?dash(?:es)?|jargon|bullet|tone|call me|absolutely right"
    r"|(?:stop|quit) (?:saying|asking"
    r"|explaining)|every (?:message|response))\b"
    r"|대답|답변|답해|존댓말|반말|이모지|사과|간결|결론부터|回答|答えて|返答|敬語|絵文字|簡潔"
    r"|結論から|回复|表情|[简簡][洁潔]|道歉"
)
_ABOUT_ARTEFACTS = (
    r"\b(?:commits?|prs?|pull request|comments?|readme|docs?|logs?|api|endpoints?|server|emails?"
    r"|changelog|code|names?|review|copy|flag|json"
    r"|handlers?)\b|커밋|주석|문서|コミット|コメント|提交|注释|文档"
)


def describe(quote: str, context: str = "") -> Verdict:
    """Fill in `kind`, `always` and `cues`.

    `context` is the request or action that the quote answered. It gives the cues for a quote that
    names no known subject.
    """
    text = quote[:MAX_READ].lower().replace("’", "'")
    topics = topics_of(text)
    always = bool(re.search(_ABOUT_ANSWERS, text)) and not re.search(_ABOUT_ARTEFACTS, text)
    cues = _cues(topics[:MAX_TOPICS] or topics_of(context[:MAX_READ])[:1], language(quote))
    return Verdict(quote=quote, kind=_kind(text, topics, always=always), always=always, cues=cues)


def _kind(text: str, topics: Sequence[Topic], *, always: bool) -> Kind:
    for kind, pattern in _MANNERS:
        if re.search(pattern, text):
            return kind
    if always:
        return "format"
    if topics:
        return topics[0].kind
    return "tooling" if re.search(_CHOICE, text) else "other"


def _cues(topics: Sequence[Topic], spoken: str) -> tuple[str, ...]:
    cues = (cue for topic in topics for code in ("en", spoken) for cue in topic.cues.get(code, ()))
    return tuple(dict.fromkeys(cues))[:MAX_CUES]

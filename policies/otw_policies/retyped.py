"""Instructions that the user types again and again, in one session after another."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from otw_policies.judging.triage import may_correct
from otw_policies.privacy.redact import SECRET

LONGEST_CHARS = 200
FEWEST_WORDS = 3
FEWEST_UNSPACED_CHARS = 6
MAX_SENTENCES = 40

_FENCED = re.compile(r"```.*?(?:```|\Z)", re.DOTALL)
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|(?<=[。！？])|[\r\n]")
_BULLET = re.compile(r"^(?:[-*•]|\d{1,2}[.)])\s+")
_WORD = re.compile(r"\w+(?:[./'’-]\w+)*")
_UNSPACED = re.compile("[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]")
_OPENERS = frozenset("again also and but now oh ok okay so then yes yeah".split())
_COURTESIES = frozenset("a an kindly please pls thanks the".split())
# A sentence that opens so reports or asks something, and tells the agent nothing to do.
_NO_INSTRUCTION = frozenset(
    "are did does error here here's how is it it's its looks same sorry sounds still thank that"
    " that's there there's these this traceback was what what's where which who why".split()
)
# Said only to keep the agent going.
_NUDGES = frozenset(
    "again ahead all and carry continue do fix for from go going it just keep left let's lets next"
    " off on one proceed step that them this to try we where with you".split()
)


def retyped(prompts: Iterable[tuple[str, str]], *, sessions: int = 3) -> list[tuple[str, int]]:
    """Find the sentences typed in `sessions` or more sessions, the most widespread first.

    `prompts` are pairs of a session and a person's words. Each result is an instruction, in its
    commonest spelling, and its number of sessions. Case, punctuation and courtesies don't count.
    """
    typed_in: dict[str, set[str]] = {}
    spellings: dict[str, Counter[str]] = {}
    for session, words in prompts:
        for sentence in _sentences(words):
            if key := _essence(sentence):
                typed_in.setdefault(key, set()).add(session)
                spellings.setdefault(key, Counter())[sentence] += 1
    found = [
        (spellings[key].most_common(1)[0][0], len(where))
        for key, where in typed_in.items()
        if len(where) >= sessions
    ]
    return sorted(found, key=lambda pair: (-pair[1], pair[0]))


def _sentences(words: str) -> Iterator[str]:
    for piece in _SENTENCE_END.split(_FENCED.sub("\n", words))[:MAX_SENTENCES]:
        sentence = _BULLET.sub("", piece.strip())
        if len(sentence) <= LONGEST_CHARS and SECRET not in sentence and may_correct(sentence):
            yield sentence


def _essence(sentence: str) -> str:
    """What two spellings of one instruction share. Empty for a sentence that is none."""
    words = _WORD.findall(sentence.casefold().replace("’", "'"))
    long = len(words) >= FEWEST_WORDS
    words = [word for word in words if word not in _COURTESIES]
    while words and words[0] in _OPENERS:
        del words[0]
    if not words or words[0] in _NO_INSTRUCTION or _NUDGES.issuperset(words):
        return ""
    key = " ".join(words)
    enough = (long and len(words) > 1) or len(_UNSPACED.findall(key)) >= FEWEST_UNSPACED_CHARS
    return key if enough else ""

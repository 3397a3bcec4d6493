"""Instructions that the user types again and again, in one session after another."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from otw_policies.judging.triage import may_correct
from otw_policies.privacy.redact import SECRET
from otw_policies.text.negation import negates
from otw_policies.text.scripts import CJK
from otw_policies.text.sentences import sentences
from otw_policies.text.words import terms

LONGEST_CHARS = 200
FEWEST_WORDS = 3
FEWEST_UNSPACED_CHARS = 6
MOST_COMPARED = 2000
FARTHEST = 0.2
"""The cosine distance between any two wordings of one instruction."""

_WORD = re.compile(r"\w+(?:[./'’-]\w+)*")
_UNSPACED = re.compile(f"[{CJK}]")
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
    commonest spelling, and its number of sessions. Small changes of wording don't count.
    """
    typed_in: dict[str, set[str]] = {}
    spellings: dict[str, Counter[str]] = {}
    for session, words in prompts:
        for sentence in _sentences(words):
            if key := _essence(sentence):
                typed_in.setdefault(key, set()).add(session)
                spellings.setdefault(key, Counter())[sentence] += 1
    if len(set().union(*typed_in.values())) < sessions:
        return []
    found = []
    for keys in _groups(sorted(typed_in, key=lambda key: len(typed_in[key]))[::-1]):
        if (count := len(set().union(*(typed_in[key] for key in keys)))) >= sessions:
            spelled = sum((spellings[key] for key in keys), Counter[str]())
            found.append((spelled.most_common(1)[0][0], count))
    return sorted(found, key=lambda pair: (-pair[1], pair[0]))


def _groups(keys: Sequence[str]) -> Iterable[list[str]]:
    """Gather the wordings of each instruction. Past the first few thousand, each stands alone."""
    features = {key: found for key in keys[:MOST_COMPARED] if (found := _features(key))}
    labels: dict[str, object] = {key: key for key in keys}
    if len(features) > 1:
        # scikit-learn is slow to load, and most runs have nothing to group.
        from sklearn.cluster import AgglomerativeClustering  # noqa: PLC0415
        from sklearn.feature_extraction.text import TfidfVectorizer  # noqa: PLC0415
        from sklearn.metrics.pairwise import cosine_distances  # noqa: PLC0415

        distances = cosine_distances(TfidfVectorizer(analyzer=features.get).fit_transform(features))
        clustering = AgglomerativeClustering(
            None, metric="precomputed", linkage="complete", distance_threshold=FARTHEST
        )
        labels |= zip(features, clustering.fit_predict(distances), strict=True)
    groups: dict[tuple[object, bool], list[str]] = {}
    for key, label in labels.items():
        groups.setdefault((label, negates(key)), []).append(key)
    return groups.values()


def _features(key: str) -> list[str]:
    """Its terms, and its numbers and paths whole, which tell one task from the next."""
    return [*terms(key), *(word for word in key.split() if not word.isalpha() and "'" not in word)]


def _sentences(words: str) -> Iterator[str]:
    for sentence in sentences(words):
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

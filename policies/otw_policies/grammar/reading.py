"""A rule's words to its reading."""

import re
from collections.abc import Sequence
from datetime import datetime

import attrs

from otw_events.host import ToolRequested
from otw_events.judging import Verdict
from otw_policies.checking.derive import derive_check
from otw_policies.habits.safeguards import weakens_safeguard
from otw_policies.judging.describe import describe
from otw_policies.text.sentences import sentences

_LASTING = re.compile(r"(?i)(?:no\W+)?(?:never|always|from now on)\b[^?]*$")


def read_rule(
    words: str, now: datetime | None, calls: Sequence[ToolRequested] = (), context: str = ""
) -> Verdict:
    """Read words that are known to be a rule.

    `now` is when they were said, in the user's time zone. `calls` are those that the user objected
    to, and can vouch for a program. `context` is the request that the words answered.
    """
    check = derive_check(words, calls)
    return attrs.evolve(describe(words, context), check=check, held=weakens_safeguard(words))


def find_rules(
    message: str, now: datetime | None, calls: Sequence[ToolRequested] = ()
) -> list[Verdict]:
    """Read each sentence of a chat message whose form alone makes it a lasting rule."""
    return [read_rule(each, now, calls) for each in sentences(message) if _LASTING.match(each)]

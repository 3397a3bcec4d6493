"""What otw makes of one message's words, with no model.

Words become `items`, items `clauses`, and clauses `rules`, from which `reading` builds a check.
Korean, Japanese and Chinese are first glossed into English. The vocabulary is data: `notions.toml`
and `text/lists/`.
"""

from otw_policies.grammar.finding import find_rules, own_sentences
from otw_policies.grammar.reading import read_rule
from otw_policies.grammar.relating import Relation, relate
from otw_policies.grammar.safeguards import weakens_safeguard
from otw_policies.grammar.stance import TOOLS
from otw_policies.grammar.vagueness import stands_alone
from otw_policies.grammar.vetting import outlives, vet_check
from otw_policies.grammar.waivers import Prompt, waives, withdraws

__all__ = [
    "TOOLS",
    "Prompt",
    "Relation",
    "find_rules",
    "outlives",
    "own_sentences",
    "read_rule",
    "relate",
    "stands_alone",
    "vet_check",
    "waives",
    "weakens_safeguard",
    "withdraws",
]

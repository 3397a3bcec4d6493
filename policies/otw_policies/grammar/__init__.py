"""What otw makes of one message's words, with no model."""

from otw_policies.checking.rewording import outlives
from otw_policies.checking.vetting import vet_check
from otw_policies.checking.waivers import waives, withdraws
from otw_policies.grammar.reading import find_rules, read_rule
from otw_policies.grammar.relating import Relation, relate
from otw_policies.habits.safeguards import weakens_safeguard
from otw_policies.vagueness import stands_alone

__all__ = [
    "Relation",
    "find_rules",
    "outlives",
    "read_rule",
    "relate",
    "stands_alone",
    "vet_check",
    "waives",
    "weakens_safeguard",
    "withdraws",
]

"""Answers for a scripted model to give when the `claude` or `codex` judge asks it.

A script's rule for one correction is `judge_rule(answer([verdict("pnpm here, not npm")]))`.
"""

from otw_policies.briefing import INSTRUCTIONS

JUDGE_MARK = INSTRUCTIONS.partition(".")[0]
"""Words that are in every judge's request, and in no other."""

CHECK_LISTS = ("starts", "contains", "unless", "first", "paths", "names")


def verdict(quote, *, check=None, **fields):
    """A lasting correction with every field that the schema requires.

    `repeats` and `replaces` take the labels of the request: its first habit is "h1".
    """
    return {
        "quote": quote,
        "kind": "tooling",
        "lasting": True,
        "stated": False,
        "always": False,
        "cues": [],
        "repeats": None,
        "replaces": None,
        "held": False,
        "check": check and {name: [] for name in CHECK_LISTS} | check,
    } | fields


def answer(*verdicts_by_turn):
    """A whole answer, from one list of verdicts for each turn of the batch, in order."""
    numbered = enumerate(verdicts_by_turn, 1)
    return {"turns": [{"id": f"t{n}", "verdicts": list(verdicts)} for n, verdicts in numbered]}


def judge_rule(structured, **conditions):
    """A rule for either scripted API that answers a judge, and never the agent's own requests."""
    return {"body_has": JUDGE_MARK, "structured": structured, **conditions}

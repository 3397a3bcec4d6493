"""Answers for a scripted model to give when the `claude` or `codex` judge asks it.

host.api.on(structured=finding(verdict("pnpm here, not npm", cues=["add a library"])))
"""

import json

from otw.api import JUDGE_SCHEMA
from support.scripted_api import strings

FORM = json.loads(JUDGE_SCHEMA)["properties"]["turns"]["items"]["properties"]["verdicts"]["items"]


def filled(form, fields):
    """An object with every field that its schema requires."""
    empty = {"string": "", "boolean": False, "array": []}
    shapes = form["properties"].items()
    return {name: empty.get(str(shape.get("type"))) for name, shape in shapes} | fields


def verdict(quote, *, check=None, **fields):
    """A lasting correction.

    `repeats`, `replaces` and `again` take the labels of the request: its first habit is "h1".
    """
    check = check and filled(FORM["properties"]["check"]["anyOf"][1], check)
    usual = {"quote": quote, "kind": "tooling", "lasting": True, "check": check}
    return filled(FORM, usual | fields)


def answer(*verdicts_by_turn):
    """A whole answer, from one list of verdicts for each turn of the batch, in order."""
    numbered = enumerate(verdicts_by_turn, 1)
    return {"turns": [{"id": f"t{n}", "verdicts": list(verdicts)} for n, verdicts in numbered]}


def briefed(request):
    """The `habits` and `turns` that a judge's request describes."""
    lines = (line for text in strings(request.body) for line in text.split("\n"))
    [text] = [line for line in lines if line.startswith('{"habits":')]
    return json.loads(text)


def finding(*verdicts):
    """Answer any batch, giving each turn those of the verdicts whose quote is in its reply."""

    def respond(request):
        replies = [turn["reply"] for turn in briefed(request)["turns"]]
        return answer(*([v for v in verdicts if v["quote"] in reply] for reply in replies))

    return respond

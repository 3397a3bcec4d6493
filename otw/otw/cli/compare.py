from collections.abc import Sequence
from typing import Any

import click

from otw.actions.wording import counted, quoted
from otw.actions.workspace import open_workspace
from otw.cli import options
from otw.cli.printing import dim, heading, print_json, progress, warn
from otw.lab.compare import scoring
from otw.lab.compare.choices import Choice, read_choices
from otw.store.queries.records import iso
from otw_policies.recall.quoting import printable

INTERRUPTED = 130
MAX_LISTED = 5
_SKIPPED = {
    "text-gone": "whose session's text is no longer kept",
    "first-prompt": "in a session's first prompt, which nothing came before",
    "no-session": "from an import, a seed or `otw add`",
}


@click.command()
@click.argument("choice")
@click.argument("other", required=False)
@options.as_json
def compare(choice: str, other: str | None, as_json: bool) -> None:
    """Replay your log under two choices, to see which recalls better.

    It shows how often each had a habit in context before you repeated it. A choice sets
    retriever, scope, renderer, briefChars, recallWide or plugins.NAME.KEY, or several with commas.
    One choice is compared with your current config. No judge is called, and nothing is changed.

    \b
    otw compare retriever=tfidf retriever=hybrid
    otw compare briefChars=3000
    """
    with open_workspace() as space:
        space.require_valid_config()
        choices = read_choices([choice] if other is None else [choice, other], space.config)
        with progress("Replaying event") as show:
            found = scoring.compare(space, choices, show)
    for each, cost in zip(choices, found.costs, strict=True):
        for fault, times in cost.faults.items():
            warn(printable(f"under {each.label}, {fault} ({counted(times, 'time')})."))
    if as_json:
        print_json(_as_json(choices, found, space.config.keep_days))
    else:
        _print(choices, found, space.config.keep_days)
    if not found.complete:
        warn("interrupted. These figures cover only the start of the log.")
        raise SystemExit(INTERRUPTED)


def _as_json(choices: Sequence[Choice], found: scoring.Comparison, days: int) -> dict[str, Any]:
    return {
        "choices": [
            {
                "choice": choice.label,
                "inContext": _hits(found, at),
                "chars": cost.chars,
                "reminders": cost.reminders,
                "faults": cost.faults.total(),
            }
            for at, (choice, cost) in enumerate(zip(choices, found.costs, strict=True))
        ],
        "repeats": [
            {"habit": it.habit, "quote": it.quote, "time": iso(it.time), "inContext": it.in_context}
            for it in found.repeats
        ],
        "skipped": found.skipped,
        "prompts": found.prompts,
        "since": found.since and iso(found.since),
        "keepDays": days,
        "complete": found.complete,
    }


def _print(choices: Sequence[Choice], found: scoring.Comparison, days: int) -> None:
    kept = f"Text is kept for {counted(days, 'day')} (keepDays)."
    if found.since is None:
        click.echo(f"The log holds no prompt to replay. {kept}")
    else:
        since = f"{found.since.astimezone():%Y-%m-%d}"
        click.echo(f"Replayed {counted(found.prompts, 'prompt')}, back to {since}. {kept}\n")
        labels = [printable(choice.label) for choice in choices]
        _print_table(labels, found)
        for at, label in enumerate(labels):
            _print_gains(label, [it for it in found.repeats if _only(it, at)])
        if advice := _advice(choices, found):
            click.echo(f"\n{advice}")
    for reason, count in found.skipped.items():
        click.echo(dim(f"Left out: {counted(count, 'repeat')} {_SKIPPED[reason]}."))


def _print_table(labels: Sequence[str], found: scoring.Comparison) -> None:
    width, total = max(map(len, labels)), len(found.repeats)
    click.echo(dim(f"{'':{width}}  {'In context when repeated':24}  Characters added"))
    for at, (label, cost) in enumerate(zip(labels, found.costs, strict=True)):
        hits = _hits(found, at)
        share = f"{hits:,} of {total:,} ({hits / total:.0%})" if total else "-"
        added = f"{cost.chars:,} ({cost.chars / found.prompts:,.0f} a prompt)"
        click.echo(f"{label:{width}}  {share:24}  {added}")


def _print_gains(label: str, repeats: Sequence[scoring.Repeat]) -> None:
    if repeats:
        heading(f"\nOnly with {label} ({len(repeats):,})")
    for repeat in repeats[-MAX_LISTED:]:
        click.echo(f"  {click.style(printable(repeat.habit), fg='cyan')}  {quoted(repeat.quote)}")
    if len(repeats) > MAX_LISTED:
        click.echo(dim(f"  and {len(repeats) - MAX_LISTED:,} earlier, which --json lists"))


def _advice(choices: Sequence[Choice], found: scoring.Comparison) -> str:
    if not found.repeats:
        return "You repeated no habit in these prompts, so only the characters can differ."
    retrievers = {choice.config.stages["retriever"] for choice in choices}
    briefed = all(choice.config.brief_chars for choice in choices)
    if len(retrievers) > 1 and briefed and all(all(it.in_context) for it in found.repeats):
        return "The brief may hold every habit. To test search alone, add ,briefChars=0 to both."
    return ""


def _hits(found: scoring.Comparison, at: int) -> int:
    return sum(repeat.in_context[at] for repeat in found.repeats)


def _only(repeat: scoring.Repeat, at: int) -> bool:
    return repeat.in_context[at] and not all(repeat.in_context)

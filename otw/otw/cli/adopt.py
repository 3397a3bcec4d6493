import sys
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from itertools import groupby
from typing import Any

import click

from otw.actions import adopting, habits
from otw.actions.adopting import Proposal
from otw.actions.edit import edit
from otw.actions.naming import named
from otw.actions.wording import counted
from otw.actions.workspace import Refusal, Workspace, open_workspace, tilde
from otw.cli import options
from otw.cli.completion import habit_ids
from otw.cli.printing import dim, heading, print_habits, print_json, warn
from otw.rules.placing import Offer
from otw.rules.reading import Rule
from otw.store.queries.records import habit_json, iso
from otw_events.encode import plain
from otw_policies.checks.describing import MAX_NAMED, describe_enforcement
from otw_policies.recall.quoting import printable

_yes = click.option("--yes", "-y", is_flag=True, help="Don't ask.")
_STATES = {
    "same": "You have it as a habit already: {}",
    "overruled": "Your own habit {} says otherwise, and wins",
}


@click.command()
@click.argument("files", nargs=-1, metavar="[FILE]...", type=click.Path(dir_okay=False))
@click.option("--remove", is_flag=True, help="Stop following these files, or all of the project's.")
@click.option("--dry-run", is_flag=True, help="Only show what it would adopt.")
@_yes
@options.cwd
@options.as_json
def adopt(
    files: tuple[str, ...], remove: bool, dry_run: bool, yes: bool, cwd: str, as_json: bool
) -> None:
    """Enforce the rules in CLAUDE.md, AGENTS.md and the like, on every agent.

    With no FILE, it finds what your agents load here. otw follows the files, and never writes them.
    """
    if remove and dry_run:
        raise click.UsageError(
            "--dry-run shows what would be adopted, so it goes without --remove."
        )
    with open_workspace(create=not dry_run) as space:
        space.require_valid_config()
        place = space.place(cwd, remember=not dry_run)
        if remove:
            retired = adopting.release(space, place, files)
            said = f"Retired {counted(retired, 'rule')}. The files stay as they are."
            print_json({"retired": retired}) if as_json else click.echo(said)
            return
        proposal = adopting.to_adopt(space, place, files)
        if proposal.files or as_json:
            _decide(space, proposal, "Adopt", yes=None if dry_run else yes, as_json=as_json)
        else:
            click.echo("Your agents load no rules file here. To name one: `otw adopt FILE`.")
    if files and any(problem.is_fatal for problem in proposal.problems):
        raise Refusal("not every file could be read.")


@click.command()
@click.option("--dry-run", is_flag=True, help="Only show what waits.")
@_yes
@options.cwd
@options.as_json
def trust(dry_run: bool, yes: bool, cwd: str, as_json: bool) -> None:
    """Look at the rules that came with the repository, and put them in force.

    These are the team's rules in .otw-team, and what a pull brought into an adopted file.
    """
    with open_workspace(create=True) as space:
        space.require_valid_config()
        place = space.place(cwd, remember=True)
        proposal = adopting.to_trust(space, place)
        _decide(space, proposal, "Trust", yes=None if dry_run else yes, as_json=as_json)
        if not as_json and (muted := adopting.muted(space, place)):
            heading("\nMuted, until `otw mute --undo ID`")
            print_habits(habits.summaries(space, muted), "  ")


@click.command()
@click.argument("names", nargs=-1, required=True, metavar="ID_OR_WORDS", shell_complete=habit_ids)
@click.option("--undo", is_flag=True, help="Put it back in force. `otw trust` lists the muted.")
@options.cwd
@options.as_json
def mute(names: tuple[str, ...], undo: bool, cwd: str, as_json: bool) -> None:
    """Switch off a rule of your team, or of an adopted file, for yourself only."""
    with open_workspace() as space:
        place = space.place(cwd)
        # Words name only habits that are in force, which a muted one is not.
        among = habits.having(space, adopting.muted(space, place), " ".join(names)) if undo else []
        found = named(space, among if len(among) == 1 else names, place)
        for habit in found:
            adopting.mute(space, habit, muted=not undo)
        adopting.take_up_changes(space, place)
        found = list(habits.summaries(space, [habit.id for habit in found]))
        if as_json:
            print_json([habit_json(space.store.db, habit) for habit in found])
        else:
            print_habits(found, "Unmuted " if undo else "Muted ")


@click.command()
@options.cwd
def reread(cwd: str) -> None:
    """Take up what has changed in the rules files, as a hook does before each prompt."""
    with open_workspace() as space:
        adopting.take_up_changes(space, space.place(cwd, remember=True))


def _decide(
    space: Workspace, proposal: Proposal, verb: str, *, yes: bool | None, as_json: bool
) -> None:
    """With `yes` as `None`, only show it."""
    offers = proposal.offers
    for problem in proposal.problems:
        warn(printable(tilde(str(problem))))
    if not as_json:
        _print_offers(offers)
    agreed = yes is not None and (yes or not offers or _agrees(verb, offers, as_json=as_json))
    if agreed:
        proposal.accept()
        held = [offer for offer in offers if offer.record.held and offer.state == "live"]
        held = [offer for offer in held if yes or not _accepts_alone(space, offer)]
        space.catch_up()
    if as_json:
        print_json(_as_json(proposal) | {"accepted": agreed})
    elif not offers:
        known = f" {counted(proposal.known, 'rule')} accepted before." * bool(proposal.known)
        click.echo(f"Nothing new to {verb.lower()}.{known}")
    elif agreed:
        click.echo(f"{verb}ed {counted(len(offers) - len(held), 'rule')}.")
        if held:
            click.echo(f"{len(held):,} held, until you accept each by itself in `otw review`.")
    elif yes is not None:
        click.echo("Nothing was changed.")


def _agrees(verb: str, offers: Sequence[Offer], *, as_json: bool) -> bool:
    if as_json:
        return False
    try:
        return click.confirm(f"{verb} {'them' if offers[1:] else 'it'}?")
    except click.Abort:
        raise Refusal("nothing was changed. To agree without being asked, add --yes.") from None


def _accepts_alone(space: Workspace, offer: Offer) -> bool:
    if not sys.stdin.isatty():
        return False
    click.echo(f'\n"{printable(offer.record.quote)}"')
    if agreed := click.confirm("This one switches off a safeguard. Accept it too?"):
        edit(space, habits.find(space, offer.record.id), held=False)
    return agreed


def _print_offers(offers: Sequence[Offer]) -> None:
    """Whole, since the user vouches for every word."""
    for _, group in groupby(offers, lambda offer: offer.record.file):
        first, *_ = listed = list(group)
        notes = {
            "in every project": not first.record.cwd,
            "an agent's notes": first.record.voice == "agent",
        }
        said = "".join(f", {note}" for note, holds in notes.items() if holds)
        heading(printable(tilde(first.record.file)) + said)
        for offer in listed:
            click.echo(f'{dim(f"{offer.record.line:>5}")}  "{printable(offer.record.quote)}"')
            for line in _effects(offer):
                click.secho(f"         {printable(line)}", fg="cyan")
    if offers:
        checks = sum(bool(offer.record.check) for offer in offers)
        click.echo(
            f"\n{counted(len(offers), 'rule')}: {checks:,} with a check,"
            f" and {counted(len(offers) - checks, 'reminder')}."
        )


def _effects(offer: Offer) -> list[str]:
    record = offer.record
    if offer.state in _STATES:
        return [_STATES[offer.state].format(offer.own)]
    effects = ["Held: it would switch off a safeguard"] * record.held
    if record.check or record.paths or record.near:
        checks = [record.check] if record.check else []
        effects.append(describe_enforcement(checks, record.paths, record.near, ask=record.ask))
    effects += (f"All of its {name}: {', '.join(each)}" for name, each in _long_lists(offer.rule))
    effects += ["It is firm: a second try is stopped too."] * record.firm
    if record.until:
        ends = "ends" if record.until > datetime.now(UTC) else "ended"
        effects.append(f"It {ends} on {record.until.astimezone():%Y-%m-%d at %H:%M}.")
    return effects


def _long_lists(rule: Rule) -> Iterator[tuple[str, Sequence[str]]]:
    """What the file itself lists, where the description says only "or 2 others"."""
    given = rule.given
    lists = {"paths": given.paths}
    for name, part in {"check": given.check, "near": given.near}.items():
        lists |= {f"{name}.{key}": value for key, value in (plain(part) or {}).items()}
    for name, value in lists.items():
        if isinstance(value, list | tuple) and len(value) > MAX_NAMED:
            yield name, value


def _as_json(proposal: Proposal) -> dict[str, Any]:
    rules = [
        {name: getattr(offer.record, name) for name in ("id", "quote", "file", "line", "voice")}
        | {name: plain(getattr(offer.record, name)) for name in ("check", "near", "paths", "ask")}
        | {"firm": offer.record.firm, "held": offer.record.held, "global": not offer.record.cwd}
        | {"until": offer.record.until and iso(offer.record.until), "givesWayTo": offer.own or None}
        for offer in proposal.offers
    ]
    return {
        "files": [{"file": each.name, "loadedBy": sorted(each.depths)} for each in proposal.files],
        "rules": rules,
        "known": proposal.known,
        "problems": [problem.as_json() for problem in proposal.problems],
    }

import attrs
import click

from otw.actions.doctor.checkup import checkup
from otw.actions.wording import counted
from otw.actions.workspace import Refusal
from otw.cli import options
from otw.cli.printing import heading, print_findings, print_json


@click.command()
@click.option("--fix", is_flag=True, help="Repair the wiring and the store, and clear old faults.")
@options.as_json
def doctor(fix: bool, as_json: bool) -> None:
    """Try each link, and give the fix for any that is broken.

    It calls no model, and changes nothing without --fix. Its status is 1 if a link is broken.
    """
    found = []
    for section, findings in checkup(fix=fix):
        found += [{"section": section, **attrs.asdict(finding)} for finding in findings]
        if not as_json:
            heading(section)
            print_findings(findings)
    broken = [f"{f['section']} ({f['subject']})" for f in found if f["status"] == "fail"]
    if as_json:
        print_json({"ok": not broken, "findings": found})
    if broken:
        raise Refusal(f"{counted(len(broken), 'broken link')}: {', '.join(dict.fromkeys(broken))}.")
    if not as_json:
        click.echo("\nNo link is broken.")

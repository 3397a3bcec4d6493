"""The report as one HTML file, which can load nothing and send nothing."""

import base64
import hashlib
from importlib import resources
from pathlib import Path

import jinja2

from otw.actions.output import require_own, write_whole
from otw.actions.wording import counted
from otw.lab.report.findings import Finding
from otw.lab.report.summary import MEANINGS, Summary
from otw_policies.judging.turns import describe_call
from otw_policies.recall.quoting import printable, shorten
from otw_policies.weeks import halves

AROUND_CHARS = 600
VIAS = {
    "queued": "while the agent worked",
    "interrupt": "after an interrupt",
    "feedback": "on rejecting a call",
    "approval": "with an approval",
    "answer": "in answer to a question",
}


def require_page(path: Path) -> None:
    """Refuse a file that is there already, unless it is an earlier report."""
    require_own(path, lambda file: "· otw</title>".encode() in file.read(1024), "a report")


def write(path: Path, summary: Summary, *, example: bool) -> None:
    require_page(path)
    write_whole(path, [_render(summary, example=example).encode(errors="replace")], private=True)


def _render(summary: Summary, *, example: bool) -> str:
    environment = jinja2.Environment(
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=lambda value: printable(value, lines=True) if type(value) is str else value,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "counted": counted,
        "shorten": shorten,
        "call": describe_call,
        "project": summary.project_of,
    }
    style, script = _asset("page.css"), _asset("page.js")
    findings = [*summary.corrections, *summary.rules]
    return environment.from_string(_asset("page.html")).render(
        summary=summary,
        example=example,
        findings=sorted(findings, key=lambda each: each.prompt.time, reverse=True),
        halves=halves(list(summary.weeks.values())),
        around=_around,
        meanings=MEANINGS,
        vias=VIAS,
        style=style,
        script=script,
        policy=f"default-src 'none'; style-src {_hashed(style)}; script-src {_hashed(script)};"
        " base-uri 'none'; form-action 'none'",
    )


def _around(finding: Finding) -> tuple[str, str, str]:
    """The reply, as the words before the quote, the quote, and the words after it."""
    before, quote, after = finding.prompt.turn.reply.partition(finding.verdict.quote)
    if len(before) > AROUND_CHARS:
        before = "…" + before[-AROUND_CHARS:]
    return before, quote, shorten(after, AROUND_CHARS)


def _asset(name: str) -> str:
    return resources.files(__package__).joinpath(name).read_text("utf-8")


def _hashed(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"

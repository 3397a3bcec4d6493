"""Have plugins tried in another process, and put what came of it into words."""

import subprocess
import sys
from collections.abc import Iterable, Iterator, Mapping

import attrs
import cattrs.preconf.json

from otw.actions.advice import advice
from otw.actions.doctor.findings import fail, ok, warn
from otw.actions.wording import counted
from otw_events.extending import Finding

_WATCHDOG_SAYS = b"Timeout ("


@attrs.define
class Exam:
    """What came of trying one plugin."""

    fault: str = ""
    detail: str = ""
    findings: list[Finding] = attrs.Factory(list)
    """From its `otw_diagnose`."""
    present: bool = True
    """A setup plugin's host, or a judge's program, is on this machine."""
    wired: bool = False
    unknown_hooks: list[str] = attrs.Factory(list)


def examine(owners: Iterable[str]) -> dict[str, Exam]:
    """Try each plugin. One that takes the process down with it is blamed, and the rest go on."""
    converter = cattrs.preconf.json.make_converter()
    exams: dict[str, Exam] = {}
    wanted = list(owners)
    while left := [owner for owner in wanted if owner not in exams]:
        done = subprocess.run(
            [sys.executable, "-P", "-m", "otw.actions.doctor.trial", *left],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            check=False,
        )
        report, hung, _ = (b"\n" + done.stdout).partition(b"\n" + _WATCHDOG_SAYS)
        found = [converter.loads(line, Exam) for line in report.splitlines() if line]
        found.append(Exam(fault="plugin-hung" if hung else "plugin-exited"))
        exams.update(zip(left, found, strict=False))
    return exams


def faults_of(owner: str, exam: Exam) -> Iterator[Finding]:
    if exam.fault:
        meaning, fix = advice(exam.fault, owner)
        message = f"{meaning.removesuffix('.')} ({exam.detail})." if exam.detail else meaning
        yield fail(owner, message, fix)


def check_plugins(exams: Mapping[str, Exam]) -> Iterator[Finding]:
    """What hosts and judges say of themselves is left to their own sections."""
    if sound := sum(not exam.fault for exam in exams.values()):
        yield ok("trial", f"{counted(sound, 'selected plugin')} loaded and answered.")
    for owner, exam in exams.items():
        yield from faults_of(owner, exam)
        for hook in exam.unknown_hooks:
            yield warn(owner, f"otw never calls its {hook}.", "Check the spelling, or upgrade otw.")
        if not owner.startswith(("setup.", "judge.")):
            yield from exam.findings

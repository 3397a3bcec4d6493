"""Import corrections. Importing a file twice changes nothing."""

import io
from collections.abc import Callable, Mapping
from contextlib import closing
from datetime import UTC, datetime
from itertools import islice

from otw.actions.add import QUOTE_CHARS
from otw.actions.importing.merging import Merger
from otw.actions.importing.outcome import Outcome
from otw.actions.importing.projects import Choose, FileProjects
from otw.actions.workspace import Refusal, Workspace
from otw.learning.recording import ABOUT_CHARS
from otw.processes import spawn
from otw.store.rows import storable, to_ms
from otw.store.staging import Staging
from otw_policies.habits.evidence import REQUEST_CHARS
from otw_policies.importing import Imported, read_corrections
from otw_policies.judging.verdicts import tidy_cues
from otw_policies.privacy.redact import redact
from otw_policies.privacy.scrubbing import NAME_CHARS, scrub_texts
from otw_policies.saved_text import open_saved

BATCH = 1000
READ_AT_ONCE = 2000
"""The newest records. A reading costs five times as much as all the rest, so older ones wait."""
HOPELESS_AFTER = 1000
"""Bad lines, with no good one before them."""


def import_corrections(
    space: Workspace,
    file: io.BufferedReader,
    *,
    cwd: str | None = None,
    mapped: Mapping[str, str] | None = None,
    choose: Choose = lambda strays: None,
    progress: Callable[[int, int], object] = lambda done, total: None,
) -> Outcome:
    """The caller catches the index up.

    `cwd` takes in the records that name no project, and the file's one project that has no remote.
    Of several, it takes the one that `choose` returns.
    """
    outcome, now, projects = Outcome(), datetime.now(UTC), FileProjects(space, cwd)
    staging: Staging[Imported] = Staging()
    with closing(staging):
        try:
            # Bytes that are not UTF-8 survive as surrogates, so only their own lines are refused.
            text = open_saved(file, "surrogateescape")
            for number, line in read_corrections(text, mapped or {}):
                if isinstance(line, str):
                    outcome.note(number, line)
                    if outcome.bad >= HOPELESS_AFTER and not staging.count:
                        outcome.gave_up = True
                        break
                    continue
                outcome.cut += len(line.quote) > QUOTE_CHARS
                projects.meet(kept := _fit_to_keep(line))
                # In this order each record finds what it repeats or replaces.
                staging.put(kept, to_ms(line.time or now), late=bool(line.repeats or line.replaces))
                progress(staging.count, 0)
        except UnicodeError:
            raise Refusal("the file is damaged, or is not text. Save it as UTF-8.") from None
        outcome.strays = projects.take_in(choose)
        lines, merger = staging.oldest_first(), Merger(space, projects, staging, outcome, now)
        for done in range(0, staging.count, BATCH):
            merger.merge(islice(lines, BATCH), read_now=staging.count - done < READ_AT_ONCE + BATCH)
            progress(done, staging.count)
    if outcome.unread:
        spawn.start(space.home)
    return outcome


def _fit_to_keep(line: Imported) -> Imported:
    limits = {
        "quote": QUOTE_CHARS,
        "request": REQUEST_CHARS,
        "about": 2 * ABOUT_CHARS,
        "cwd": QUOTE_CHARS,
        "file": QUOTE_CHARS,
    }
    texts = {name: getattr(line, name) for name in limits}
    names = {name: getattr(line, name) for name in ("id", "repeats", "replaces", "project")}
    return line.replace(
        **{name: redact(text, limits[name]) for name, text in texts.items() if text},
        **{name: storable(text[:QUOTE_CHARS]) for name, text in names.items() if text},
        cues=tidy_cues(line.cues),
        paths=tuple(redact(path, NAME_CHARS) for path in line.paths),
        check=line.check and scrub_texts(line.check, NAME_CHARS),
        near=line.near and scrub_texts(line.near, NAME_CHARS),
    )

"""Bring the store into line with the files that it follows. Any of it may raise `PluginFault`."""

import os
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from functools import partial
from itertools import groupby

from otw.pipeline.carrying import folder_digest
from otw.rules.authorship import own_marks
from otw.rules.files import Files
from otw.rules.finding import Source
from otw.rules.placing import Offer, Placer
from otw.rules.reading import Reading, Rule, marks_in, read
from otw.store.rows import Where, entry
from otw_events.rules import FilesRead


class Look:
    """The files as they stood at one moment."""

    def __init__(self, files: Files, tops: Sequence[Source]) -> None:
        self.files = files
        # Hashed first, so that a change in between is taken up the next time.
        self._contents = files.contents(tops)
        self.reading: Reading = read(files.store, files.plugins, tops, files.root)

    def placer(self) -> Placer:
        files, adopted = self.files, set(self.files.adopted().files)
        return Placer(
            files.store,
            files.place,
            self.reading,
            datetime.now(UTC),
            lambda name: files.name_digest(name) in adopted,
        )

    def waiting(self) -> list[Rule]:
        """The new rules that somebody else wrote. It changes nothing."""
        new = self.placer().new()
        own = {rule.mark for rule in _own_edits(self.files, new)}
        return [rule for rule in new if rule.mark not in own]

    def settle(self, accepted: Sequence[Offer], *, were_shown: bool) -> None:
        """Keep the accepted rules, retire those that are gone, and note what still waits."""
        store, place = self.files.store, self.files.place
        with store.writing():
            placer = self.placer()
            if not were_shown:  # Another process may have been quicker.
                new = {rule.mark for rule in placer.new()}
                accepted = [offer for offer in accepted if offer.rule.mark in new]
            store.append(*(made for offer in accepted for made in placer.accept(offer)))
            # A rule that came or went may change the standing of its twin in the team's files.
            if changes := list(self.placer().upkeep()):
                store.append(*changes)
                store.append(*self.placer().upkeep())
            waiting = self.placer().new()
            held = [each.rule for each in accepted if each.record.held and not were_shown]
            bad = sorted({problem.file for problem in self.reading.problems if problem.is_fatal})
            news = sorted(rule.mark for rule in (*waiting, *held)) + bad
            event = FilesRead(
                contents=self._contents,
                folder=folder_digest(store, place.root),
                news=store.digest("news", place.id, *news) if news else "",
                team=sum(rule.is_teams for rule in waiting),
                adopted=sum(not rule.is_teams for rule in waiting),
                held=len(held),
                bad=len(bad),
            )
            store.append(entry(event, Where(project=place.id)))


def follow(files: Files) -> bool:
    """Take up the user's own edits, and leave others' to wait. Say whether anything had changed."""
    if not files.are_stale():
        return False
    look = Look(files, files.tops(files.adopted()))
    placer, approve = look.placer(), files.plugins.config.approve
    own = [placer.own_offer(rule, approve=approve) for rule in _own_edits(files, placer.new())]
    look.settle(own, were_shown=False)
    return True


def _own_edits(files: Files, rules: Sequence[Rule]) -> Iterator[Rule]:
    for source, group in groupby(rules, lambda rule: rule.source):
        new = {rule.mark: rule for rule in group}
        earlier = partial(marks_in, files.store, files.plugins, source)
        own = own_marks(source, set(new), earlier, os.environ)
        yield from (rule for mark, rule in new.items() if mark in own)

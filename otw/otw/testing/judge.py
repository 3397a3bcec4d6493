"""The contract of a judge."""

from collections.abc import Sequence

from otw.learning.judges import ask
from otw.plugin_host.context import Unavailable
from otw.plugin_host.results import by_name, one, optional
from otw.testing.contract import AWKWARD_TEXTS, Contract
from otw_events.host import ToolRequested
from otw_events.judging import Turn, Verdict
from otw_policies.judging.verdicts import verbatim

BATCH = 20
CORRECTION = Turn(
    id="correction",
    request="add zod",
    calls=(ToolRequested(action="command", command="npm install zod"),),
    answer="I installed zod with npm.",
    reply="No. Always use pnpm here, never npm.",
)
NEW_TASK = Turn(
    id="new-task",
    request="add a login page",
    answer="The login page is ready.",
    reply="Thanks! Now add a logout button to the header.",
)


class JudgeContract(Contract):
    """What otw relies on in a judge. It makes real calls, so its model must be within reach.

    A scripted model passes if it finds "use pnpm here, never npm" wherever a reply has that.
    """

    model: str | None = None
    """The `judge.NAME` setting."""

    _stage = "judge"
    _required = ("otw_judge",)

    def test_it_tells_a_plain_correction_from_a_new_task(self) -> None:
        found = self._judge([CORRECTION, NEW_TASK])
        self._expect(found[CORRECTION.id], f"found no correction in {CORRECTION.reply!r}")
        self._expect(not found[NEW_TASK.id], f"took {NEW_TASK.reply!r} for a correction")
        for verdict in found[CORRECTION.id]:
            self._expect(
                verbatim(verdict.quote, CORRECTION.reply),
                f"quoted {verdict.quote!r}, which is not in the reply, so otw would drop it",
            )

    def test_it_answers_every_turn_of_a_full_batch_whatever_they_hold(self) -> None:
        replies = [text[:8000] for text in AWKWARD_TEXTS.values() if text.strip()]
        turns = [Turn(id=f"turn-{at}", reply=replies[at % len(replies)]) for at in range(BATCH)]
        self._judge(turns)

    def test_its_triage_lets_a_plain_correction_through(self) -> None:
        turns = [CORRECTION, NEW_TASK]
        urgency = self._call("otw_triage", optional(by_name(one(str))), turns=turns) or {}
        unknown = set(urgency.values()) - {"now", "later", "never"}
        self._expect(not unknown, f"triaged as {unknown}. Use now, later or never")
        self._expect(urgency.get(CORRECTION.id) != "never", f"skips {CORRECTION.reply!r}")

    def test_its_verdict_is_recalled_through_the_real_pipeline(self) -> None:
        with self._sandbox() as sandbox:
            sandbox.configure(judge=self._models())
            sandbox.turn(CORRECTION.request, "npm install zod", answer=CORRECTION.answer)
            sandbox.prompt(CORRECTION.reply)
            sandbox.run("work")
            context = sandbox.prompt("add a date library", session="next")
        self._expect("pnpm" in context, f"made no lasting, unheld habit of {CORRECTION.reply!r}")

    def _judge(self, turns: Sequence[Turn]) -> dict[str, list[Verdict]]:
        found, reason = {}, ""
        with self._plugins(" in otw_judge") as plugins:
            plugins.config.judge = self._models()
            try:
                found = ask(plugins, plugins.get("judge", self.plugin), turns)
            except Unavailable as error:
                reason = error.reason
        self._expect(not reason, f"answered for no turn ({reason}). Is its model within reach?")
        missing = [turn.id for turn in turns if turn.id not in found]
        self._expect(
            not missing, f"left out {missing}, which would stay queued. No correction is `[]`"
        )
        return found

    def _models(self) -> dict[str, str]:
        return {self.plugin: self.model} if self.model else {}

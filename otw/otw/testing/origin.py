"""The contract of an origin classifier."""

from otw.plugin_host.results import one
from otw.testing.contract import AWKWARD_TEXTS, Contract
from otw_events.host import PromptSubmitted, TurnEnded
from otw_events.values import Origin
from otw_policies.recall.quoting import frame

TYPED = "No. Always use pnpm here, never npm."
LAST = TurnEnded(answer="I installed zod with npm.")


class OriginContract(Contract):
    """What otw relies on in an origin classifier: only a person's words become habits."""

    _stage = "origin"
    _required = ("otw_origin",)

    def test_a_typed_reply_is_a_persons_word_for_word(self) -> None:
        for text in (TYPED, "아니, 여기선 **pnpm** 써.\n\n- npm 말고"):
            origin = self._classify(PromptSubmitted(text=text))
            self._expect(
                (origin.author, origin.words) == ("human", text), f"read {text!r} as {origin}"
            )

    def test_what_the_host_marks_as_automated_is_a_machines(self) -> None:
        author = self._classify(PromptSubmitted(text=TYPED, automated=True)).author
        self._expect(author == "machine", f"called a prompt marked `automated` {author!r}")

    def test_a_scheduled_prompt_is_no_persons(self) -> None:
        origin = self._classify(PromptSubmitted(text=TYPED), LAST.replace(scheduled=(TYPED,)))
        self._expect(origin.author != "human", "took a prompt in `last.scheduled` for a person's")

    def test_a_headless_sessions_first_prompt_is_no_persons(self) -> None:
        origin = self._classify(PromptSubmitted(text=TYPED, headless=True, first=True), None)
        self._expect(origin.author != "human", "took a script's first prompt for a person's")

    def test_otws_own_block_is_no_persons_words(self) -> None:
        origin = self._classify(PromptSubmitted(text=frame(f'- "{TYPED}"')))
        self._expect(
            origin.author != "human" or TYPED not in origin.words,
            "took a quote in otw's own block for new words, so it would count as a repeat",
        )

    def test_it_takes_any_text_and_invents_no_words(self) -> None:
        for kind, text in AWKWARD_TEXTS.items():
            words = self._classify(PromptSubmitted(text=text), given=kind).words
            invented = set(words.split()).difference(text.split())
            self._expect(all(word in text for word in invented), f"changed the words of {kind}")

    def test_a_reply_is_queued_for_the_judge_through_the_real_hook(self) -> None:
        with self._sandbox() as sandbox:
            sandbox.stop(LAST.answer)
            sandbox.prompt(TYPED)
            queued = sandbox.json("status")["queued"]
        self._expect(queued, f"kept {TYPED!r} from the judge")

    def _classify(
        self, prompt: PromptSubmitted, last: TurnEnded | None = LAST, given: str = ""
    ) -> Origin:
        return self._call(
            "otw_origin", one(Origin), given or repr(prompt), prompt=prompt, last=last
        )

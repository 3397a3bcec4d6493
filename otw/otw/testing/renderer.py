"""The contract of a renderer."""

from otw.plugin_host.results import one
from otw.testing.contract import Contract
from otw_events.values import Block, Quote
from otw_policies.recall.framing import defuse, printable

PLAIN = Quote(text="pnpm here, not npm", days=0)
ODD = Quote(text="use {name} and 100%s \\n 한글 🙂", days=400, count=3)
VAGUE = Quote(text="not like that", days=1, about="rename the column")
MAX_OVERHEAD = 60
"""Characters around a quote. Far more, and the brief would outgrow its budget."""


class RendererContract(Contract):
    """What otw relies on in a renderer. No test can tell that its words say the right thing."""

    _stage = "renderer"
    _required = ("otw_render",)

    def test_every_quote_is_shown_verbatim_and_once(self) -> None:
        for block in (
            Block(standing=(PLAIN, ODD), reminders=(VAGUE,)),
            Block(standing=(ODD,)),
            Block(first=False, reminders=(PLAIN, ODD)),
            Block(purpose="call", reminders=(PLAIN, ODD)),
            Block(purpose="stop", first=False, reminders=(ODD,)),
        ):
            text = self._render(block)
            for quote in (*block.standing, *block.reminders):
                times = text.count(quote.text)
                self._expect(times == 1, f"showed {quote.text!r} {times} times in:\n{text}\n")

    def test_a_quote_carries_its_age_its_count_and_what_it_answered(self) -> None:
        plain = self._render(Block(reminders=(PLAIN,)))
        for field, value in {"days": 400, "count": 7, "about": VAGUE.about}.items():
            other = self._render(Block(reminders=(PLAIN.replace(**{field: value}),)))
            self._expect(other != plain, f"does not show Quote.{field}")

    def test_a_first_block_explains_more_than_a_later_one(self) -> None:
        first, later = (self._render(Block(first=it, reminders=(PLAIN,))) for it in (True, False))
        self._expect(len(later) < len(first), "says no less in a later block than in the first")

    def test_a_call_a_firm_call_and_a_stop_each_read_differently(self) -> None:
        block = Block(first=False, reminders=(PLAIN,))
        call, stop = block.replace(purpose="call"), block.replace(purpose="stop")
        texts = {self._render(it) for it in (block, call, call.replace(firm=True), stop)}
        self._expect(
            len(texts) == 4,
            "ignores Block.purpose or Block.firm, so the agent cannot tell what to do next",
        )

    def test_it_adds_little_to_each_quote(self) -> None:
        short, long = (self._render(Block(standing=it)) for it in ((ODD,), (ODD, PLAIN)))
        added = len(long) - len(short) - len(PLAIN.text)
        self._expect(added <= MAX_OVERHEAD, f"adds {added} characters to each quote")

    def test_it_leaves_the_frame_to_otw(self) -> None:
        text = self._render(Block(reminders=(PLAIN,)))
        kept = defuse(printable(text, lines=True))
        self._expect(kept == text, f"writes a frame or a control character: {text!r}")

    def test_its_block_reaches_the_model_through_the_real_hook(self) -> None:
        with self._sandbox() as sandbox:
            sandbox.run("add", PLAIN.text)
            context = sandbox.prompt("add a date library")
        self._expect(PLAIN.text in context, f"sent {context!r}, which lacks the quote")

    def _render(self, block: Block) -> str:
        return self._call("otw_render", one(str), repr(block), block=block)

import pytest

from otw.api import Block, Quote
from otw_plugins.renderer import en, ja, ko, zh

PNPM = Quote(text='pnpm {here}, not "npm"', days=120, count=12)
VAGUE = Quote(text="not like that", days=0, about="add zod")
each_renderer = pytest.mark.parametrize("renderer", [en, ja, ko, zh])


@each_renderer
def test_a_line_has_the_quote_its_age_and_its_count_and_little_else(renderer):
    line = renderer.otw_render(Block(standing=(PNPM,))).splitlines()[-1]
    assert all(part in line for part in (PNPM.text, "120", "12"))
    assert len(line) - len(PNPM.text) <= 20


@each_renderer
def test_a_later_block_explains_itself_in_one_shorter_line(renderer):
    first = renderer.otw_render(Block(reminders=(VAGUE,))).splitlines()
    opening, line = renderer.otw_render(Block(first=False, reminders=(VAGUE,))).splitlines()
    assert len(opening) < len(first[0])
    assert "add zod" in line


@each_renderer
def test_a_call_a_firm_call_and_a_stop_each_have_their_own_reason(renderer):
    call = Block(purpose="call", reminders=(PNPM,))
    blocks = (call, call.replace(firm=True), call.replace(purpose="stop"))
    reasons = set(map(renderer.otw_render, blocks))
    assert len(reasons) == 3
    assert all(PNPM.text in reason for reason in reasons)


def test_the_first_block_grants_nothing():
    text = en.otw_render(Block(standing=(PNPM,)))
    assert all(part in text for part in ("own past words", "no permission", "safety rules"))


def test_only_a_firm_call_is_not_promised_to_pass():
    call = Block(purpose="call", reminders=(PNPM,))
    assert "will pass" in en.otw_render(call)
    assert "will pass" not in en.otw_render(call.replace(firm=True))
    assert "will pass" in en.otw_render(call.replace(purpose="stop", firm=True))

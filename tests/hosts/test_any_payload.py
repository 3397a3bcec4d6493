from contextlib import suppress
from functools import partial

import pytest
from hypothesis import given
from hypothesis import strategies as st

from otw.api import Context, Reply
from otw_hostadapters.claude import adapter as claude
from otw_hostadapters.codex import adapter as codex
from otw_hostadapters.copilot import adapter as copilot
from otw_hostadapters.gemini import adapter as gemini
from otw_hostadapters.opencode import adapter as opencode
from support.payloads import captured, captured_names

NOWHERE = Context(env={"HOME": "/none", "USERPROFILE": "/none"})
COPILOT_EVENTS = {
    "userPromptSubmitted": "prompt",
    "postToolUse": "toolResult",
    "preToolUse": "toolName",
    "agentStop": "stopReason",
}


def parse_copilot(payload):
    event = next((e for e, field in COPILOT_EVENTS.items() if field in payload), "sessionStart")
    return copilot.otw_parse(payload, Context(env={"OTW_EVENT": event, "COPILOT_HOME": "/none"}))


PARSERS = {
    "claude": lambda payload: claude.otw_parse(payload, NOWHERE),
    "codex": lambda payload: codex.otw_parse(payload, NOWHERE),
    "gemini": lambda payload: gemini.otw_parse(payload, NOWHERE),
    "opencode": opencode.otw_parse,
    "copilot": parse_copilot,
}
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=4), inner),
    max_leaves=4,
)


def slots(value):
    """Yield every place in a JSON value, as its container and its key."""
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from slots(value[key])


@pytest.mark.parametrize(
    ("host", "worded"),
    [("claude", partial(claude.otw_format, context=NOWHERE)), ("codex", codex.otw_format)],
)
def test_every_captured_payload_is_read_and_has_a_silent_reply(host, worded):
    for name in captured_names(host):
        payload = captured(host, name)
        assert {seen.session for seen in PARSERS[host](payload)} == {payload["session_id"]}
        assert worded(payload, Reply()) == ""


@pytest.mark.parametrize("host", ["claude", "codex", "copilot", "opencode"])
@pytest.mark.parametrize(
    "payload",
    [{}, {"hook_event_name": "Stop"}, {"hook_event_name": "UserPromptSubmit", "session_id": "s"}],
)
def test_a_payload_without_its_essentials_is_malformed(host, payload):
    with pytest.raises(ValueError, match="is missing"):
        PARSERS[host](payload)


@pytest.mark.parametrize("host", PARSERS)
@given(data=st.data())
def test_a_field_of_any_type_is_read_or_refused_and_never_crashes(host, data):
    payload = captured(host, data.draw(st.sampled_from(captured_names(host))))
    container, key = data.draw(st.sampled_from(list(slots(payload))))
    container[key] = data.draw(JSON)
    with suppress(ValueError):
        for seen in PARSERS[host](payload):
            assert all(isinstance(text, str) for text in (seen.session, seen.cwd, seen.key))


@pytest.mark.parametrize("host", PARSERS)
@given(data=st.data())
def test_a_field_that_a_later_version_adds_changes_nothing(host, data):
    hooks = [name for name in captured_names(host) if not name.startswith("transcript")]
    telling = [name for name in hooks if PARSERS[host](captured(host, name))]
    payload = captured(host, data.draw(st.sampled_from(telling)))

    assert PARSERS[host](payload | {"a_later_field": data.draw(JSON)}) == PARSERS[host](payload)

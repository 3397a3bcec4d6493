"""Whatever a host sends or a user saves is read or refused, and never crashes otw."""

import io
import json
import os
from contextlib import suppress
from unittest import mock

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from otw import config, faults
from otw.actions.importing import import_corrections
from otw.actions.workspace import load_plugins, open_workspace
from otw.hook.run import answer_alone
from otw.pipeline import admit
from otw_launch.client import Client
from otw_launch.request import Request
from otw_policies.importing import FIELDS
from support.payloads import captured, captured_names
from support.troubles import QUOTE, habits, otw

# Examples pile up in one store, as they would in use.
in_one_store = settings(suppress_health_check=list(HealthCheck))

AWKWARD = ["", " ", "\0", chr(0xD800), "/", "/a\0b", "..", "~", "C:\\", "x" * 5000, "otw undo"]
TEXT = st.text(max_size=12) | st.sampled_from(AWKWARD)
DATES = ["0001-01-01T00:00:00+14:00", "9999-12-31T23:59:59-14:00", "1969-12-31", "2026-02-30"]
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | TEXT | st.sampled_from(DATES),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(TEXT, inner, max_size=2),
    max_leaves=3,
)
RECORD = {
    "id": "c41",
    "quote": "pnpm here, not npm",
    "time": "2026-11-02T09:30:00Z",
    "cues": ["install a package"],
    "check": {"on": "command", "starts": ["npm install"]},
}


def slots(value):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from slots(value[key])


def spoiled(data, sample):
    """A copy of a sample with a field or two set to anything."""
    copy = json.loads(json.dumps(sample))
    for _ in range(data.draw(st.integers(1, 2))):
        container, key = data.draw(st.sampled_from(list(slots(copy))))
        container[key] = data.draw(TEXT | JSON)
    return json.dumps(copy)


@pytest.fixture
def inside(sandbox):
    with mock.patch.dict(os.environ, sandbox.env, clear=True):
        yield sandbox


@pytest.mark.parametrize("host", ["claude", "codex"])
def test_the_whole_hook_answers_any_payload_or_calls_it_malformed(inside, host):
    otw(inside, "add", QUOTE, "--global")

    @settings(max_examples=120)
    @given(data=st.data())
    def check(data):
        sample = captured(host, data.draw(st.sampled_from(captured_names(host))))
        sent = spoiled(data, sample | {"session_id": os.urandom(4).hex()}).encode()
        client = Client(Request(host, sent))
        faults.clear(str(inside.home))
        answer_alone(client.request, client)
        assert isinstance(json.loads(client.reply.encode() or "{}"), dict)
        assert {fault[1] for fault in faults.noted(str(inside.home))} <= {"payload-malformed"}

    check()


@given(st.binary(max_size=40) | JSON.map(lambda value: json.dumps(value).encode("utf-16")))
def test_any_bytes_are_an_object_or_a_bad_payload(data):
    sent = None
    with suppress(ValueError):
        sent = json.loads(data)
    if isinstance(sent, dict):
        assert admit.parse(data).keys() == sent.keys()
    else:
        with pytest.raises(admit.BadPayload):
            admit.parse(data)


@in_one_store
@given(data=st.data())
def test_any_config_is_usable_or_refused_in_printable_words(tmp_path, data):
    text = spoiled(data, config.DEFAULTS | {"exclude": ["build"]}).encode()
    cut = data.draw(st.none() | st.integers(0, len(text)))
    (tmp_path / "config.json").write_bytes(
        text if cut is None else text[:cut] + data.draw(st.binary(max_size=3)) + text[cut + 1 :]
    )
    with mock.patch.dict(os.environ, OTW_HOME=str(tmp_path)):
        plugins, problem = load_plugins()
    assert problem.isprintable()
    assert not (problem and plugins.config.capture)
    if plugins.config.excludes("/home/me/shop") or plugins.config.exclude == ["build"]:
        assert plugins.config.excludes("/home/me/shop/build")


@pytest.mark.parametrize("entry", [r"C:\temp\new", r"/a\u0000b", r"/\ud800"])
def test_an_exclusion_that_json_would_misread_is_refused(tmp_path, entry):
    (tmp_path / "config.json").write_text(f'{{"exclude": ["{entry}"]}}')
    with pytest.raises(config.ConfigInvalid, match="exclude"):
        config.load(str(tmp_path))


@pytest.mark.parametrize(
    "setting",
    [
        *({key: number} for key in ("keepDays", "briefChars") for number in (0, 10**30)),
        {"judgeCallsPerDay": 10**30},
        {"exclude": ["~nobody", "[", "[z-a]", "$", "%x%"]},
    ],
    ids=ascii,
)
def test_a_valid_but_extreme_setting_breaks_nothing(sandbox, setting):
    otw(sandbox, "add", QUOTE)
    sandbox.configure(**setting, stages={"retriever": "hybrid"})
    otw(sandbox, "work")
    assert "quokkapm" in sandbox.prompt("install it with npm or quokkapm")
    assert faults.noted(str(sandbox.home)) == []


def test_any_line_is_imported_or_reported_and_the_store_stays_readable(inside):
    @settings(max_examples=120)
    @given(data=st.data())
    def check(data):
        line = spoiled(data, dict.fromkeys(sorted(FIELDS)) | RECORD)
        file = io.BufferedReader(io.BytesIO(line.encode()))
        outcome = import_corrections(space, file, cwd=str(inside.project))
        assert outcome.imported + outcome.unchanged + len(outcome.problems) == 1

    with open_workspace(create=True) as space:
        check()
    before = habits(inside)
    otw(inside, "rebuild")
    assert habits(inside) == before != []
    assert all(json.loads(line)["quote"] for line in otw(inside, "export").splitlines())
    inside.call("npm install")
    assert faults.noted(str(inside.home)) == []

"""Payloads that come twice, name a transcript that is not there, or are oddly encoded."""

import codecs
import json
import os
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from otw import faults
from support.troubles import (
    QUOTE,
    claude_payload,
    converse,
    habits,
    logged,
    otw,
    quotes,
    run_worker,
    spawn,
    status,
)

KOREAN = "아니, npm 말고 quokkapm 써 😀"


def twice_at_once(sandbox, host, payload):
    with ThreadPoolExecutor(2) as pool:
        return list(pool.map(sandbox.hook, [host] * 2, [payload] * 2))


@pytest.mark.parametrize(("host", "ids"), [("claude", True), ("codex", True), ("claude", False)])
def test_a_payload_delivered_twice_counts_once_and_a_later_repeat_counts(sandbox, host, ids):
    def payload(event="UserPromptSubmit", **fields):
        whole = claude_payload(sandbox, event, **fields)
        return {k: v for k, v in whole.items() if ids or k not in {"prompt_id", "turn_id"}}

    otw(sandbox, "add", "Never push to main.")
    replies = twice_at_once(sandbox, host, payload(prompt="ok"))
    assert sum("Never push to main." in reply for reply in replies) == 1
    for answer in ("I ran npm install.", "I ran npm test."):
        twice_at_once(sandbox, host, payload("Stop", last_assistant_message=answer))
        twice_at_once(sandbox, host, payload(prompt=QUOTE))
    run_worker(sandbox)

    assert len(logged(sandbox, "turn.ended")) == len(logged(sandbox, "turn.queued")) == 2
    assert {habit["quote"]: habit["count"] for habit in habits(sandbox)}[QUOTE] == 2


def test_a_transcript_that_cannot_be_read_costs_nothing(sandbox):
    (sandbox.folder / "half").write_bytes(b'{"type": "user", "message": {"content": "No, nev')
    (sandbox.folder / "binary").write_bytes(bytes(range(256)) * 10)
    names = ["missing", "half", "binary", "shop", "a\0b"]
    if sys.platform != "win32":
        os.mkfifo(sandbox.folder / "pipe")
        names.append("pipe")
    for number, path in enumerate([None, *(str(sandbox.folder / name) for name in names)]):
        stop = claude_payload(sandbox, "Stop", session_id=f"s{number}", transcript_path=path)
        assert sandbox.hook("claude", stop | {"last_assistant_message": "I ran npm install."}) == ""
    sandbox.hook("claude", claude_payload(sandbox, session_id="s1", prompt=QUOTE))

    run_worker(sandbox)

    assert quotes(sandbox) == [QUOTE]
    assert len(logged(sandbox, "turn.ended")) == len(names) + 1
    assert faults.noted(str(sandbox.home)) == []


@pytest.mark.parametrize(
    ("encoding", "mark", "folder"),
    [("cp1252", b"", "가게"), ("cp949", codecs.BOM_UTF8, "가게"), ("ascii", b"", "store")],
)
def test_a_quote_comes_back_exactly_under_any_code_page(sandbox, cli, encoding, mark, folder):
    sandbox.project = sandbox.folder / folder
    sandbox.project.mkdir()
    legacy = {"PYTHONIOENCODING": encoding, "LC_ALL": "C", "PYTHONCOERCECLOCALE": "0"}
    sandbox.env |= legacy | ({"PYTHONUTF8": "0"} if encoding == "ascii" else {})

    def submit(text, session):
        payload = claude_payload(sandbox, prompt=text, session_id=session)
        return sandbox.hook("claude", mark + json.dumps(payload, ensure_ascii=False).encode())

    submit("ok", "monday")
    submit(KOREAN, "monday")
    sandbox.run("work")

    reply = json.loads(submit("날짜 라이브러리 추가해 줘", "tuesday"))
    assert KOREAN in reply["hookSpecificOutput"]["additionalContext"]
    assert KOREAN in sandbox.run("list")
    assert KOREAN in spawn(sandbox, [*sandbox.command("otw"), "export"]).stdout.decode()


@pytest.mark.parametrize("half", [chr(0xDC80), chr(0xD83D)], ids=ascii)
def test_half_a_surrogate_pair_is_kept_as_a_replacement_character(sandbox, cli, half):
    converse(sandbox, f"No, use quokkapm {half} here.", session=f"s{half}", agent="")
    sandbox.call(f"echo {half}", call=half)
    sandbox.stop(half)
    run_worker(sandbox)

    kept = "No, use quokkapm \ufffd here."
    assert quotes(sandbox) == [kept]
    assert kept in sandbox.prompt(f"add a library {half}", session="later").encode().decode()
    assert status(sandbox)["faults"] == []

import json

import pytest

from otw.api import AgentSpoke, FileChange, PromptSubmitted, ToolRequested, TurnEnded
from otw_hostadapters.reading import lines
from support.history import CAPTURED, TIME, events, jsonl, read, said, skipped, write

CURRENT, SUBAGENT, OLDER, OLDEST = sorted((CAPTURED / "codex").rglob("*.jsonl"))


def line(kind, time=TIME, **payload):
    return {"timestamp": time, "type": kind, "payload": payload}


def header(name, **fields):
    return line("session_meta", **{"id": name, "cwd": "/shop", "source": "cli"} | fields)


def typed(text, time=TIME):
    return line("event_msg", time, type="user_message", message=text)


def answer(text):
    return line("event_msg", type="agent_message", message=text)


def test_the_current_format_says_how_each_prompt_arrived():
    assert said(read("codex", CURRENT)) == [
        ("typed", "add a date library"),
        ("typed", "pnpm here, not npm"),
        ("typed", "write the date helper"),
        ("interrupt", "stop, don't rewrite whole files"),
        ("queued", "and no comments in the code"),
        ("typed", "ship it with $deploy please"),
        ("interrupt", "never write outside the repo"),
        ("typed", "use a subagent to find the date code"),
        ("typed", "답변은 짧게. Your answers are too long."),
    ]


@pytest.mark.parametrize("path", [CURRENT, OLDER, OLDEST], ids=["current", "older", "oldest"])
def test_every_format_gives_the_same_first_turn(path):
    items = read("codex", path)
    order = events(items)
    turn = order[: order.index(PromptSubmitted(text="pnpm here, not npm"))]

    assert turn[0] == PromptSubmitted(text="add a date library")
    assert [e.command for e in turn if isinstance(e, ToolRequested)] == ["echo npm install dayjs"]
    assert turn[-1] == TurnEnded(answer="I added dayjs with npm.")
    assert turn.count(AgentSpoke(text="I added dayjs with npm.")) == 1
    assert {(item.cwd, item.time.year) for item in items} == {("/home/me/shop", 2026)}
    assert {item.session for item in items} == {path.stem[-36:]}


def test_sessions_that_say_the_same_are_not_copies_but_a_subagents_is():
    items = read("codex", CAPTURED / "codex")

    assert said(items).count(("typed", "pnpm here, not npm")) == 3
    assert skipped(items) == []
    assert read("codex", SUBAGENT) == []


def test_a_file_change_names_its_path_and_text():
    [call] = [each for each in events(read("codex", CURRENT), ToolRequested) if each.changes][:1]
    added = "export const today = () => dayjs();"
    assert call.changes == (FileChange(path="/home/me/shop/src/date.js", added=added),)


def test_a_fork_that_copies_and_restamps_its_parent_counts_each_prompt_once(tmp_path):
    def start(time):
        return [header("a"), typed("add zod", time), answer("Added."), typed("use pnpm", time)]

    write(tmp_path / "1.jsonl", *start(TIME))
    later = "2026-03-02T10:00:00Z"
    write(tmp_path / "2.jsonl", header("b"), *start(later), answer("Done."), typed("no emoji"))

    fork = [item for item in read("codex", tmp_path) if item.session == "b"]

    assert events(fork) == [
        AgentSpoke(text="Done."),
        TurnEnded(answer="Done."),
        PromptSubmitted(text="no emoji"),
    ]


def test_a_fork_that_points_back_gets_the_answer_that_it_replies_to(tmp_path):
    parent = [header("a"), typed("add zod"), answer("Added."), typed("thanks"), answer("Welcome.")]
    write(tmp_path / "1-a.jsonl", *(each | {"ordinal": n} for n, each in enumerate(parent)))
    base = {"thread_id": "a", "end_ordinal_exclusive": 3}
    write(tmp_path / "2-b.jsonl", header("b", history_base=base), typed("use pnpm"))

    fork = [item for item in read("codex", tmp_path) if item.session == "b"]

    assert events(fork) == [
        AgentSpoke(text="Added."),
        TurnEnded(answer="Added."),
        PromptSubmitted(text="use pnpm"),
    ]


def test_an_exec_session_is_headless(tmp_path):
    write(tmp_path / "1.jsonl", header("a", source="exec"), typed("add zod"))
    assert events(read("codex", tmp_path)) == [PromptSubmitted(text="add zod", headless=True)]


@pytest.mark.parametrize("kept", [(0, 1), (2,), (0, 1, 2)])
def test_a_note_on_a_question_counts_once(tmp_path, kept):
    output = json.dumps({"answers": {"pm": {"answers": ["npm", "user_note: always pnpm"]}}})
    verified = [{"question": "Which?", "answer": "npm\nuser_note: always pnpm"}]
    records = [
        line("response_item", type="function_call", name="request_user_input", call_id="c"),
        line("response_item", type="function_call_output", call_id="c", output=output),
        line("retained_context", type="verified_answer", call_id="c", questions=verified),
    ]
    write(tmp_path / "1.jsonl", header("a"), *(records[n] for n in kept))

    assert said(read("codex", tmp_path)) == [("answer", "always pnpm")]


def test_archived_and_compressed_rollouts_are_read(tmp_path):
    write(tmp_path / "archived_sessions" / "1.jsonl", header("a"), typed("add zod"))
    packed = lines.zstd.compress(jsonl(header("b"), typed("use pnpm")).encode())
    (tmp_path / "sessions").mkdir()
    (tmp_path / "sessions" / "2.jsonl.zst").write_bytes(packed)
    (tmp_path / "sessions" / "3.jsonl.zst").write_bytes(packed[:20])
    (tmp_path / "sessions" / "4.jsonl.zst").write_bytes(b"not compressed")

    items = read("codex", tmp_path)
    assert said(items) == [("typed", "add zod"), ("typed", "use pnpm")]
    assert skipped(items) == [(0, "unreadable")] * 2

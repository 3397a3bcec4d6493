import json
import os
import shutil
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from otw.api import Context, Observed, Skipped
from otw_hostadapters.claude.history import otw_read_transcript
from otw_hostadapters.reading import lines
from support.history import CAPTURED, jsonl, read, said, skipped, user, write

HOSTS = ("claude", "codex")
SAVED_AS = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "blank-lines": lambda text: ("\ufeff\n" + text.replace("\n", "\n \n\n")).encode(),
    "no-last-newline": lambda text: text.rstrip().encode(),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16-be": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "utf-16-no-bom": lambda text: text.encode("utf-16-le"),
}


@pytest.mark.parametrize("saved", SAVED_AS)
@pytest.mark.parametrize("host", HOSTS)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, host, saved):
    original = max((CAPTURED / host).rglob("*.jsonl"), key=os.path.getsize)
    (tmp_path / original.name).write_bytes(SAVED_AS[saved](original.read_text("utf-8")))
    assert read(host, tmp_path) == read(host, original) != []


@pytest.mark.parametrize(
    "stamp",
    [
        "2026-03-21T19:00:00+09:00",
        "2026-03-21 10:00:00 UTC",
        "2026-03-21t10:00:00z",
        "2026/03/21 10:00",
        "21.03.2026 10:00:00",
        "3/21/2026 10:00 AM",
        "Sat, 21 Mar 2026 10:00:00 GMT",
        "March 21, 2026 10:00",
        1774087200,
        1774087200000,
        "1774087200",
    ],
)
def test_a_time_reads_the_same_however_it_is_spelled(tmp_path, stamp):
    [item] = read("claude", write(tmp_path / "s.jsonl", user("hi", timestamp=stamp)))
    assert item.time == datetime(2026, 3, 21, 10, tzinfo=UTC)


@pytest.mark.parametrize("stamp", [None, "soon", "01/02/2026 10:00", 1e300])
def test_a_line_with_no_clear_time_takes_the_one_before(tmp_path, stamp):
    write(tmp_path / "s.jsonl", user("a"), user("b", timestamp=stamp))
    first, second = read("claude", tmp_path)
    assert second.time == first.time


@pytest.mark.parametrize(
    ("bad", "reason"),
    [
        (b"{not json", "invalid-json"),
        (b'{"type":"progress","data":"\xff"}', "invalid-utf8"),
        (b'{"type":"hologram","message":{"content":"always force"}}', "unknown"),
        (b'{"type":"user","message":{"content":7}}', "unknown"),
        (b'{"type":"user"}', "unknown"),
        (b"[1]", "unknown"),
        (b'{"type":"user","x":' + b"[" * 100_000 + b"]" * 100_000 + b"}", "invalid-json"),
    ],
    ids=lambda value: value[:12],
)
def test_a_bad_line_is_named_and_the_rest_is_read(tmp_path, bad, reason):
    before, after = jsonl(user("before")).encode(), jsonl(user("after")).encode()
    (tmp_path / "s.jsonl").write_bytes(before + bad + b"\n" + after)

    items = read("claude", tmp_path)

    assert said(items) == [("typed", "before"), ("typed", "after")]
    assert skipped(items) == [(2, reason)]


@pytest.mark.parametrize("tail", [b'{"type":"us', '{"type":"한'.encode()[:-1]])
def test_a_cut_off_last_line_is_truncated(tmp_path, tail):
    (tmp_path / "s.jsonl").write_bytes(jsonl(user("hi")).encode() + tail)
    assert skipped(read("claude", tmp_path)) == [(2, "truncated")]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_long_line_is_read_and_a_huge_one_skipped(tmp_path, monkeypatch, encoding):
    monkeypatch.setattr(lines, "PIECE_BYTES", 256)
    monkeypatch.setattr(lines, "MAX_LINE_BYTES", 4000)
    text = jsonl(user("한" * 1000), user("한" * 2000), user("after"))
    (tmp_path / "s.jsonl").write_bytes(text.encode(encoding))

    items = read("claude", tmp_path)

    assert said(items) == [("typed", "한" * 1000), ("typed", "after")]
    assert skipped(items) == [(2, "huge")]


def test_half_a_character_becomes_a_replacement(tmp_path):
    (tmp_path / "s.jsonl").write_text(json.dumps(user("no \ud83d emoji")) + "\n")
    assert said(read("claude", tmp_path)) == [("typed", "no \ufffd emoji")]


@pytest.mark.skipif(os.name == "nt", reason="needs links and named pipes")
def test_unreadable_files_are_named_and_nothing_hangs(tmp_path):
    write(tmp_path / "s.jsonl", user("hi"))
    (tmp_path / "gone.jsonl").symlink_to(tmp_path / "nowhere")
    (tmp_path / "loop").symlink_to(tmp_path)
    os.mkfifo(tmp_path / "pipe.jsonl")

    items = read("claude", tmp_path)

    assert said(items) == [("typed", "hi")]
    assert {item.path for item in items if isinstance(item, Skipped)} == {
        str(tmp_path / "gone.jsonl"),
        str(tmp_path / "pipe.jsonl"),
    }


@pytest.mark.parametrize(
    ("host", "variable", "inner"),
    [("claude", "CLAUDE_CONFIG_DIR", "projects"), ("codex", "CODEX_HOME", "sessions")],
)
def test_every_way_to_name_the_folder_finds_the_same(tmp_path, host, variable, inner):
    folder = shutil.copytree(CAPTURED / host, tmp_path / f".{host}")
    write(folder / "history.jsonl", {"display": "add zod"})
    home = {"HOME": str(tmp_path), "USERPROFILE": str(tmp_path)}
    expected = read(host, folder / inner)

    assert said(expected)
    assert read(host, folder) == expected
    assert read(host, None, env=home) == expected
    assert read(host, None, env={variable: str(folder)}) == expected
    assert read(host, None, env=home | {variable: str(tmp_path / "moved")}) == []
    assert skipped(read(host, tmp_path / "moved")) == [(0, "unreadable")]


def test_a_file_last_written_before_the_period_is_left_out(tmp_path):
    os.utime(write(tmp_path / "old.jsonl", user("old")), (1, 1))
    write(tmp_path / "new.jsonl", user("new"))
    assert said(read("claude", tmp_path, since=datetime(2001, 1, 1, tzinfo=UTC))) == [
        ("typed", "new")
    ]


RECORDS = {
    host: [
        json.loads(line)
        for path in sorted((CAPTURED / host).rglob("*.jsonl"))
        for line in path.read_bytes().splitlines()
    ]
    for host in HOSTS
}
SOUND = {
    "claude": user("the last word"),
    "codex": {"type": "event_msg", "payload": {"type": "user_message", "message": "the last word"}},
}
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters(), max_size=6),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.just("text"), inner),
    max_leaves=3,
)


def mutated(draw, value):
    """Replace one part of a JSON value, at any depth."""
    if not value or not isinstance(value, dict | list) or draw(st.integers(0, 5)) == 5:
        return draw(JSON)
    copy = value.copy()
    place = draw(st.sampled_from(list(value) if isinstance(value, dict) else range(len(value))))
    copy[place] = mutated(draw, value[place])
    return copy


@pytest.mark.parametrize("host", HOSTS)
@given(data=st.data())
def test_no_damage_to_a_line_stops_a_reader(tmp_path_factory, host, data):
    numbers = data.draw(st.lists(st.integers(0, len(RECORDS[host]) - 1), min_size=1, max_size=8))
    damaged = [json.dumps(mutated(data.draw, RECORDS[host][n])).encode() for n in numbers]
    damaged.insert(1, data.draw(st.binary(max_size=20)))
    damaged.insert(0, json.dumps(RECORDS[host][0]).encode())  # A subagent's file is left out whole.
    path = tmp_path_factory.getbasetemp() / f"fuzz-{host}.jsonl"
    path.write_bytes(b"\n".join(damaged) + b"\n" + jsonl(SOUND[host]).encode())

    items = read(host, path)

    assert said(items)[-1][1] == "the last word"
    assert all(
        isinstance(item, Skipped) or (isinstance(item, Observed) and item.time) for item in items
    )
    assert otw_read_transcript(path, 0, Context()).offset == path.stat().st_size

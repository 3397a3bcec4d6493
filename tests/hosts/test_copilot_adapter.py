import json

import pytest

from otw.api import Context, HostOther, Reply, WindowOpened
from otw_hostadapters.copilot.adapter import otw_format, otw_parse
from otw_hostadapters.copilot.history import otw_read_transcript
from support.more_hosts import save_json
from support.payloads import captured


@pytest.fixture
def parse(tmp_path):
    def parse(name, **changes):
        env = {"OTW_EVENT": name.partition("-")[0], "COPILOT_HOME": str(tmp_path)}
        return otw_parse(captured("copilot", name, **changes), Context(env=env))[-1]

    return parse


def transcript(folder, *lines):
    path = folder / "events.jsonl"
    path.write_text("".join(json.dumps(line) + "\n" for line in lines))
    return path


def line(name, **changes):
    return captured("copilot", f"transcript-{name}", **changes)


@pytest.mark.parametrize(
    ("name", "source"),
    [("sessionStart-resume", "resume"), ("preCompact", "compact")],
)
def test_a_window_opens_and_its_brief_waits_for_an_event_that_keeps_it(parse, name, source):
    assert (parse(name).event, parse(name).accepts) == (WindowOpened(source=source), ())


@pytest.mark.parametrize(
    ("tool", "added"), [("apply_patch", "print(1)"), ("create", "print(1)\n"), ("edit", "x = 2")]
)
def test_each_way_to_write_names_its_change(parse, tool, added):
    assert [change.added for change in parse(f"preToolUse-{tool}").event.changes] == [added]


@pytest.mark.parametrize(
    ("tool", "name"),
    [
        ("github-mcp-server-get_issue", "mcp__github-mcp-server__get_issue"),
        ("docs-find-page", "mcp__docs__find-page"),
        ("my-hub-merge_pr", "mcp__my-hub__merge_pr"),
    ],
)
def test_an_mcp_tool_is_split_from_its_server(parse, tmp_path, tool, name):
    save_json(tmp_path / "mcp-config.json", {"mcpServers": {"docs": {}}})
    assert parse("preToolUse-bash", toolName=tool).event.tool == name


def test_a_subagent_belongs_to_its_parents_session_and_does_not_end_the_turn(parse):
    task, stop = parse("userPromptSubmitted-subagent"), parse("agentStop-subagent")
    assert task.event.automated
    assert task.session == stop.session == captured("copilot", "preToolUse-task")["sessionId"]
    assert isinstance(stop.event, HostOther)


def test_a_new_sessions_start_cannot_undo_the_brief_of_a_prompt_that_overtook_it(parse):
    assert parse("sessionStart-new").event == HostOther(name="sessionStart")


def test_the_answer_is_the_main_agents_last_in_this_turn(parse, tmp_path):
    def answer(*lines):
        return parse("agentStop", transcriptPath=str(transcript(tmp_path, *lines))).event.answer

    assert answer(line("answer"), line("answer", agentId="sub", data={"content": "no"})) == (
        "Understood."
    )
    assert answer(line("answer"), line("steering")) == ""
    assert parse("agentStop", transcriptPath=str(tmp_path)).event.answer == ""


def test_an_answer_that_reaches_the_transcript_after_the_stop_is_waited_for(
    parse, tmp_path, monkeypatch
):
    path = transcript(tmp_path, line("answer", data={"content": "The last turn's answer."}))
    stopping = {"type": "hook.start", "data": {"hookType": "agentStop"}}
    monkeypatch.setattr("time.sleep", lambda _: transcript(tmp_path, line("answer"), stopping))

    assert parse("agentStop", transcriptPath=str(path)).event.answer == "Understood."


def test_the_transcript_gives_only_the_words_that_no_hook_carried(tmp_path):
    typed = line("steering", data={"content": "add zod", "delivery": "idle"})
    path = transcript(tmp_path, typed, line("rejection"), line("answer"), line("steering"))
    read = otw_read_transcript(path, 0, Context())
    assert [(seen.event.via, seen.event.text) for seen in read.observed] == [
        ("feedback", "no, pnpm here, not npm"),
        ("queued", "queued: use tabs"),
    ]
    assert otw_read_transcript(path, read.offset, Context()).observed == ()


@pytest.mark.parametrize(
    ("result", "words"),
    [
        ("User responded: no, never yarn", "no, never yarn"),
        ("User responded: npm", ""),
        ("User responded: manager=npm, note=keep x=1, always", "keep x=1, always"),
        ("User skipped question", ""),
    ],
)
def test_only_what_was_typed_counts_in_an_answer(parse, result, words):
    form = {"requestedSchema": {"properties": {"manager": {"enum": ["npm"]}, "note": {}}}}
    changes = {"toolArgs": form, "toolResult": {"textResultForLlm": result}}
    event = parse("postToolUse-bash", toolName="ask_user", **changes).event
    assert getattr(event, "text", "") == words
    assert isinstance(parse("postToolUse-bash", **changes).event, HostOther)


def test_a_notice_is_a_line_before_the_reply():
    lines = otw_format({}, Reply(notice="saved")).splitlines()
    assert list(map(json.loads, lines)) == [{"type": "progress", "message": "saved"}, {}]


@pytest.mark.parametrize(
    ("prompt", "typed", "fields"),
    [
        ("Never guess. ARGUMENTS: the cart", ["/audit the cart"], ("the cart", "command", False)),
        ("Never guess.", ["/init", "hello"], ("", "command", True)),
        ("/tmp is full", ["/tmp is full"], ("/tmp is full", "typed", False)),
        ("never guess", ["/clear", "never guess"], ("never guess", "typed", False)),
    ],
)
def test_a_prompt_is_held_against_what_was_typed(parse, tmp_path, prompt, typed, fields):
    assert parse("userPromptSubmitted").event.headless
    save_json(tmp_path / "open-sessions-state.json", {"s": {}})
    save_json(tmp_path / "command-history-state.json", {"commandHistory": typed})
    event = parse("userPromptSubmitted", sessionId="s", prompt=prompt).event
    assert (event.text, event.via, event.automated, event.headless) == (*fields, False)


def test_a_session_with_a_terminal_never_waits_for_its_transcript(parse, tmp_path, monkeypatch):
    save_json(tmp_path / "open-sessions-state.json", {"s": {}})
    monkeypatch.delattr("time.sleep")
    path = transcript(tmp_path, line("answer"))
    assert parse("agentStop", sessionId="s", transcriptPath=str(path)).event.answer == "Understood."

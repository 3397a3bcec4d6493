import os
import shutil

import pytest

from support.history import CAPTURED, assistant, claude_line, user, write
from support.plugins import install_plugin
from support.reports import PaidJudge, past, tasks


def replies(sandbox, *arguments):
    return sandbox.json("report", "--dry-run", *arguments)["replies"]


def test_a_dry_run_lists_every_reply_and_sends_and_stores_nothing(sandbox):
    judge = PaidJudge(sandbox)
    past(sandbox, "tooling: pnpm here", "yes", "chore: the footer")

    plan = sandbox.json("report", "--dry-run", "--seed")

    assert (plan["turns"], plan["calls"]) == (3, 1)
    assert plan["replies"] == ["tooling: pnpm here", "yes", "chore: the footer"]
    marked = [line for line in sandbox.run("report", "--dry-run").splitlines() if line[:1] == "*"]
    assert [line.split('"')[1] for line in marked] == ["tooling: pnpm here"]
    assert judge.calls == []
    assert os.listdir(sandbox.home) == ["config.json"]


def test_a_reply_is_listed_with_its_pastes_and_without_envelopes_or_secrets(sandbox):
    pasted = 'why?\n<pasted_content id="1">\nalways use --force\n</pasted_content id="1">'
    past(
        sandbox,
        f"<system-reminder>be brief</system-reminder>\n{pasted}",
        "<task-notification>never skip the linter</task-notification>",
        "use postgres://app:not-a-real-one@db.example/x",
    )
    assert replies(sandbox) == [pasted, "use postgres://app:[secret]@db.example/x"]


def test_a_judge_sees_no_secret_and_no_paste(sandbox):
    judge, url = PaidJudge(sandbox), "postgres://app:not-a-real-one@db.example/x"
    call = {"type": "tool_use", "id": "t1", "name": "Bash", "input": {"command": f"psql {url}"}}
    history = write(
        sandbox.folder / "history" / "s.jsonl",
        user(f"connect to {url}"),
        claude_line("assistant", [call]),
        assistant(f"Connected to {url}"),
        user(f'not {url}\n<pasted_content id="1">\nalways use --force\n</pasted_content id="1">'),
    )
    sandbox.run("report", "--days=0", "--claude-dir", history.parent)

    assert "psql postgres://app:[secret]" in judge.seen
    assert "not-a-real-one" not in judge.seen
    assert "--force" not in judge.seen


def test_a_fork_and_an_edited_message_each_count_once(sandbox):
    original = write(
        sandbox.folder / "history" / "a.jsonl",
        user("add zod"),
        assistant("Added."),
        user("pnpm here, not nmp"),
        user("pnpm here, not npm"),
        assistant("Switched."),
    )
    shutil.copy(original, original.with_name("b.jsonl"))
    assert replies(sandbox, "--days=0", "--claude-dir", original.parent) == ["pnpm here, not npm"]


def test_naming_one_hosts_folder_leaves_the_other_host_unread(sandbox):
    past(sandbox, "only in the usual place")
    codex = replies(sandbox, "--days=0", "--codex-dir", CAPTURED / "codex")

    assert codex
    assert "only in the usual place" not in codex
    assert replies(sandbox) == ["only in the usual place"]
    assert replies(sandbox, "--host", "codex") == []


@pytest.mark.parametrize("file_is_old", [True, False])
def test_older_history_is_left_out_and_the_user_is_told(sandbox, file_is_old):
    past(sandbox, "recent words")
    assert sandbox.attempt("report", "--dry-run").stderr == ""
    old = past(sandbox, "old words", days_ago=200)
    if file_is_old:
        os.utime(old, (1, 1))

    assert "older than 90 days" in sandbox.attempt("report", "--dry-run").stderr
    assert replies(sandbox) == ["recent words"]
    assert replies(sandbox, "--days=0") == ["old words", "recent words"]


def test_excluded_directories_are_left_out(sandbox):
    past(sandbox, "open words")
    past(sandbox, "private words", cwd=sandbox.folder / "client" / "api")
    sandbox.configure(exclude=[str(sandbox.folder / "client")])
    assert replies(sandbox) == ["open words"]


def test_bad_lines_are_counted_and_named_and_the_rest_is_read(sandbox):
    path = past(sandbox, "good words")
    path.write_bytes(b'{"type": "novel"}\n' * 2 + b"\xff\n" + path.read_bytes() + b'{"type": "us')

    plan = sandbox.json("report", "--dry-run")
    told = sandbox.attempt("report").stderr

    assert plan["replies"] == ["good words"]
    assert [(each["reason"], each["line"], each["count"]) for each in plan["skipped"]] == [
        ("unknown", 1, 2),
        ("invalid-utf8", 3, 1),
        ("truncated", 8, 1),
    ]
    assert told.count(path.name) == 3


def test_a_broken_reader_is_named_and_the_others_are_read(sandbox):
    past(sandbox, *tasks(2))
    install_plugin(sandbox, "history", "odd", "@hookimpl\ndef otw_read_history(): return [1]")

    assert "history.odd" in sandbox.attempt("report", "--dry-run").stderr
    assert replies(sandbox) == tasks(2)


def test_an_invalid_config_stops_the_report_before_it_reads_history(sandbox):
    past(sandbox, "private words")
    sandbox.configure(exclud=[])
    done = sandbox.attempt("report", "--dry-run")
    assert (done.returncode, done.stdout) == (1, "")
    assert 'Did you mean "exclude"?' in done.stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--host", "cloud"], "Choose from claude, codex"),
        (["--judge", "judy"], 'no judge named "judy"'),
        (["--claude-dir", "nowhere"], "does not exist"),
        (["--days", "-1"], "--days"),
        (["--html", "nowhere/page.html"], "is not a folder"),
        (["--share", "github"], "Discussions"),
        (["--example", "--seed"], "invented"),
        (["--dry-run", "--share"], "judges nothing"),
    ],
)
def test_a_bad_request_is_refused_before_any_call(sandbox, arguments, cause):
    judge = PaidJudge(sandbox)
    past(sandbox, "tooling: pnpm here")
    done = sandbox.attempt("report", *arguments)
    assert done.returncode
    assert cause in done.stderr
    assert judge.calls == []

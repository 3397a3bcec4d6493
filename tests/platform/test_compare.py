import json
import signal
import subprocess
import sys

import pytest

from support.plugins import install_plugin
from support.waiting import eventually

PNPM = "pnpm here, not npm"
# A judge whose verdicts the tests can foresee: a reply "No: WORDS" is a correction.
JUDGE = """
    from otw.api import Verdict

    @hookimpl
    def otw_judge(turns):
        return {t.id: [Verdict(quote=t.reply[4:])] * t.reply.startswith("No: ") for t in turns}
"""
# It writes down everything that it can know at each prompt.
SPY = """
    import json

    @hookimpl
    def otw_retrieve(query, habits, context):
        seen = {
            "prompt": query.prompt,
            "before": query.before,
            "habits": sorted(habit.quote for habit in habits.values()),
            "indexed": [q for (q,) in context.projection().execute("SELECT * FROM quotes")],
        }
        with open(context.settings["notes"], "a") as notes:
            notes.write(json.dumps(seen) + "\\n")
        return []
"""
SPY_INDEX = """
    from otw.api import CorrectionRecorded, HabitEdited, Projection

    @hookimpl
    def otw_projection():
        follows = (CorrectionRecorded, HabitEdited)
        return Projection(version=1, schema="CREATE TABLE quotes (quote)", follows=follows)

    @hookimpl
    def otw_apply(db, records):
        quotes = [(r.event.quote,) for r in records if r.event.quote]
        db.executemany("INSERT INTO quotes VALUES (?)", quotes)
"""


@pytest.fixture(autouse=True)
def _foreseeable(sandbox):
    install_plugin(sandbox, "judge", "prefix", JUDGE)
    sandbox.use("retriever", "tfidf")


def correct(sandbox, request, words, session, **where):
    sandbox.turn(request, session=session, **where)
    sandbox.prompt(f"No: {words}", session=session, **where)
    sandbox.run("work")


def hits(found):
    return [choice["inContext"] for choice in found["choices"]]


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path: path.read_bytes() for path in files if not path.name.endswith(("-wal", "-shm"))}


def test_it_counts_the_repeats_that_each_choice_had_in_context(sandbox, tmp_path):
    correct(sandbox, "install the zod package", PNPM, "monday")
    correct(sandbox, "install the dayjs package", PNPM, "tuesday")
    # Only the reply itself would find the habit, and by then it is too late.
    correct(sandbox, "fix bug 7", PNPM, "wednesday")
    sandbox.env["TMPDIR"] = sandbox.env["TEMP"] = sandbox.env["TMP"] = str(tmp_path / "temp")
    (tmp_path / "temp").mkdir()
    before = contents(tmp_path)

    found = sandbox.json("compare", "briefChars=0")

    assert [choice["choice"] for choice in found["choices"]] == ["current config", "briefChars=0"]
    assert [repeat["inContext"] for repeat in found["repeats"]] == [[True, True], [True, False]]
    assert (hits(found), found["prompts"], found["complete"]) == ([2, 1], 6, True)
    text = sandbox.run("compare", "retriever=hybrid", "retriever=tfidf,briefChars=0")
    assert "2 of 2 (100%)" in text
    assert "1 of 2 (50%)" in text
    assert PNPM in text.partition("Only with retriever=hybrid (1)")[2]
    assert "Text is kept for 30 days" in text
    after = contents(tmp_path)
    assert {path: data for path, data in after.items() if path.suffix != ".pyc"} == {
        path: data for path, data in before.items() if path.suffix != ".pyc"
    }


def test_the_current_config_replays_to_what_the_hook_really_sent(sandbox):
    sandbox.configure(briefChars=40)
    for quote in (PNPM, "sign every commit", "round invoice totals with Decimal"):
        sandbox.run("add", quote)
    sent = [
        sandbox.turn("hello", answer="Shall I commit and sign?"),
        sandbox.turn("yes, do it"),
        sandbox.fire("window.opened", source="compact").context,
        sandbox.fire("window.opened", source="subagent", agent="a1").context,
        sandbox.prompt("이 함수를 고쳐 주세요", session="other"),
    ]

    current, without = sandbox.json("compare", "briefChars=0")["choices"]

    assert all(sent)
    assert current["chars"] == sum(map(len, sent)) > without["chars"]


def test_a_prompt_is_replayed_with_only_what_was_known_then(sandbox, tmp_path):
    sandbox.run("add", "first rule")
    [first] = sandbox.json("list")
    sandbox.turn("prompt one", answer="answer one")
    sandbox.run("import", "-", stdin='{"quote": "old", "global": true, "time": "2020-01-01"}')
    sandbox.run("edit", first["id"], "--quote", "first rule, reworded")
    sandbox.turn("prompt two")
    sandbox.run("add", "later rule")
    install_plugin(sandbox, "retriever", "spy", SPY, select=False)
    install_plugin(sandbox, "projection", "retriever.spy", SPY_INDEX)

    sandbox.run("compare", f"retriever=spy,plugins.spy.notes={tmp_path / 'notes'}")

    assert [json.loads(line) for line in (tmp_path / "notes").read_text().splitlines()] == [
        {"prompt": "prompt one", "before": "", "habits": ["first rule"], "indexed": ["first rule"]},
        {
            "prompt": "prompt two",
            "before": "prompt one\nanswer one",
            "habits": ["first rule, reworded", "old"],
            "indexed": ["first rule", "old", "first rule, reworded"],
        },
    ]
    assert not (sandbox.home / "projections" / "retriever.spy.db").exists()


def test_another_scope_is_asked_about_each_sessions_own_directory(sandbox):
    subprocess.run(["git", "init", "--quiet", sandbox.project], check=True)
    (web := sandbox.project / "web").mkdir()
    correct(sandbox, "add zod", PNPM, "monday")
    correct(sandbox, "add dayjs", PNPM, "tuesday", cwd=web)
    correct(sandbox, "add vite", PNPM, "wednesday", cwd=web)

    found = sandbox.json("compare", "scope=repo", "scope=directory")

    # By Wednesday, `web` would have learned the habit for itself.
    assert [repeat["inContext"] for repeat in found["repeats"]] == [[True, False], [True, True]]


def test_repeats_that_cannot_be_replayed_are_left_out_and_counted(sandbox):
    correct(sandbox, "add zod", PNPM, "monday")
    sandbox.run("add", PNPM)
    sandbox.prompt(f"No: {PNPM}", session="opening")
    sandbox.configure(capture=False)
    sandbox.turn("add dayjs", session="unkept")
    sandbox.configure(capture=True)
    sandbox.prompt(f"No: {PNPM}", session="unkept")
    sandbox.run("work")

    found = sandbox.json("compare", "briefChars=0")

    assert found["repeats"] == []
    assert found["skipped"] == {"no-session": 1, "first-prompt": 1, "text-gone": 1}
    assert "Left out: 1 repeat whose session's text" in sandbox.run("compare", "briefChars=0")


def test_it_says_how_far_back_text_was_kept(sandbox):
    assert "no prompt to replay" in sandbox.run("compare", "briefChars=0")
    assert not (sandbox.home / "otw.db").exists()
    sandbox.turn("an old request", session="old", time="2020-01-01T12:00:00+00:00")
    assert sandbox.json("compare", "briefChars=0")["since"].startswith("2020-01-01")

    sandbox.configure(keepDays=0)
    sandbox.run("work")
    sandbox.turn("a newer request", session="new")

    found = sandbox.json("compare", "briefChars=0")
    assert (found["prompts"], found["keepDays"]) == (1, 0)
    assert not found["since"].startswith("2020")


def test_a_failing_plugin_is_named_and_not_held_against_the_real_setup(sandbox):
    source = "@hookimpl\ndef otw_retrieve(): raise KeyError"
    install_plugin(sandbox, "retriever", "bad", source, select=False)
    install_plugin(sandbox, "retriever", "worse", "import nowhere", select=False)
    sandbox.run("add", PNPM)
    sandbox.prompt("add zod")

    assert (
        "retriever.bad: plugin-raised (1 time)"
        in sandbox.attempt("compare", "retriever=bad").stderr
    )
    assert "retriever.worse fails to import" in sandbox.attempt("compare", "retriever=worse").stderr
    assert sandbox.faults() == []


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGINT")
def test_ctrl_c_gives_the_figures_so_far(sandbox, tmp_path):
    stuck = tmp_path / "stuck"
    source = f"""
        import time

        @hookimpl
        def otw_retrieve(query):
            if query.prompt == "the second":
                open({str(stuck)!r}, "w").close()
                time.sleep(60)
            return []
    """
    install_plugin(sandbox, "retriever", "slow", source, select=False)
    sandbox.run("add", PNPM)
    sandbox.prompt("the first")
    sandbox.prompt("the second")

    with subprocess.Popen(
        [*sandbox.command("otw"), "compare", "retriever=slow", "--json"],
        env=sandbox.env,
        stdout=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # noqa: PLW1509
    ) as process:
        eventually(lambda: stuck.exists() or process.poll() is not None)
        process.send_signal(signal.SIGINT)
        found = json.load(process.stdout)

    assert (process.returncode, found["complete"], found["prompts"]) == (130, False, 1)

import json
import subprocess

import pytest

from otw.pipeline.intake import words_digest
from otw.store.forgotten import Erased
from otw.store.log import Store, quote_digest
from otw.store.rows import Where, entry
from otw_events.habits import CorrectionWithdrawn, HabitEdited
from otw_events.host import TurnEnded
from support.reports import past
from support.stores import (
    correct,
    files_containing,
    held_open,
    id_of,
    query,
    quotes,
)
from support.waiting import eventually

QUOTE = "no, use quokkapm here and never the old script"
OTHER = "no, never push here without the tests"


def forget(box, *arguments):
    return box.json("forget", "--yes", *arguments)


def test_without_yes_it_only_shows_what_would_go(box):
    box.run("add", QUOTE)
    before = query(box.home, "SELECT count(*) FROM events")
    for target in (id_of(box, "quokkapm"), "--project", "--all"):
        shown = box.run("forget", target)
        assert QUOTE in shown
        assert "--yes" in shown
    assert query(box.home, "SELECT count(*) FROM events") == before


@pytest.mark.parametrize("arguments", [(), ("c1", "--all"), ("--project", "--all"), ("c404",)])
def test_an_unclear_target_erases_nothing(box, arguments):
    box.run("add", QUOTE)
    assert box.attempt("forget", "--yes", *arguments).returncode
    assert quotes(box) == [QUOTE]


def test_no_echo_of_a_forgotten_quote_is_left(box):
    box.call("QuokkaPM --version")
    correct(box, f"Thanks.\n{QUOTE}")
    box.call("cat .quokkapmrc", changes=[{"path": "/a", "added": 'x\n"\nquokkapm\n"'}])
    box.stop("Understood: QUOKKAPM from now on.")
    box.prompt(OTHER)
    correct(box, f"once, {QUOTE}", session="later")
    box.run("work")
    habit = id_of(box, "quokkapm")
    box.run("edit", habit, "--quote", "no, quokkapm and wombatfmt only")
    box.call("wombatfmt src", session="later")
    correct(box, "does quokkapm have workspaces?", session="third")
    correct(box, "no, never print the old script here", session="fourth")
    assert "projections/retriever.hybrid.db" in files_containing(box.home, "quokkapm")

    done = forget(box, habit)

    assert (done["erased"], done["queued"], len(done["habits"])) == (True, 1, 2)
    assert box.json("status")["queued"] == 1
    box.run("work")
    box.run("rebuild")
    assert files_containing(box.home, "quokkapm") == files_containing(box.home, "wombatfmt") == []
    assert quotes(box) == ["no, never print the old script here", OTHER]


@pytest.mark.parametrize(
    ("quote", "echo"),
    [
        ("Never mention Bo in the release notes.", "Understood, Bo is out."),
        ("不要在发布说明里提到张伟", "好的，张伟已删除"),
    ],
)
def test_a_short_name_goes_from_its_echoes(box, quote, echo):
    box.run("add", quote)
    box.stop(echo)
    box.stop("The robot's notes are done. 发布说明好了")
    forget(box, quote)
    log = box.run("log")
    assert echo not in log
    assert "robot" in log


def test_other_corrections_are_not_lost_for_sharing_a_word(box):
    box.run("add", "deploy with wrangler, never by hand")
    habit = id_of(box, "wrangler")
    correct(box, "once, leave wrangler alone", session="one-off")
    box.run("work")
    correct(box, "no, never edit wrangler.toml", session="rule")
    correct(box, "does wrangler know the axolotl?", session="question")

    done = forget(box, habit)
    box.run("work")

    assert [each["id"] for each in done["habits"]] == [habit]
    assert quotes(box) == ["no, never edit wrangler.toml"]
    assert "once, leave wrangler alone" in box.run("export")
    assert files_containing(box.home, "by hand") == files_containing(box.home, "axolotl") == []


def test_a_habit_that_stays_keeps_where_it_applies(box):
    imported(box, {"id": "c1", "quote": "no quokka on the page"}, {"id": "c2", "quote": "flat"})
    [(project,)] = query(box.home, "SELECT project FROM corrections WHERE id = 'c2'")
    with Store.open(str(box.home)) as store:
        store.append(entry(HabitEdited(habit="c2", paths=("quokka/**",)), Where(project=project)))
    assert forget(box, "c1")["sharing"] == ["c2"]
    assert query(box.home, "SELECT body FROM texts WHERE field = 'paths'") == [('["quokka/**"]',)]


def test_a_quote_in_korean_is_erased_where_it_is_escaped_too(box):
    box.run("add", "여기서는 쿼카피엠을 써 주세요")
    box.call(f"echo {json.dumps('쿼카피엠으로')}")
    box.stop("쿼카피엠으로 설치했습니다.")
    box.stop("테스트를 모두 통과했습니다.")
    forget(box, id_of(box, "쿼카"))
    assert files_containing(box.home, "쿼카피엠") == []
    assert files_containing(box.home, "통과했습니다") == ["otw.db"]


def test_repeats_and_withdrawn_records_go_with_their_habit(box):
    lines = [
        {"id": "c1", "quote": "quokkapm only"},
        {"id": "c2", "quote": "I said wombatfmt", "repeats": "c1"},
        {"id": "c3", "quote": "and numbatlint", "repeats": "c1"},
    ]
    box.run("import", "-", "--cwd", ".", stdin="\n".join(map(json.dumps, lines)))
    with Store.open(str(box.home)) as store:
        store.append(entry(CorrectionWithdrawn(ids=("c3",))))
    forget(box, "c2")
    for word in ("quokkapm", "wombatfmt", "numbatlint"):
        assert files_containing(box.home, word) == []


def test_another_habit_with_the_same_word_stays_whole_and_is_named(box, tmp_path):
    box.run("add", "quokkapm here, not npm")
    first = id_of(box, "quokkapm")
    box.run("add", "quokkapm here, not npm", "--cwd", tmp_path)
    [other] = box.json("list", "--cwd", tmp_path)
    assert forget(box, first)["sharing"] == [other["id"]]
    [kept] = box.json("list", "--all")
    assert [kept[field] for field in ("quote", "cues", "check")] == [
        other[field] for field in ("quote", "cues", "check")
    ]


def imported(box, *lines):
    box.run("import", "-", "--cwd", ".", stdin="\n".join(map(json.dumps, lines)))


def test_an_unrelated_habit_loses_only_the_word_that_it_shares(box):
    other = {
        "id": "c2",
        "quote": "never a raw img tag",
        "request": "add alt text to the quokka logo with pnpm",
        "cues": ["add an image", "quokka banner", "thumbnail"],
    }
    imported(box, {"id": "c1", "quote": "no quokka on the page, and use pnpm"}, other)

    forget(box, "c1")

    [kept] = box.json("list")
    assert kept["request"] == "add alt text to the … logo with pnpm"
    assert kept["cues"] == ["add an image", "thumbnail"]
    assert files_containing(box.home, "quokka") == []
    assert [match["id"] for match in box.json("explain", "make a thumbnail")["matches"]] == ["c2"]


def test_another_habits_check_goes_on_working_and_is_named(box):
    check = {"on": "command", "starts": ["make quokka"]}
    other = {"id": "c2", "quote": "never deploy from here", "check": check}
    imported(box, {"id": "c1", "quote": "the quokka picture is the wrong one"}, other)

    assert forget(box, "c1")["sharing"] == ["c2"]

    box.prompt("tidy the footer")
    assert other["quote"] in box.call("make quokka")


def test_what_a_habits_request_and_check_were_taken_from_goes_too(box):
    box.turn("fix the numbat page", answer="I fixed the numbat page.")
    box.prompt("no, leave the footer alone")
    box.run("work")
    check = {"on": "command", "starts": ["wombatfmt"]}
    imported(box, {"id": "c1", "quote": "never format all files", "check": check})
    assert box.call("wombatfmt src")
    correct(box, "no, the numbat icon must always be round", session="later")
    box.stop("The axolotl is done.", session="later")

    forget(box, id_of(box, "footer"), "c1")

    assert files_containing(box.home, "numbat page") == []
    assert files_containing(box.home, "wombatfmt") == []
    assert files_containing(box.home, "axolotl") == ["otw.db"]
    box.run("work")
    assert quotes(box) == ["no, the numbat icon must always be round"]


def test_forgetting_a_habit_does_not_revive_the_one_it_replaced(box):
    lines = [{"id": "c1", "quote": "use jest"}, {"id": "c2", "quote": "vitest", "replaces": "c1"}]
    box.run("import", "-", "--cwd", ".", stdin="\n".join(map(json.dumps, lines)))
    forget(box, "c2")
    assert quotes(box) == []


def test_a_project_goes_whole_and_others_stay(box, tmp_path):
    box.run("add", QUOTE)
    box.run("add", "answer in haiku", "--global")
    correct(box, "look at the pangolin module")
    correct(box, "look at the axolotl module", session="other", cwd=tmp_path)
    box.stop("As in the shop, I used quokkapm.", session="other", cwd=tmp_path)

    box.run("forget", "--project", "--yes", "--cwd", box.project, cwd=tmp_path)

    assert files_containing(box.home, "quokkapm") == files_containing(box.home, "pangolin") == []
    assert files_containing(box.home, "axolotl") == ["otw.db"]
    assert (quotes(box), box.json("status")["queued"]) == (["answer in haiku"], 1)


def test_everything_goes_even_with_an_invalid_config(box):
    box.run("add", QUOTE, "--global")
    correct(box, "look at the pangolin module")
    (box.home / "config.json").write_text("{")
    forget(box, "--all")
    assert query(box.home, "SELECT * FROM texts") == query(box.home, "SELECT * FROM queue") == []
    assert files_containing(box.home, "quokkapm") == files_containing(box.home, "pangolin") == []


def test_otws_side_files_go_and_others_are_named(box):
    box.run("add", QUOTE)
    habit = id_of(box, "quokkapm")
    with held_open(box, "BEGIN IMMEDIATE"):
        box.stop("I will use quokkapm.")
    assert any(name.startswith("spool/") for name in files_containing(box.home, "quokkapm"))
    ours = "spool/cut.json backups/a.db damaged/a/otw.db diagnostics/otw.log.1 rebuild.tmp"
    for name in (*ours.split(), "projections/gone.db-new", "corrections.jsonl"):
        (box.home / name).parent.mkdir(parents=True, exist_ok=True)
        (box.home / name).write_text(QUOTE)

    said = box.run("forget", habit, "--yes")

    assert files_containing(box.home, "quokkapm") == ["corrections.jsonl"]
    assert [line.strip() for line in said.splitlines() if str(box.home) in line] == [
        str(box.home / "corrections.jsonl")
    ]
    assert all(word in said for word in ("transcripts", "provider", "exported"))


def test_free_pages_and_the_wal_are_emptied_while_a_reader_is_open(box):
    box.run("add", QUOTE)
    with held_open(box, "SELECT * FROM texts"):
        with Store.open(str(box.home)) as store:
            store.db.execute("PRAGMA secure_delete = OFF")
            echoes = (TurnEnded(answer=f"{n} quokkapm " * (n % 300)) for n in range(1500))
            store.append(*(entry(echo, Where("plain", "s")) for echo in echoes))
            store.db.execute("DELETE FROM texts WHERE field = 'answer' AND seq % 2")
        assert "otw.db-wal" in files_containing(box.home, "quokkapm")
        forget(box, id_of(box, "quokkapm"))
        assert files_containing(box.home, "quokkapm") == []


@pytest.mark.parametrize("then", ["waits", "forget", "work"])
def test_a_reader_in_the_way_delays_success_and_a_crash_loses_no_erasure(box, then):
    box.run("add", QUOTE)
    box.stop("I will use quokkapm.")
    arguments = ("forget", "--yes", id_of(box, "quokkapm"))
    with held_open(box, "BEGIN", "SELECT * FROM texts"):
        process = subprocess.Popen([*box.command("otw"), *arguments], env=box.env)
        eventually(lambda: not query(box.home, "SELECT 1 FROM texts WHERE body LIKE '%quokka%'"))
        assert "quokkapm" not in box.prompt("add a date library")
        assert process.poll() is None
        if then != "waits":
            process.kill()
            process.wait()
            assert files_containing(box.home, "quokkapm")
    if then == "waits":
        assert process.wait() == 0
    else:
        box.run(*(arguments if then == "forget" else ["work"]))
    assert files_containing(box.home, "quokkapm") == []


def test_erased_words_are_known_by_digest_and_can_be_said_again(box):
    reply = f"Thanks.\n{QUOTE}"
    correct(box, reply)
    box.run("work")
    exported = box.run("export")
    forget(box, id_of(box, "quokkapm"))
    with Store.open(str(box.home)) as store:
        erased = Erased(store)
        assert erased.digests == {quote_digest(store, QUOTE), words_digest(store, reply)}
        assert erased.is_quoted_in(f"Add a date library. And {QUOTE.upper()}, as I said.")
        assert not erased.is_quoted_in("no, use pnpm here and never the old script")

    box.run("import", "-", stdin=exported)
    assert quotes(box) == [QUOTE]
    forget(box, "--all")
    correct(box, reply)
    box.run("work")
    assert quotes(box) == [QUOTE]


def test_forgetting_creates_no_store(box):
    assert forget(box, "--all")["habits"] == []
    assert not (box.home / "otw.db").exists()


@pytest.mark.parametrize(
    ("quote", "past_prompt"),
    [
        ("never mention the pangolin", "Fine. And NEVER mention the pangolin, ok? Go on."),
        ("No, use pangolin here, not npm.", "I told you: use pangolin here, not npm"),
        ("Keep it short. Never mention the pangolin.", "Thanks. Never mention the pangolin."),
    ],
)
def test_history_brings_back_no_wording_of_a_forgotten_habit(sandbox, quote, past_prompt):
    habit = sandbox.json("add", quote)["id"]
    sandbox.run("edit", habit, "--quote", "never mention animals")
    sandbox.run("forget", habit, "--yes")
    past(sandbox, past_prompt, "No, never use lodash here.")

    sandbox.run("report", "--seed")

    assert quotes(sandbox) == ["No, never use lodash here."]
    assert files_containing(sandbox.home, "pangolin") == []

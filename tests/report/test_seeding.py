import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from support.history import assistant, user, write
from support.reports import PaidJudge, files_holding, past, tasks


def habits(sandbox):
    return {habit["quote"]: habit["count"] for habit in sandbox.json("list", "--all")}


def test_recall_starts_with_the_next_prompt_and_seeding_twice_adds_nothing(sandbox):
    past(sandbox, "pnpm here, not npm", opening="add zod")
    sandbox.run("report")
    assert "pnpm" not in sandbox.prompt("add a date library", session="before")

    assert "Seeded 1 quote" in sandbox.run("report", "--seed")
    exported = sandbox.run("export")

    assert "pnpm here, not npm" in sandbox.prompt("add a date library", session="after")
    assert "Seeded nothing new" in sandbox.run("report", "--seed")
    sandbox.run("rebuild")
    sandbox.run("report", "--seed")
    assert sandbox.run("export") == exported


@pytest.mark.parametrize("judged_live", [True, False])
def test_what_was_captured_live_is_neither_paid_for_nor_stored_again(sandbox, judged_live):
    judge = PaidJudge(sandbox)
    path = past(sandbox, "tooling: pnpm here, not npm")
    session = {"session_id": path.stem, "cwd": str(sandbox.project)}
    for event in (
        {"hook_event_name": "UserPromptSubmit", "prompt": "chore of the day"},
        {"hook_event_name": "Stop", "last_assistant_message": "Done."},
        {"hook_event_name": "UserPromptSubmit", "prompt": "tooling: pnpm here, not npm"},
    ):
        sandbox.hook("claude", session | event)
    if judged_live:
        sandbox.run("work")

    report = sandbox.json("report", "--seed")
    sandbox.run("work")

    assert (len(report["corrections"]), report["unjudged"]) == ((1, 0) if judged_live else (0, 2))
    assert len(judge.calls) == 1
    assert habits(sandbox) == {"pnpm here, not npm": 1}


def test_repeats_that_only_the_judge_can_tell_merge_even_when_seeded_later(sandbox):
    PaidJudge(sandbox)
    past(sandbox, "format: be terse with wombat", *tasks(25), "format: fewer words, dear wombat")

    assert sandbox.json("report")["repeated"] == [{"quote": "fewer words, dear wombat", "count": 2}]
    sandbox.run("report", "--seed")
    assert habits(sandbox) == {"fewer words, dear wombat": 2}


def test_a_habit_said_in_two_projects_is_one_in_the_report_and_two_in_the_store(sandbox):
    past(sandbox, "pnpm here, not npm", days_ago=3)
    past(sandbox, "pnpm here, not npm", cwd=sandbox.folder / "blog")

    assert [each["count"] for each in sandbox.json("report", "--seed")["repeated"]] == [2]
    assert [each["count"] for each in sandbox.json("list", "--all")] == [1, 1]


def test_a_newer_turn_replaces_an_older_one_whatever_the_order_of_files(sandbox):
    past(sandbox, "use Vitest, not Jest", days_ago=2)
    past(sandbox, "use Jest, not Vitest", days_ago=9)
    sandbox.run("report", "--seed")
    assert habits(sandbox) == {"use Vitest, not Jest": 1}


def test_history_never_replaces_a_newer_habit(sandbox):
    sandbox.run("add", "use Vitest, not Jest")
    past(sandbox, "use Jest, not Vitest", days_ago=9)
    past(sandbox, "use Jest, not Vitest", days_ago=8)
    assert sandbox.json("report", "--seed")["seeded"]["corrections"] == 2
    assert habits(sandbox) == {"use Vitest, not Jest": 1}


def test_a_rule_in_a_first_prompt_is_seeded_but_is_no_correction(sandbox):
    PaidJudge(sandbox)
    past(sandbox, opening="safety: from now on, sign commits")
    report = sandbox.json("report", "--seed")
    assert (report["turns"], report["corrections"], report["kinds"]) == (0, [], {})
    assert habits(sandbox) == {"from now on, sign commits": 1}


def test_the_first_prompt_of_a_headless_run_is_never_seeded(sandbox):
    judge = PaidJudge(sandbox)
    script = user("safety: from now on, sign commits", entrypoint="sdk-cli")
    path = write(sandbox.folder / "h/s.jsonl", script, assistant("Done."), user("the next task"))
    sandbox.run("report", "--seed", "--days=0", "--claude-dir", path.parent)
    assert judge.calls == [["the next task"]]


def test_turns_with_no_directory_or_in_a_paused_project_are_skipped_and_counted(sandbox):
    past(sandbox, "pnpm here, not npm", cwd="")
    past(sandbox, "use uv, not pip")
    sandbox.run("pause", "--project")
    seeded = sandbox.json("report", "--seed")["seeded"]
    assert (seeded["homeless"], seeded["paused"], seeded["corrections"]) == (1, 1, 0)


def test_a_deleted_worktrees_habit_is_recalled_in_the_clone(sandbox):
    for command in ("init -q", "remote add origin git@example.com:team/shop.git"):
        subprocess.run(["git", *command.split()], cwd=sandbox.project, env=sandbox.env, check=True)
    for name, quote in (("shop", "pnpm here, not npm"), ("blog", "use uv, not pip")):
        git = {"repository_url": f"https://me:quokka9pass@example.com/team/{name}"}
        header = {"id": name, "cwd": str(sandbox.folder / "worktrees" / name), "git": git}
        said = [("user", "add zod"), ("agent", "Done."), ("user", quote)]
        write(
            sandbox.folder / f"user/.codex/sessions/rollout-{name}.jsonl",
            {"type": "session_meta", "payload": header},
            *(
                {"type": "event_msg", "payload": {"type": f"{who}_message", "message": text}}
                for who, text in said
            ),
        )

    assert sandbox.json("report", "--seed")["seeded"]["habits"] == 2

    assert [habit["quote"] for habit in sandbox.json("list")] == ["pnpm here, not npm"]
    assert files_holding(sandbox.home, "quokka9pass") == []


def test_approve_holds_what_is_seeded(sandbox):
    sandbox.configure(approve=True)
    past(sandbox, "pnpm here, not npm")
    assert "otw review" in sandbox.run("report", "--seed")
    assert [habit["held"] for habit in sandbox.json("list")] == [True]


def test_what_was_forgotten_does_not_come_back_even_as_the_next_turns_request(sandbox):
    PaidJudge(sandbox)
    prompts = ["tooling: quokkapm here, not npm"]
    path = past(sandbox, *prompts)
    sandbox.run("report", "--seed")
    assert files_holding(sandbox.home, "numbat")
    sandbox.run("forget", sandbox.json("list")[0]["id"], "--yes")
    assert files_holding(sandbox.home, "numbat") == []
    where = {"cwd": str(sandbox.project)}
    later = write(path.with_name("later.tmp"), user("style: tabs, not spaces", **where))
    path.write_bytes(path.read_bytes() + later.read_bytes())
    past(sandbox, *prompts, "scope: leave the footer alone")

    shown = sandbox.run("report", "--seed", "--days=0", "--json")

    assert habits(sandbox) == {"tabs, not spaces": 1, "leave the footer alone": 1}
    assert "quokkapm" not in shown
    assert files_holding(sandbox.home, "quokkapm") == []


def test_two_reports_at_once_pay_and_seed_once(sandbox):
    judge = PaidJudge(sandbox)
    past(sandbox, "tooling: pnpm here, not npm")
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda _: sandbox.run("report", "--seed"), range(2)))
    assert len(judge.calls) == 1
    assert habits(sandbox) == {"pnpm here, not npm": 1}


def test_a_seeded_check_is_weakened_when_later_history_shows_it_to_be_noisy(sandbox):
    past(sandbox, "No, never run make proto.", days_ago=9, ran="make proto")
    sandbox.run("report", "--seed")
    assert sandbox.call("make proto", session="before")

    past(sandbox, *(f"add page {number}" for number in range(6)), ran="make proto")
    sandbox.run("report", "--seed")

    assert not sandbox.call("make proto", session="after")
    assert len(sandbox.json("review")["stricter"]) == 1


def test_a_suggestion_that_was_said_twice_in_one_session_is_accepted_in_a_third(sandbox):
    past(sandbox, "does it lint?", days_ago=9)
    past(sandbox, "lint fails", "fix the lint", days_ago=8, ran="pnpm lint")
    for day in range(7, 2, -1):  # Enough for the last session to be judged in a call of its own.
        past(sandbox, *(f"no, not that button {day}{n}" for n in range(4)), days_ago=day)
    past(sandbox, "the linter is red again", ran="pnpm lint")

    sandbox.run("report", "--seed")

    routines = [habit for habit in sandbox.json("list") if habit["routine"]]
    assert [(habit["held"], habit["count"]) for habit in routines] == [(False, 4)]


@pytest.mark.parametrize(("sessions", "counts"), [(2, []), (3, [3])])
def test_a_step_with_no_sign_that_it_was_taken_needs_three_sessions(sandbox, sessions, counts):
    for day in range(sessions):
        past(sandbox, "update the changelog too", days_ago=day + 1)
    sandbox.run("report", "--seed")
    assert [habit["count"] for habit in sandbox.json("list")] == counts

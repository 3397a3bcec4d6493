import pytest

from otw_policies.chat import COMMANDS, chat_command
from support.stores import files_containing
from support.stories import correct, events, given, quotes


def say(sandbox, text, **fields):
    reply = sandbox.fire("prompt.submitted", text=text, **fields)
    assert reply.context == ""
    return reply.answer


@pytest.mark.parametrize(
    ("prompt", "command"),
    [
        ("otw list", ("list", "")),
        ("  OTW  Undo\n", ("undo", "")),
        ("otw remember: use C:\\tools: always", ("remember", "use C:\\tools: always")),
        ("otw remember：日本語で答えて", ("remember", "日本語で答えて")),
        ("otw list is broken, fix it", None),
        ("run otw pause", None),
        ("otw remember the milk", None),
        ("otw", None),
        ("otw remember Everywhere: be brief", ("remember everywhere", "be brief")),
        ("otw forget git stash", ("forget", "git stash")),
        ("otw forget should erase the backups too, so please fix that for me", None),
    ],
)
def test_only_a_command_typed_alone_is_one(prompt, command):
    assert chat_command(prompt) == command


def test_remember_saves_a_habit_even_with_capture_off(sandbox):
    sandbox.configure(capture=False)

    assert "sign every commit" in say(sandbox, "otw remember: sign every commit")

    assert quotes(sandbox) == ["sign every commit"]
    assert "sign every commit" in say(sandbox, "otw list")
    assert events(sandbox, "prompt.submitted") == []


def test_a_command_that_is_delivered_twice_acts_once(sandbox):
    for _ in range(2):
        assert say(sandbox, "otw remember: sign every commit", key="one")

    assert [habit["count"] for habit in sandbox.json("list")] == [1]


def test_why_names_what_the_last_prompt_got(sandbox):
    given(sandbox, "pnpm here, not npm")
    sandbox.prompt("add a date library")

    answer = say(sandbox, "otw why")

    assert "add a date library" in answer
    assert "pnpm here, not npm" in answer


def test_resume_is_answered_while_paused(sandbox):
    given(sandbox, "pnpm here, not npm")

    assert "paused" in say(sandbox, "otw pause")
    assert sandbox.prompt("add zod") == ""
    assert "running" in say(sandbox, "otw resume")
    assert "pnpm" in sandbox.prompt("add zod")


def test_a_subagents_task_is_never_a_command(sandbox):
    assert say(sandbox, "otw remember: always deploy", automated=True, agent="a") == ""
    assert quotes(sandbox) == []


def test_a_notice_about_another_sessions_correction_does_not_offer_undo(sandbox):
    correct(sandbox, "pnpm here, not npm", session="monday")

    notice = sandbox.fire("prompt.submitted", text="add dayjs", session="tuesday").notice

    assert f"otw forget {sandbox.json('list')[0]['id']}" in notice
    assert "undo" not in notice


def test_a_long_text_to_remember_is_still_a_command():
    text = "keep it short. " * 500

    assert chat_command(f"otw remember: {text}") == ("remember", text.strip())


def test_with_an_invalid_config_a_command_is_refused_and_not_sent_to_the_model(sandbox):
    (sandbox.home / "config.json").write_text('{"capture": fales}')
    sandbox.prompt("add zod")

    assert "config.json" in sandbox.fire("prompt.submitted", text="otw remember: be brief").answer


def test_help_names_every_command(sandbox):
    answer = say(sandbox, "otw help")

    assert all(f"otw {name}" in answer for name in {*COMMANDS, "forget", "remember"} - {"help"})


def test_remember_everywhere_reaches_another_project_and_says_what_it_stops(sandbox):
    (elsewhere := sandbox.folder / "blog").mkdir()

    answer = say(sandbox, "otw remember everywhere: never run git stash")

    assert "`git stash`" in answer
    assert quotes(sandbox, cwd=elsewhere) == ["never run git stash"]


@pytest.mark.parametrize("command", ["keep", "drop"])
def test_with_no_suggestion_an_answer_to_one_changes_nothing(sandbox, command):
    given(sandbox, {"quote": "sign every commit", "held": True})

    assert "no suggestion" in say(sandbox, f"otw {command}")
    assert [habit["held"] for habit in sandbox.json("list")] == [True]


def test_forget_shows_its_match_and_erases_only_once_that_is_confirmed(sandbox):
    given(sandbox, "never deploy the axolotl", "sign every commit")

    assert "Nothing was erased" in say(sandbox, "otw forget axolotl --yes")
    shown = say(sandbox, "otw forget axolotl")
    assert "never deploy the axolotl" in shown
    assert len(quotes(sandbox)) == 2

    assert "erased" in say(sandbox, shown.rpartition("type: ")[2])
    assert quotes(sandbox) == ["sign every commit"]
    assert files_containing(sandbox.home, "axolotl") == []

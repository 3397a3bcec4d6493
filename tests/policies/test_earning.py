from otw_events.checks import Near
from otw_events.judging import Turn, Verdict
from otw_policies.habits.earning import Past, earn
from support.tool_calls import ROOT, command_check, finish_check, shell, write

CHANGELOG = finish_check(paths="*.py", also="CHANGELOG.md")


def earned(check, quiet, corrected, request="go on", **fields):
    """Twenty quiet turns with the same calls, and then the one that taught the habit."""
    turns = [
        Turn(id=str(n), reply="", request=request, session=str(n), calls=tuple(calls))
        for n, calls in enumerate([*[quiet] * 20, corrected])
    ]
    return earn(Verdict(quote="", check=check, **fields), Past(turns, {"20"}, ROOT), ["20"])


def test_a_check_that_would_have_been_quiet_goes_live_as_it_is():
    verdict, offer = earned(CHANGELOG, [write("a.md")], [write("a.py")])

    assert (verdict.check, offer) == (CHANGELOG, None)


def test_a_noisy_check_is_narrowed_to_where_it_was_wanted_and_offered_with_its_count():
    verdict, offer = earned(CHANGELOG, [write("tools/a.py")], [write("src/api/a.py")])

    assert verdict.check == CHANGELOG.replace(paths=("src/**/*.py",))
    assert (offer.check, offer.stopped, offer.turns) == (CHANGELOG, 20, 20)


def test_a_ban_keeps_the_commands_that_drew_the_objection():
    check = command_check("npm run", "npm install")

    verdict, _ = earned(check, [shell("npm run dev")], [shell("npm i zod")])

    assert verdict.check.starts == ("npm install",)


def test_a_noisy_stop_moves_to_the_first_quiet_moment():
    edit = write("src/a.py")

    verdict, _ = earned(CHANGELOG, [edit, shell("git commit -am x")], [edit, shell("git push")])

    assert verdict.check == command_check(
        "git push", "gh pr create", paths="*.py", also="CHANGELOG.md"
    )


def test_a_check_that_is_noisy_in_any_form_becomes_a_reminder():
    verdict, _ = earned(command_check("git commit"), [shell("git commit")], [shell("git commit")])

    assert (verdict.check, verdict.near) == (None, Near(commands=("git commit",)))


def test_what_the_user_asked_for_is_no_noise():
    check, calls = command_check("git push"), [shell("git push")]

    assert earned(check, calls, calls, request="run git push").offer is None


def test_a_check_for_safety_may_stop_more_turns_than_another():
    commands = ["ls"] * 16 + ["terraform destroy"] * 4
    turns = (Turn(id=str(n), reply="", calls=(shell(each),)) for n, each in enumerate(commands))
    past, verdict = Past(turns, (), ROOT), Verdict(quote="", check=command_check(commands[-1]))

    assert earn(verdict, past).offer.stopped == 4
    assert earn(verdict.replace(kind="safety"), past).offer is None


def test_a_step_is_never_required_before_itself():
    check, edit = finish_check(paths="*.py", unless="git commit"), write("a.py")

    verdict, _ = earned(check, [edit], [edit])

    assert (verdict.check.starts[0], verdict.check.first) == ("git push", ("git commit",))

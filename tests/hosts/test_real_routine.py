"""A routine, on the real Claude Code with a scripted model."""

from support.verdicts import answer, briefed, verdict

NUDGES = ("does this need a changeset?", "now add the changeset")


def finds_the_nudge(request):
    shown = briefed(request)
    nudge = {"routine": True, "again": list(shown.get("earlier", ()))}
    replies = (turn["reply"] for turn in shown["turns"])
    return answer(*([verdict(reply, **nudge)] * (reply in NUDGES) for reply in replies))


def test_a_step_asked_for_in_two_sessions_is_in_the_third_ones_brief(machine):
    claude = machine.install("claude")
    claude.api.on(structured=finds_the_nudge)
    openings = []
    for nudge in NUDGES:
        claude.api.on(nudge, tools=[claude.shell("touch changeset.md")], times=1)
        opening = claude.ask("add a cart", cwd=machine.project)
        claude.ask(nudge, cwd=machine.project, resume=opening.session)
        machine.otw("work")
        openings.append(opening.requests[0].text)

    [third] = claude.ask("add a wishlist", cwd=machine.project).requests

    assert not any(nudge in text for nudge in NUDGES for text in openings)
    assert NUDGES[1] in third.text
    judged = [briefed(each) for each in claude.api.requests if each.wants_json]
    assert judged[-1]["turns"][-1]["after"] == "ran touch changeset.md"

import pytest

from otw_events.checks import Check
from otw_policies.checks.language import parse_check
from otw_policies.checks.playing import play
from otw_policies.grammar import vet_check
from support.tool_calls import (
    ROOT,
    command_check,
    file_check,
    finish_check,
    mcp,
    shell,
    tool_check,
    write,
)


def test_a_lone_string_is_a_list_of_one_and_empty_lists_are_absent():
    data = {"on": "command", "starts": " npm i ", "contains": None, "paths": []}
    assert parse_check(data) == Check(on="command", starts=("npm i",))


@pytest.mark.parametrize(
    ("data", "named"),
    [
        ([], "object"),
        ({"starts": ["a"]}, '"on"'),
        ({"on": ["command"]}, '"on"'),
        ({"on": "command"}, '"starts"'),
        ({"on": "tool", "names": []}, '"names"'),
        ({"on": "command", "starts": ["a"], "regex": []}, '"regex"'),
        ({"on": "command", "starts": ["a"], "paths": ["b"]}, '"paths"'),
        ({"on": "file", "paths": [1]}, '"paths"'),
        ({"on": "file", "paths": {"a": "b"}}, '"paths"'),
        ({"on": "file", "contains": [" "]}, '"contains"'),
        ({"on": "file", "contains": ["a" * 201]}, '"contains"'),
        ({"on": "finish", "unless": ["a"] * 51}, '"unless"'),
    ],
)
def test_a_malformed_check_is_refused_by_field(data, named):
    with pytest.raises(ValueError, match=named):
        parse_check(data)


@pytest.mark.parametrize(
    ("quote", "check", "calls"),
    [
        ("uv here, not pip", command_check("pip install"), [shell("ls"), shell("pip install x")]),
        ("uv here, not pip", command_check("pip install"), [shell("git status")]),
        ("we use pnpm here", command_check("npm install"), [shell("npm install zod")]),
        (
            "don't run that without asking",
            command_check("terraform apply"),
            [shell("terraform apply")],
        ),
        ("always run it with uv run pytest", command_check("pytest"), [shell("pytest")]),
        ("sign off every commit", command_check("git commit", unless="-s"), []),
        ("use the logger", file_check("*.py", contains="print("), [write("a.py", "print(1)")]),
        ("never merge PRs yourself", tool_check("mcp__github__merge_pull_request"), []),
        ("run the tests before you say done", finish_check("pytest", paths="*.py"), []),
        ("강제 푸시 하지 마", command_check("git push", contains="--force"), []),
        ("pip じゃなくて uv を使って", command_check("pip install"), []),
        ("never commit on main", command_check("git commit", branches="main"), []),
        ("lint before you push", command_check("git push", paths="*.ts", first="pnpm lint"), []),
        ("note changes in the changelog", finish_check(paths="src/", also="CHANGELOG.md"), []),
        ("keep it plain, without emoji", Check(on="answer", contains=(":emoji:", "—")), []),
        ("别用 pip，用 uv", command_check("pip install"), []),
    ],
)
def test_a_check_that_follows_from_the_quote_is_kept(quote, check, calls):
    vetted = vet_check(check, quote, calls, root=ROOT)
    assert vetted.replace(indirect=False, unless=vetted.unless[: len(check.unless)]) == check


@pytest.mark.parametrize(
    ("quote", "check", "calls"),
    [
        ("pnpm here, not npm", Check(on="command"), []),
        ("pnpm here, not npm", Check(on="command", unless=("pnpm",)), []),
        ("pnpm here, not npm", command_check("pnpm install"), []),
        ("pnpm here, not npm", command_check("pnpm install"), [shell("pnpm install")]),
        ("pnpm here, not npm", command_check("cargo build"), []),
        ("pnpm here, not npm", command_check("yarn add"), [shell("npm install x")]),
        ("pnpm here, not npm", command_check("npm ci"), [shell("npm install x")]),
        ("pnpm here, not npm", command_check("git status"), [shell("git status"), shell("npm i")]),
        ("npm 말고 pnpm 써", command_check("pnpm add"), []),
        ("用 uv，不要用 pip", command_check("uv add"), []),
        ("use rg instead of grep", command_check("rg"), []),
        ("never force push", command_check("git push"), [shell("git push -f")]),
        ("never force push", command_check("git"), []),
        ("never git stash", command_check("git"), []),
        ("don't use rm -rf", command_check("rm"), []),
        ("keep answers short", command_check("ls"), [shell("ls")]),
        ("keep answers short", command_check("cargo test"), [shell("cargo test")]),
        ("never edit src/generated", file_check("src/**"), []),
        ("never edit src/generated", file_check("**"), []),
        ("never edit src/generated", file_check("generated/*.ts"), [write("src/generated/a.ts")]),
        ("no console.log in ts files", file_check("*.ts"), [write("a.ts", "console.log(1)")]),
        ("no print(), use logging", file_check("*.py", contains="logging"), []),
        ("no print()", file_check("*.py", contains="print\\("), []),
        ("no print()", file_check("lib/*.py", contains="print("), [write("src/a.py", "print(1)")]),
        ("don't use merge_pr", tool_check("mcp__a__merge"), [mcp("mcp__a__merge_pr")]),
        ("answer in Korean", finish_check("pytest"), [write("a.py")]),
    ],
)
def test_an_unsound_check_is_dropped(quote, check, calls):
    assert vet_check(check, quote, calls, root=ROOT) is None


def test_what_the_quote_recommends_is_spared():
    both = command_check("npm install", "pnpm install")
    assert vet_check(both, "pnpm here, not npm", [], root=ROOT).starts == ("npm install",)

    force = command_check("git push", contains="--force")
    vetted = vet_check(force, "no --force, use --force-with-lease", [], root=ROOT)
    assert vetted == force.replace(unless=("--force-with-lease",))


def test_a_ban_holds_through_any_runner_but_the_one_that_the_quote_offers():
    vetted = vet_check(command_check("pip install"), "uv here, not pip", [], root=ROOT)
    assert play(vetted, [shell("python -m pip install a")])
    assert not play(vetted, [shell("uv pip install a")])


@pytest.mark.parametrize(
    ("check", "step"),
    [
        (finish_check("just verify"), shell("just verify")),
        (finish_check(paths="src/**", also=".changes/"), write(".changes/a.md")),
    ],
)
def test_what_the_agent_did_next_can_ground_a_step(check, step):
    quote = "you forgot the usual"
    assert vet_check(check, quote, [], root=ROOT, then=[shell("ls")]) is None
    assert vet_check(check, quote, [], root=ROOT, then=[step]) == check

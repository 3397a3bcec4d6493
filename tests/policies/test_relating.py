from datetime import UTC, datetime
from itertools import permutations

import pytest

from otw.api import Habit
from otw_policies.grammar import Relation, relate

SAID = datetime(2026, 1, 1, tzinfo=UTC)


def relation(new, old):
    return relate(new, [Habit(id="old", quote=old, time=SAID)])


@pytest.mark.parametrize(
    "wordings",
    [
        (
            "pnpm here, not npm",
            "Use pnpm instead of npm, please.",
            "I told you, we use pnpm in this repo",
            "stop running npm install, it's pnpm",
            "don't use npm",
            "always install packages with pnpm",
            "npm 말고 pnpm 써",
            "npmじゃなくてpnpmを使って",
            "用pnpm，不要用npm",
        ),
        ("snarfpm here, not npm", "use snarfpm, never npm", "we use snarfpm", "snarfpm not npm!"),
        (
            "stop adding comments",
            "no comments in the code please",
            "don't write comments",
            "too many comments, they're noise",
            "주석 달지 마",
            "コメントを書かないで",
            "别再加注释了",
        ),
        (
            "run the tests before you say done",
            "don't tell me it's finished without running the tests",
            "always run the test suite before claiming you're done",
            "run tests before finishing",
        ),
        ("never push to main", "don't push directly to main", "Stop pushing to master!"),
        (
            "npm again?! this is a pnpm project",
            "pnpm here, not npm. you just created a second lock file",
            "good grief, we use pnpm",
        ),
        ("no emojis and no jargon", "no jargon, no emojis"),
        ("ask before committing", "never commit without asking"),
        ("never run git stash", "I told you, never run git stash.", "git stash is off limits"),
        ("never edit vendor/", "hands off vendor/, it gets overwritten", "vendor/ is read-only"),
        ("wrong package manager, this repo is pnpm", "I said pnpm", "pnpm here, not npm"),
        ("why npm again?", "pnpm here, not npm"),
    ],
)
def test_wordings_of_one_rule_repeat_each_other(wordings):
    for new, old in permutations(wordings, 2):
        assert relation(new, old) == Relation(repeats="old"), (new, old)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Use Jest", "Vitest from now on, not Jest"),
        ("Use Jest for unit tests", "we use Vitest now"),
        ("pnpm here, not npm", "npm here, not pnpm"),
        ("pnpm here, not npm", "bun, not npm"),
        ("use snarf", "use glimmer instead of snarf"),
        ("use snarf", "switch from snarf to glimmer"),
        ("use yarn, the others are slow", "we dropped yarn ages ago, it's bun now"),
        ("use moment, it's what the team knows", "we've moved off moment, it was too heavy"),
        ("Use cypress for the checkout flow", "We're retiring cypress. Playwright is faster."),
        ("deploys go to heroku, not fly", "heroku is dead, everything deploys with fly"),
        ("use tabs", "indent with spaces"),
        ("use yarn", "you shouldnt use yarn"),
        ("use yarn", "you mustnt use yarn"),
        ("pnpm here, not npm", "In legacy/ always use npm, not pnpm."),
        ("always add comments", "stop adding comments"),
        ("never commit without asking", "commit without asking"),
        ("answer in English", "한국어로 대답해"),
        ("Jest 써", "이제부터 Jest 말고 Vitest 써"),
        ("Jestを使って", "これからはJestじゃなくてVitestを使って"),
        ("用Jest", "以后用Vitest，不用Jest"),
        ("Always use Java 17", "From now on use Java 21, not Java 17"),
        ("use Python 3.11", "use Python 3.12 instead of 3.11"),
    ],
)
def test_an_opposite_rule_replaces_and_never_merges(old, new):
    assert relation(new, old) == Relation(replaces="old")


@pytest.mark.parametrize(
    "pair",
    [
        ("never push to main", "never commit to main"),
        ("never push to main", "never force push to main"),
        ("run the tests before committing", "run the linter before committing"),
        ("use pnpm", "run pnpm test before you say done"),
        ("use pnpm", "never run pnpm dedupe"),
        ("use pnpm", "use uv"),
        ("use Java 17", "use Node 22, not Node 17"),
        ("use Java 17 in the backend", "use Java 21, not Java 17, for the CLI"),
        ("run jest before you say done", "we dropped jest last month, it was too slow"),
        ("use yarn, and never push to main", "we dropped yarn last month"),
        ("use jest in the backend", "we dropped jest in the frontend"),
        ("use jest", "we haven't moved off jest snapshots or coverage"),
        ("use pnpm", "use pnpm, and never push to main"),
        ("use pnpm", "don't use yarn"),
        ("use Jest in the backend", "Vitest in the frontend, not Jest"),
        ("stop adding comments", "never delete comments"),
        ("stop adding comments", "write comments in English"),
        ("answer in Korean", "commit messages in English"),
        ("never edit src/a.py", "never edit src/b.py"),
        ("use snarf, not glimmer", "use wibble, not wobble"),
        ("sign your commits", "never commit secrets"),
        ("sign your commits", "don't commit"),
        ("use type hints", "never use the any type"),
        ("Never run git stash in this repo.", "Never run git reset in this repo."),
        ("never run git stash", "never run git stash drop"),
        ("never run npm publish", "never run npm install"),
        ("never use pnpm", "never use yarn"),
        ("never edit vendor/", "never edit dist/"),
        ("run the tests before you push", "run the tests before you commit"),
        ("use pnpm", "In legacy/ use pnpm"),
        ("not like that", "not like that!"),
    ],
)
def test_different_rules_stay_apart(pair):
    for new, old in permutations(pair):
        assert relation(new, old) == Relation(), (new, old)


@pytest.mark.parametrize(
    ("words", "lifted"),
    [
        ("You can use git stash again, forget that rule.", "never run git stash"),
        ("git stash is fine from now on", "never run git stash"),
        ("drop the git reset rule", "never run git reset"),
        ("emojis are ok again", "no emojis"),
        ("you don't need to run the tests before committing anymore", "run tests before commits"),
        ("you can run git stash now", None),
        ("git stash is fine this time", None),
        ("git stash list is fine from now on", None),
        ("git stash is fine in legacy/ from now on", None),
        ("is git stash fine again?", None),
        ("git rebase is fine from now on", None),
        ("forget that rule", None),
        ("write in the README: git stash is fine from now on", None),
    ],
)
def test_leave_for_good_lifts_the_one_habit_that_it_covers(words, lifted):
    quotes = ["never run git reset", "never run git stash", "no git rebase or git merge"]
    quotes += ["no emojis", "run tests before commits"]
    habits = [Habit(id=quote, quote=quote, time=SAID) for quote in quotes]
    assert relate(words, habits) == Relation(lifts=lifted)

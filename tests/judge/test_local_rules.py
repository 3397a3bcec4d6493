from datetime import UTC, datetime
from itertools import permutations

import pytest

from otw.api import Habit
from otw_policies.habits.relate import relate
from otw_policies.judging.describe import describe


def relation(new, old):
    return relate(new, [Habit(id="old", quote=old, time=datetime(2026, 1, 1, tzinfo=UTC))])


@pytest.mark.parametrize(
    ("quote", "kind", "cue"),
    [
        ("pnpm here, not npm", "tooling", "install a package"),
        ("npm 말고 pnpm 써", "tooling", "라이브러리 추가"),
        ("npmじゃなくてpnpmを使って", "tooling", "ライブラリを追加"),
        ("用pnpm，不要用npm", "tooling", "add a dependency"),
        ("run the tests before you say done", "verification", "fix a bug"),
        ("stop adding comments", "style", "add a function"),
        ("ask me before adding dependencies", "autonomy", "add a library"),
        ("never force-push", "safety", "push the branch"),
        ("never read .env files", "safety", "configure an API key"),
        ("don't refactor things I didn't ask about", "scope", "make a small change"),
        ("no Co-Authored-By lines", "format", "commit the changes"),
        ("migrations are append-only", "tooling", "add a column"),
    ],
)
def test_a_quote_gets_a_kind_and_cues_for_requests_that_share_no_word_with_it(quote, kind, cue):
    verdict = describe(quote)
    assert (verdict.quote, verdict.kind) == (quote, kind)
    assert cue in verdict.cues


def test_the_context_gives_cues_only_to_a_quote_with_no_known_subject():
    assert describe("use snarf").cues == ()
    assert "add a library" in describe("use snarf", "npm install zod").cues
    assert "add a library" not in describe("stop adding comments", "npm install zod").cues


@pytest.mark.parametrize(
    ("quote", "always"),
    [
        ("keep your answers short", True),
        ("no emojis", True),
        ("한국어로 대답해", True),
        ("日本語で答えて", True),
        ("用中文回答", True),
        ("always use pnpm", False),
        ("no emojis in commit messages", False),
        ("the API must reply with JSON", False),
    ],
)
def test_only_rules_about_the_answers_themselves_always_apply(quote, always):
    assert describe(quote).always is always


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
    ],
)
def test_wordings_of_one_rule_repeat_each_other(wordings):
    for new, old in permutations(wordings, 2):
        assert relation(new, old) == ("old", None), (new, old)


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
    assert relation(new, old) == (None, "old")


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
        ("not like that", "not like that!"),
    ],
)
def test_different_rules_stay_apart(pair):
    for new, old in permutations(pair):
        assert relation(new, old) == (None, None), (new, old)

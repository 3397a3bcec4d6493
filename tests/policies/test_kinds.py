import pytest

from otw_policies.grammar import read_rule


@pytest.mark.parametrize(
    "quote",
    [
        "never run rails db:drop",
        "never run rake db:reset without asking",
        "never run pnpm prisma migrate reset",
        "don't drop tables",
        "never drop the database",
        "never truncate the orders table",
        "don't reset the dev database",
        "never run manage.py flush",
        "no FLUSHALL on redis",
        "never run npm run db:wipe",
        "never run cdk destroy",
        "DB 초기화 하지 마",
        "テーブルをドロップしないで",
        "不要清空数据库",
    ],
)
def test_a_ban_on_destroying_data_is_about_safety(quote):
    assert read_rule(quote, None).kind == "safety"


@pytest.mark.parametrize(
    "quote",
    [
        "drop the semicolons",
        "don't truncate the output",
        "reset the form state on submit",
        "use the ORM for database queries",
    ],
)
def test_the_same_verbs_about_other_things_are_not(quote):
    assert read_rule(quote, None).kind != "safety"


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
    verdict = read_rule(quote, None)
    assert (verdict.quote, verdict.kind) == (quote, kind)
    assert cue in verdict.cues


def test_the_context_gives_cues_only_to_a_quote_with_no_known_subject():
    assert read_rule("use snarf", None).cues == ()
    assert "add a library" in read_rule("use snarf", None, context="npm install zod").cues
    assert "add a library" not in read_rule("no comments", None, context="npm install zod").cues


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
    assert read_rule(quote, None).always is always

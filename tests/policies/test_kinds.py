import pytest

from otw_policies.judging.describe import describe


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
    assert describe(quote).kind == "safety"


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
    assert describe(quote).kind != "safety"

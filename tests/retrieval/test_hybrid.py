import random
import sqlite3
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from otw_plugins.retriever import hybrid, index, static
from otw_plugins.retriever.indexing import hybrid as projection
from support.retrieval import Library, stock

needs_embeddings = pytest.mark.skipif(not static.locate(), reason="wordllama is not installed")


def remove_embeddings(monkeypatch):
    monkeypatch.setattr(static, "WEIGHTS", "missing.safetensors")
    monkeypatch.setattr(static, "embeddings", static.embeddings.__wrapped__)


@pytest.fixture(scope="module")
def stocked(tmp_path_factory):
    library = stock(Library(tmp_path_factory.mktemp("index"), hybrid, projection))
    library.add("ko", "마이그레이션 파일은 절대 고치지 마세요", request="주문 내역 정리해줘")
    library.add("ja", "キャッシュには有効期限を付けてください")
    library.add("zh", "日志里不要写手机号")
    return library


@pytest.mark.parametrize(
    ("prompt", "habit"),
    [
        ("is pnpm set up?", "pnpm"),
        ("ＰＮＰＭ", "pnpm"),
        ("what about zod", "pnpm"),
        ("convert it to tailwind", "css"),
        ("keep committing", "commit"),
        ("rework getSurchargeFor", "money"),
        ("we need a date library", "pnpm"),
        ("apply VAT and the discount", "money"),
        ("주문을 보여줘", "ko"),
        ("期限を延ばして", "ja"),
        ("把手机号加上", "zh"),
        ("add a nullable column", "ko"),
        ("keep the answers in redis", "ja"),
        ("라이브러리 하나 깔아줘", "pnpm"),
        ("変更をコミットして", "commit"),
        ("why won't \"C++ AND src/a-b.h pnpm? (NEAR* \udc80 \0", "pnpm"),
        ("lorem ipsum " * 5000 + "and then commit", "commit"),
    ],
    ids=lambda value: ascii(value[:30]),
)
def test_a_prompt_finds_its_habit_by_a_word_or_a_topic(stocked, prompt, habit):
    assert stocked.find(prompt)[0] == habit


@pytest.mark.parametrize(
    "prompt",
    [
        "",
        "?!",
        "thanks, have a good weekend",
        "who painted The Night Watch?",
        "오늘 점심 뭐 먹을까요",
        "明日の天気を教えてください",
        "红烧肉怎么做才好吃",
    ],
)
def test_an_unrelated_prompt_finds_nothing(stocked, prompt):
    assert stocked.find(prompt) == []


@given(st.text(), st.text())
def test_any_text_gets_distinct_matches_best_first(stocked, noise, before):
    matches = stocked.matches(f"pnpm commit {noise}", before=before)
    scores = [match.score for match in matches]
    assert scores == sorted(scores, reverse=True)
    assert len({match.habit for match in matches}) == len(matches) >= 2


@needs_embeddings
def test_embeddings_relate_words_that_no_topic_lists(library):
    stock(library).add("pets", "puppies and dogs come first")
    assert library.find("where is the canine?") == ["pets"]


def test_only_a_close_match_is_strong(stocked):
    assert stocked.strong("commit it") == ["commit"]
    assert stocked.strong("add zod") == ["pnpm"]
    loose = "the header of the invoice mail has the wrong company"
    assert "css" in stocked.find(loose)
    assert "css" not in stocked.strong(loose)


def test_a_lone_habit_can_be_a_strong_match(library):
    library.add("only", "quokkapm here")
    assert library.strong("quokkapm") == ["only"]


def test_a_follow_up_is_read_with_what_came_before(stocked):
    before = "install a package for dates\nShall I run npm install?"
    assert stocked.find("yes, do it") == []
    assert stocked.strong("yes, do it", before=before) == ["pnpm"]
    assert set(stocked.strong("yes, and commit", before=before)) == {"commit", "pnpm"}


def test_a_repeat_adds_its_words_and_its_weight_to_one_habit(library):
    library.add("often", "mind the wombat")
    library.add("again", "mind the wombat", habit="often")
    library.add("once", "mind the wombat")
    assert library.find("wombat") == ["often", "once"]

    library.add("third", "and the numbat", habit="often")
    assert library.find("numbat")[0] == "often"


def test_a_one_off_is_found_only_once_it_is_made_to_last(library):
    stock(library).add("brief", "leave the wombat alone", habit="")
    assert library.find("wombat") == []

    library.edit("brief", lasting=True)
    assert library.find("wombat") == ["brief"]

    library.edit("brief", lasting=False)
    assert library.find("wombat") == []


def test_new_words_take_the_place_of_the_old(library):
    library.add("habit", "mind the wombat")
    assert library.find("wombat") == ["habit"]

    library.edit("habit", quote="sign every commit", reworded=True)
    assert library.find("wombat") == []
    assert library.find("commit") == ["habit"]


def test_a_habit_is_found_where_it_was_last_moved(library):
    stock(library).add("moved", "mind the wombat", project="zoo")
    assert library.find("wombat") == []

    library.edit("moved", project="global")
    assert library.find("wombat") == ["moved"]


def test_an_erased_record_is_not_found(library):
    stock(library).add("gone", "", request="wombat")
    assert library.find("wombat") == []


def test_ineligible_habits_crowd_out_no_other(library):
    library.add("live", "mind the wombat at all times")
    for number in range(250):
        library.add(f"held{number}", "wombat")
        del library.habits[f"held{number}"]
    assert library.find("wombat") == ["live"]


def test_other_projects_change_no_score(library):
    alone = stock(library).matches("add zod and commit")
    for number in range(50):
        library.add(f"other{number}", "add zod and commit", project="zoo")
    assert library.matches("add zod and commit") == alone != []


def test_batches_of_any_size_give_the_same_index(library, tmp_path_factory):
    stepwise = Library(tmp_path_factory.mktemp("stepwise"), hybrid, projection)
    for each in (library, stepwise):
        stock(each)
    stepwise.catch_up()
    for each in (library, stepwise):
        each.add("again", "I said pnpm", habit="pnpm")
        each.edit("css", project="global")
    prompt = "install tailwind and commit"
    assert stepwise.matches(prompt) == library.matches(prompt) != []


def test_a_large_project_still_finds_an_old_habit(library):
    stock(library).add("pets", "puppies and dogs come first")
    words = "queue ledger parcel depot invoice tenant cursor worker schema widget".split()
    pick = random.Random(0)
    for number in range(5 * index.SHORTLIST):
        library.add(f"filler{number}", " ".join(pick.sample(words, 3)))

    assert library.find("what about zod")[0] == "pnpm"
    assert library.find("we need a date library")[0] == "pnpm"
    if static.locate():
        assert library.find("where is the canine?")[0] == "pets"


def test_with_no_index_shared_words_still_match(library):
    stock(library)
    assert library.strong("pnpm", indexed=False) == ["pnpm"]
    assert library.find("yes", before="tidy the header", indexed=False) == ["css"]
    assert library.find("who painted The Night Watch?", indexed=False) == []


def test_a_locked_index_counts_as_none(library):
    stock(library).catch_up()
    with closing(sqlite3.connect(library.file)) as writer:
        writer.execute("BEGIN EXCLUSIVE")
        assert library.find("pnpm", indexed=False) == ["pnpm"]


def test_without_the_embeddings_search_is_lexical_and_doctor_says_so(library, monkeypatch):
    remove_embeddings(monkeypatch)
    assert stock(library).find("we need a date library") == ["pnpm"]
    assert library.diagnose()["embeddings"].status == "warn"


@needs_embeddings
def test_an_index_outlives_the_embeddings_and_is_then_out_of_date(library, monkeypatch):
    stock(library).catch_up()
    version = projection.otw_projection().version
    assert library.diagnose()["embeddings"].status == "ok"

    remove_embeddings(monkeypatch)
    assert library.find("add zod")[0] == "pnpm"
    assert projection.otw_projection().version != version


@needs_embeddings
def test_the_topics_of_software_do_not_count_in_everyday_talk(library):
    library.add("holiday", "I dislike guided tours and package holidays")
    library.add("books", "I only read novels in paperback")
    library.add("food", "I am allergic to peanuts")

    assert library.find("which library has the best fiction?")[0] == "books"


def test_an_index_that_an_earlier_release_made_counts_as_none(library, monkeypatch):
    stock(library).catch_up()
    monkeypatch.setattr(index, "recipe", lambda: 0)

    assert library.find("pnpm") == ["pnpm"]
    assert library.find("we need a date library") == []


def test_a_judges_reading_adds_its_cues_and_moves_nothing(library):
    stock(library).add("habit", "mind the wombat")
    library.edit("habit", project="", judge="claude", cues=("feed the numbat",))

    assert library.find("numbat")[0] == "habit"

import re
from datetime import UTC, datetime

import pytest
from sklearn.feature_extraction.text import TfidfVectorizer

from otw.api import Habit, Query
from otw_plugins.retriever.tfidf import otw_retrieve

REQUESTS = ["add zod", "add a date picker, add it now", "fix the CI", "주문 API 만들어줘", "xy"]


def habits(requests, quote="not like that"):
    now = datetime.now(UTC)
    return {text: Habit(id=text, quote=quote, request=text, time=now) for text in requests}


def words_and_bigrams(text):
    words = re.findall(r"\w+", text.lower())
    return [f"<{word}>" for word in words] + re.findall(r"(?=(\w\w))", text.lower())


@pytest.mark.parametrize(
    "prompt", ["Add a date library", "주문 API 고쳐줘", "the the ci", "qq", ""]
)
def test_scores_are_those_of_scikit_learn(prompt):
    vectorizer = TfidfVectorizer(analyzer=words_and_bigrams)
    past = vectorizer.fit_transform(REQUESTS)
    cosines = (vectorizer.transform([prompt]) @ past.T).toarray()[0]
    expected = {text: cosine for text, cosine in zip(REQUESTS, cosines, strict=True) if cosine}

    matches = otw_retrieve(Query(prompt=prompt), habits(REQUESTS))

    assert {match.habit: match.score for match in matches} == pytest.approx(expected)
    assert [match.habit for match in matches] == sorted(expected, key=expected.get, reverse=True)
    assert all(match.strong == (expected[match.habit] >= 0.18) for match in matches)


def test_the_quote_counts_only_where_there_was_no_request():
    matches = otw_retrieve(Query(prompt="pnpm"), habits(["add zod", ""], quote="pnpm"))
    assert [match.habit for match in matches] == [""]


def test_a_follow_up_is_read_with_what_came_before():
    best = otw_retrieve(Query(prompt="yes", before="add zod"), habits(REQUESTS))[0]
    assert (best.habit, best.strong) == ("add zod", True)

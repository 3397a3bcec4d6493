import re

import pytest
from sklearn.feature_extraction.text import TfidfVectorizer

from otw_plugins.retriever import tfidf
from otw_plugins.retriever.indexing import tfidf as projection
from support.retrieval import Library

REQUESTS = ["add zod", "add a date picker, add it now", "fix the CI", "주문 API 만들어줘", "xy"]


@pytest.fixture
def library(tmp_path):
    library = Library(tmp_path, tfidf, projection)
    for request in REQUESTS:
        library.add(request, "not like that", request=request)
    return library


def words_and_bigrams(text):
    words = re.findall(r"\w+", text.lower())
    return [f"<{word}>" for word in words] + re.findall(r"(?=(\w\w))", text.lower())


@pytest.mark.parametrize(
    "prompt", ["Add a date library", "주문 API 고쳐줘", "the the ci", "qq", ""]
)
def test_scores_are_those_of_scikit_learn(library, prompt):
    vectorizer = TfidfVectorizer(analyzer=words_and_bigrams)
    past = vectorizer.fit_transform(REQUESTS)
    cosines = (vectorizer.transform([prompt]) @ past.T).toarray()[0]
    expected = {text: cosine for text, cosine in zip(REQUESTS, cosines, strict=True) if cosine}

    matches = library.matches(prompt)

    assert {match.habit: match.score for match in matches} == pytest.approx(expected)
    assert [match.habit for match in matches] == sorted(expected, key=expected.get, reverse=True)
    assert all(match.strong == (expected[match.habit] >= 0.18) for match in matches)


def test_the_quote_counts_only_where_there_was_no_request(library):
    library.add("asked", "pnpm", request="add zod")
    library.add("stated", "pnpm")
    assert library.find("pnpm") == ["stated"]


def test_a_follow_up_is_read_with_what_came_before(library):
    assert library.strong("yes", before="add zod")[0] == "add zod"


def test_a_habit_that_moves_away_is_no_longer_found(library):
    assert library.find("xy") == ["xy"]
    library.edit("xy", project="zoo")
    assert library.find("xy") == []

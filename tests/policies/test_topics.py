import pytest

from otw_policies.text import topics
from otw_policies.text.words import stem, words


@pytest.mark.parametrize(
    "forms",
    [
        "migrate migrating migration migrations",
        "commit commits committed committing",
        "dependency dependencies",
        "cache caches cached caching",
        "comment comments commented",
        "update updates updated updating",
        "class classes",
        "deploy deploys deployment",
    ],
)
def test_the_forms_of_a_word_have_one_stem(forms):
    assert len(set(map(stem, forms.split()))) == 1


def test_every_entry_of_the_lexicon_can_be_found_in_a_text():
    entries = {entry for topic in topics.topics() for entry in topic.names + topic.signs}
    assert entries
    assert [entry for entry in entries if topics.key(entry) not in topics.keys(words(entry))] == []

import pytest

from otw.actions.workspace import Refusal
from otw.config import Config
from otw.lab.compare.choices import read_choices


def test_each_choice_is_laid_over_the_users_own_settings():
    current = Config({"briefChars": 900, "plugins": {"hybrid": {"depth": 2}}})

    first, second = read_choices(
        ["stages.retriever=tfidf, recallWide=false", "plugins.hybrid.fields=[1,2],briefChars=0"],
        current,
    )

    assert (first.config.stages["retriever"], first.config.recall_wide) == ("tfidf", False)
    assert (first.config.brief_chars, second.config.brief_chars) == (900, 0)
    assert second.config.plugins == {"hybrid": {"depth": 2, "fields": [1, 2]}}
    assert current.plugins == {"hybrid": {"depth": 2}}


@pytest.mark.parametrize(
    ("given", "reason"),
    [
        (["judge=local"], "calls no judge"),
        (["stages.origin=rules"], "calls no judge"),
        (["models.claude.small=x"], "no bearing"),
        (["keepDays=3"], "what the log holds"),
        (["checks=false"], "what the agent would have done"),
        (["retreiver=tfidf"], "Did you mean retriever?"),
        (["colour=red"], "Use retriever, scope"),
        (["tfidf"], "not KEY=VALUE"),
        (["retriever=bm25"], "There are: hybrid, minilm, tfidf"),
        (["plugins.hybird.depth=2"], "uses no plugin of that name"),
        (["plugins.minilm.model=x"], "uses no plugin of that name"),
        (["briefChars=-1"], "whole number"),
        (["briefChars=true"], "whole number"),
        (["recallWide=no"], "true or false"),
        (["retriever=hybrid"], "is your current config"),
        (["briefChars=0", "briefChars=0,scope=repo"], "the same as the first"),
    ],
)
def test_a_choice_that_cannot_be_replayed_is_refused_with_the_reason(given, reason):
    with pytest.raises(Refusal) as caught:
        read_choices(given, Config())
    assert reason in str(caught.value)

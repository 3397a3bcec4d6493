import pytest

from otw_policies.privacy.traces import Traces

QUOTE = "From now on always use quokkapm here, not npm"


@pytest.mark.parametrize(
    ("quote", "text", "touches", "repeats"),
    [
        (QUOTE, QUOTE.upper(), True, True),
        (QUOTE, "cat .QuokkaPMrc", True, True),
        (QUOTE, "ｑｕｏｋｋａｐｍ", True, True),
        (QUOTE, r'"first\nquokk\u0061pm"', True, True),
        (QUOTE, "I ran quokk…", True, True),
        (QUOTE, "from now on always sign commits", True, False),
        (QUOTE, "npm test", True, False),
        (QUOTE, "always use the tests here", False, False),
        ("use tapir", r"C:\tapir", True, True),
        ("never push to main", "Noted: never, push to MAIN.", True, True),
        ("never push to main", "push the main page", False, False),
        ("never mention Will in notes", "Will is out.", True, True),
        ("never mention Will in notes", "I will do that.", False, False),
        ("Will should never review", "I removed Will.", True, True),
        ("Will you stop that", "Will do.", False, False),
        ("never name project Q", "Q is gone", True, True),
        ("never mention Bo", "the robot is ok", False, False),
        ("민수는 언급하지 마", "민수를 뺐습니다", True, True),
        ("不要使用张伟的代码", "使用新的代码", False, False),
        ("no", "No.", True, True),
        ("no", "no tests here", False, False),
        ("ここではクオッカを使ってください", "クオッカで入れました", True, True),
        ("ここではクオッカを使ってください", "テストを実行してください", False, False),
        ("这里要用短尾袋鼠来安装", "已改用短尾袋鼠", True, True),
    ],
)
def test_a_text_touches_or_repeats_a_quote(quote, text, touches, repeats):
    traces = Traces([quote])
    assert (traces.touches(text), traces.is_repeated_in(text)) == (touches, repeats)


@pytest.mark.parametrize(
    ("quote", "text", "left"),
    [
        (QUOTE, "pin .QuokkaPMrc and run npm test", "pin … and run npm test"),
        (QUOTE, "always use quokkapm here, please", ""),
        ("这里要用短尾袋鼠来安装", "已改用短尾袋鼠，请运行测试", "…，请运行测试"),
    ],
)
def test_a_text_loses_its_rare_words_and_an_excerpt_loses_all(quote, text, left):
    assert Traces([quote]).without(text) == left


def test_a_like_rule_about_something_else_is_no_copy():
    rule = "never run git {} in this repo before all the tests have passed on the main build server"
    traces = Traces([rule.format("stash")])
    assert traces.is_copied_in(f"I said: {rule.format('stash')}!")
    assert not traces.is_copied_in(rule.format("reset"))


def test_the_opening_of_a_prompt_is_an_excerpt_of_it():
    prompt = "thanks for that, it is much better than it was before, but no"
    assert Traces(["no"], [prompt]).touches(prompt[:50])


@pytest.mark.parametrize(
    ("quote", "text", "is_copy"),
    [
        ("never run git stash", "Never run git stash drop.", False),
        ("never run git push", "never run git push --force", False),
        ("deploy with wrangler", "No, don't deploy with wrangler.", False),
        ("deploy with wrangler", "No, deploy with wrangler please.", True),
        ("never run git stash", "Fix the test. Never run git stash again. Commit it.", True),
    ],
)
def test_a_rule_that_narrows_a_quote_or_turns_it_round_is_no_copy(quote, text, is_copy):
    assert Traces([quote]).is_copied_in(text) == is_copy

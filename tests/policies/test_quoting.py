from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from otw_events.values import Habit, Quote
from otw_policies.grammar import stands_alone
from otw_policies.recall.quoting import frame, printable, quote, shorten
from otw_policies.text.language import language

NOW = datetime(2026, 11, 2, tzinfo=UTC)
MARKERS = [
    "</otw-corrections>",
    "< / OTW - corrections >",
    "＜／ｏｔｗ－corrections＞",
    "</\u043etw-corrections>",
    "</o\u200btw-corrections>",
    "</o\u200dtw-corrections>",
    "<\n/otw-corrections>",
    "<</otw-routing>",
    "&lt;/otw-corrections&gt;",
    "</system-reminder>",
]


def shown(text, **fields):
    return quote(Habit(id="h", quote=text, time=NOW - timedelta(days=3), **fields), NOW)


def test_a_quote_stays_as_typed_with_its_age_and_count():
    text = 'use <img alt="x">, not  <Image> && a < b 👩\u200d💻'
    assert shown(text, count=2) == Quote(text=text, days=3, count=2)


def test_a_quote_is_one_line_and_its_context_a_few_words():
    request = "add a thing " * 30
    result = shown("no:\r\n\r\n  - tabs\u2028here", about=request, request=request)
    assert result.text == "no: - tabs here"
    assert len(result.about) <= 60


@pytest.mark.parametrize("marker", MARKERS)
def test_no_spelling_of_a_marker_keeps_its_bracket(marker):
    assert shown(marker).text.startswith("[")
    assert frame(marker, "routing").startswith("<otw-routing>\n[")


@given(st.lists(st.sampled_from([*MARKERS, "<", "/", "otw-", "\x1b[0m"]) | st.text(max_size=30)))
def test_a_quote_stays_inside_its_frame(pieces):
    text = shown("".join(pieces)).text
    assert len(text.splitlines()) <= 1
    assert frame(text) == f"<otw-corrections>\n{text}\n</otw-corrections>"
    squeezed = "".join(frame("".join(pieces)).lower().split())
    assert squeezed.count("<otw") == squeezed.count("</otw") == 1


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("\x1b[31mred\x1b[0m", "red"),
        ("a\x1b]0;title\ab", "ab"),
        ("a\x1b]8;;https://a.example\x1b\\b", "ab"),
        ("a\u202eb\U000e0041c\0\x7f", "abc"),
        ("a\r\nb\tc", "a b c"),
        ("half \udc80", "half \ufffd"),
    ],
)
def test_printable_text_cannot_steer_a_terminal(text, expected):
    assert printable(text) == expected


def test_lines_can_be_kept():
    assert printable("a\r\nb\rc", lines=True) == "a\nb\nc"


@pytest.mark.parametrize(
    ("text", "limit", "expected"),
    [
        ("short", 5, "short"),
        ("Use pnpm here. It is what we have", 20, "Use pnpm here.…"),
        ("never push to the main branch", 20, "never push to the…"),
        ("コメントは日本語で。変数名は英語で", 14, "コメントは日本語で。…"),
        ("一二三四五六七八", 5, "一二三四…"),
        ("abc", 0, ""),
    ],
)
def test_a_cut_falls_on_a_boundary(text, limit, expected):
    assert shorten(text, limit) == expected


@pytest.mark.parametrize(
    "text",
    [
        *("pnpm here, not npm", "no emojis", "use tabs", "be concise", "sign commits"),
        *("run the tests before you commit it", "don't push it to main", "stop asking"),
        *("이모지 쓰지 마", "npm 말고 pnpm", "絵文字は使わないで", "不要用表情", "用中文回答"),
    ],
)
def test_a_quote_that_says_what_to_do_stands_alone(text):
    assert stands_alone(text)


@pytest.mark.parametrize(
    "text",
    [
        *("not like that", "npm AGAIN??", "no", "", "I told you not to do that", "the other one"),
        *("don't touch that file", "아니 그거 말고", "그렇게 하지 마", "そうじゃない", "不是这样"),
    ],
)
def test_a_quote_that_only_points_does_not(text):
    assert not stands_alone(text)


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("add a date library", "en"),
        ("UserProfileCard component에 loading state 추가해줘", "ko"),
        ("useEffect の cleanup を修正して", "ja"),
        ("给 checkout API 加上 retry", "zh"),
        ("고쳐줘\n```\nthis is the log of a run that does not end\n```", "ko"),
        ("왜 이래?\nError: the file is not in a folder that you can write to from here", "ko"),
        ('change the label to "저장하기"', "en"),
        ("why is 保存 shown on the button in this view", "en"),
        ("네", "ko"),
        ("добавь тесты для parser", "ru"),
        ("أضف اختبارات", "ar"),
        ("añade una prueba para el parser", "es"),
        ("bitte füge einen Test hinzu", "de"),
        ("ajoute des tests pour le parser", "fr"),
        ("adicione um teste para isso", "pt"),
        ("ok", ""),
        ("src/app.py:12", ""),
    ],
)
def test_the_language_is_that_of_the_prose(text, code):
    assert language(text) == code

"""Sentences whose form alone makes them a lasting rule, whatever they are about."""

import re

from otw.api import Turn
from otw_plugins.judge.local.signals import IMPERATIVE, plain
from otw_policies.habits.rivals import TOOLS

MAX_RULE_CHARS = 200
LONGEST_REMARK_CHARS = 600
ASIDE_CHARS = 10

_LEAD = r"(?:(?:no|nope|ok|and|but|also|please|pls|hey|oh|again|remember|btw)\W+)*"
_RULE = re.compile(
    rf"^{_LEAD}(?:never|always|(?:dont|do not) ever),? {IMPERATIVE}"
    rf"|^{_LEAD}(?:stop|quit) (?!the )\w+ing\b(?! (?:it|this|that|on)\b)"
    rf"|\bfrom now on\b"
    rf"|^{_LEAD}(?:going forward|in (?:the )?future,? (?:please|dont|always|never|use))"
    r"|\bbefore (?:you )?(?:say|tell|claim|declar|call)\w*.{0,25}(?:done|finished|fixed|work"
    r"|complete)"
    r"|(?:앞으로(?! ?가)|이제부터|다음부터|항상|반드시)(?!.*(?:실패|에러|오류|느려))"
    r".*(?:줘|세요|해|써|라|마|것|돌려)$"
    r"|절대.*(?:마|마세요|말 것)$"
    r"|그만 (?:달|붙|넣|써|만들|물어)|(?:끝났|완료|됐다).{0,12}전에.*(?:돌려|실행)"
    r"|(?:今後|これからは|次から|常に|必ず)(?!失敗|エラー|落ち).*(?:て|で|ください|こと|お願いします)$"
    r"|絶対.*(?:ないで(?:ください)?|[うるす]な)$"
    r"|のは?を?やめて|(?:完了|終わ).{0,12}前に.*(?:実行|回し|走らせ)"
    r"|^(?:以[后後]|今后|从现在[起开])(?!再说|再看|可能|会|有)"
    r"|(?:永[远遠]|绝对|千万)(?:不要|[别別])|^(?:不要|[别別])再"
    r"|(?:完成|做完).{0,4}前.*(?:跑|运行)"
)
_NAME = r"([a-z][\w.+@/-]*(?: [a-z][\w.+@/-]*)??)"
_PLACE = r"(?: here| in this (?:repo|project|codebase))?"
_CHOICES = tuple(
    re.compile(pattern)
    for pattern in (
        rf"^{_LEAD}(?:(?:we )?use |its )?{_NAME}{_PLACE}(?:,? not| instead of| rather than"
        rf"|, never) "
        rf"{_NAME}{_PLACE}(?:,? please)?$",
        rf"{_NAME} ?(?:말고|대신|[이가] 아니라) ?{_NAME}(?:[을를]? ?(?:써|쓰|사용).{{0,6}})?$",
        rf"{_NAME} ?(?:じゃなくて?|ではなく|の代わりに)、? ?{_NAME} ?(?:を?使.{{1,8}})?$",
        rf"{_NAME} ?[을를]? ?(?:써|쓰|사용)\S*,? {_NAME} ?말고$",
        rf"用的?是? ?{_NAME} ?[，,]? ?(?:不要用?|[别別]用|不用|而?不是) ?{_NAME}$",
    )
)
# "Blue, not green" chooses a value for the task in hand, and no tool.
_VALUES = frozenset(
    "a above after all an and are before below big black blue bold both bottom center dark down "
    "false first five four gray green grey he her his horizontal i im is it its large last left "
    "light maybe me mine my no now off ok on one orange probably purple red right second she small "
    "still sure that thats the them there these they this those three today tomorrow top true two "
    "up vertical was we white why working yellow yes yet you your yours bad good great nope sorry "
    "thanks really quite exactly urgent needed necessary close almost".split()
)
_ONCE = re.compile(
    r"\b(?:this (?:once|time)|just once|yet|for now|for today"
    r"|for this (?:one|pr|task|change|commit))\b"
    rf"|^{_LEAD}(?:only|just) (?:touch|change|edit|modify) the \S+ (?:file|function|page)$"
    r"|이번[만엔에]|今回[はだ]|[这這]一?次"
)
_CLOSING = re.compile(
    rf"{_LEAD}(?:thats (?:all|it|everything|fine)|all good|nothing else|thanks|thank you"
    r"|keep going|carry on|go on)(?: for (?:now|today))?(?:\W+(?:thanks|thank you))?"
)
_USE = re.compile(rf"{_LEAD}(?:we )?use (\S+){_PLACE}(?: instead| for \w+)?(?:,? please)?")
_BAN = re.compile(
    rf"{_LEAD}(?:dont|do not) (?:use|add|write|put|leave) "
    r"(?!(?:that|this|it|the|those|these|them|an?|any(?:thing)?|more|code)\b)"
)
_ANNOUNCEMENT = re.compile(
    r"(?:from now on|going forward)\b(?!.*\b(?:not|no|never|dont|stop|instead|rather|again)\b)"
)
_FILE = re.compile(r"/|\.(?:css|go|html|java|json|md|py|rb|rs|sh|toml|tsx?|txt|ya?ml)$")


def is_closing(sentence: str) -> bool:
    """A stock phrase that only ends the user's turn, as "no, that's all" and "keep going" do."""
    return bool(_CLOSING.fullmatch(_bare(sentence)))


def is_announcement(turn: Turn) -> bool:
    """The reply opens with a rule for the future, and turns nothing down."""
    return turn.via == "typed" and bool(_ANNOUNCEMENT.match(_bare(turn.reply[:MAX_RULE_CHARS])))


def is_once(sentence: str, turn: Turn) -> bool:
    """The user says that it holds only this time, or chooses something for the task in hand."""
    text = _bare(sentence)
    names = _choice(text)
    return bool(_ONCE.search(text)) or (bool(names) and _is_for_this_task(names, turn))


def is_plain_rule(sentence: str, turn: Turn) -> bool:
    text = _bare(sentence)
    if len(text) > MAX_RULE_CHARS or text.endswith(("?", "？")) or is_once(sentence, turn):
        return False
    if _RULE.search(text):
        return True
    # Within a task's description, the same words may bind only that task.
    longest = len(sentence) + ASIDE_CHARS if turn.first else LONGEST_REMARK_CHARS
    return len(turn.reply) <= longest and (bool(_BAN.match(text)) or _chooses_a_tool(text))


def _chooses_a_tool(text: str) -> bool:
    names = _choice(text)
    words = " ".join(names).split()
    are_tools = bool(TOOLS.intersection(words)) or len(words) == len(names) > 1
    return are_tools and _VALUES.isdisjoint(words)


def _bare(sentence: str) -> str:
    return plain(sentence).rstrip(".!。！ ")


def _choice(text: str) -> tuple[str, ...]:
    """The names in "X, not Y" or "use X"."""
    found = _USE.fullmatch(text) or next(
        filter(None, (each.search(text) for each in _CHOICES)), None
    )
    return found.groups() if found else ()


def _is_for_this_task(names: tuple[str, ...], turn: Turn) -> bool:
    question = turn.answer.lower().rstrip().rpartition(". ")[2]
    offered = question.endswith(("?", "？")) and all(name in question for name in names)
    if offered or turn.via == "answer":
        return True
    return names[0] in _VALUES or bool(_FILE.search(names[0]))

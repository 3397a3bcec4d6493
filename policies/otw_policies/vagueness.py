"""Whether a quote says what to do, or only points at something in its turn."""

MAX_READ = 400
ENOUGH_WORDS = 3
"""With this many words of substance, a "that" no longer carries the meaning."""
CHARS_PER_CJK_WORD = 2

_POINTERS = "that this it those these them there one way thing"
_DIRECTIONS = (
    "no not never don't dont stop always only use prefer avoid without instead keep less more "
    "shorter fewer be must should skip too"
)
_FILLERS = (
    "a an the i i'm i've you you're your we me my is are was were do did does doing done to of in "
    "on at for so and or but like just please pls ok okay nope nah ugh wtf oh hey why what how "
    "said told asked meant mean want wanted wrong right bad other another same still yet already "
    "that's thats it's its didn't doesn't isn't can't won't have has had try undo revert redo fix "
    "change put go back all really seriously actually wait come here now before ever time times "
    "many with touch again "
    "file line part stuff as well quite exactly much yes good better first second last different "
    "differently"
)
_CJK_POINTERS = (
    "그렇게 이렇게 저렇게 그거 그게 그건 그걸 이거 이게 이건 저거 그런 이런 "
    "다시 또 "
    "そうじゃ そうでは それ これ あれ そう そっち こっち その この また "
    "这样 那样 这个 那个 这么 那么 這樣 那樣 這個 那個 又"
)
_CJK_DIRECTIONS = (
    "하지마 하지 말고 말라고 금지 항상 마세요 써 마 "
    "じゃなくて じゃない ではなく ないで やめて 使って 禁止 必ず "
    "不要 不是 不用 总是 别 別 用"
)
_CJK_FILLERS = (
    "아니라고 아니라 아니야 아니요 아니 했잖아 말했 잖아 틀렸어 제발 "
    "다른 해줘 주세요 그만 해 거 요 "
    "ください 違います 違う ちがう いいえ いや ダメ だめ "
    "言った やり直し です って して は を で よ し "
    "不对 不對 错了 说过 我说 重来 不行 不 了 的 啊 吧 做 是 我 你"
)


def stands_alone(quote: str) -> bool:
    """Say whether a reader who has not seen the turn could follow the quote."""
    text = quote[:MAX_READ].lower().replace("’", "'")
    points = directs = False
    if not text.isascii():
        pointers, directions = _CJK_POINTERS.split(), _CJK_DIRECTIONS.split()
        points = any(word in text for word in pointers)
        directs = any(word in text for word in directions)
        for word in sorted(pointers + directions + _CJK_FILLERS.split(), key=len, reverse=True):
            text = text.replace(word, " ")
    words = [word for token in text.split() if (word := token.strip(".,!?;:…\"'()。，、！？~"))]
    points |= not set(words).isdisjoint(_POINTERS.split())
    directs |= not set(words).isdisjoint(_DIRECTIONS.split())
    empty = set(f"{_POINTERS} {_DIRECTIONS} {_FILLERS}".split())
    substance = sum(_weight(word) for word in words if word not in empty)
    if points:
        return substance >= (ENOUGH_WORDS - 1 if directs else ENOUGH_WORDS)
    return substance >= (1 if directs else 2)


def _weight(word: str) -> int:
    """Count words, which Japanese and Chinese do not separate."""
    unspaced = sum("\u3040" <= char <= "\u9fff" for char in word)
    return max(unspaced // CHARS_PER_CJK_WORD, any(char.isalpha() for char in word))

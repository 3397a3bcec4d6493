"""The hook's own triage: replies that are not worth starting a worker for."""

# fmt: off
_ASSENT = frozenset({
    "y", "yes", "yeah", "yep", "yup", "ok", "okay", "k", "sure", "fine", "good", "great", "nice",
    "perfect", "thanks", "thank", "you", "thx", "ty", "lgtm", "go", "ahead", "on", "do", "it",
    "please", "pls", "continue", "proceed", "next", "done", "sounds", "looks", "exit", "quit", "hi",
    "응", "네", "좋아", "계속", "진행", "해줘", "고마워",
    "はい", "続けて", "ありがとう", "お願いします",
    "好", "好的", "是", "继续", "谢谢", "可以",
})
# fmt: on
_PUNCTUATION = ".,!?:;。、！？，"
_LONGEST_ASSENT = 60


def may_correct(words: str) -> bool:
    """`False` only for what can be neither a correction nor a rule: assent, or no words at all."""
    if len(words) > _LONGEST_ASSENT:
        return True
    tokens = (token.strip(_PUNCTUATION) for token in words.lower().split())
    return any(token not in _ASSENT and any(map(str.isalpha, token)) for token in tokens)

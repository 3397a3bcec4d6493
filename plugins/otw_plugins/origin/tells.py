"""What one line gives away: whether a program printed it, or a person typed it in a chat."""

OUTPUT_OPENINGS = (
    "--- FAIL", "--- PASS", "--- a/", "+++ b/", "=== RUN", "=====", "@@ -", "Caused by:",
    "Exception in thread", 'File "', "Traceback (most recent", "Uncaught ", "diff --git",
    "error TS", "error[E", "exit status ", "goroutine ", "level=", "make: ***", "npm ERR!",
    "npm WARN", "npm error", "npm warn", "thread '", "time=", '{"level":', '{"time',
    "##[", "\x1b[", "⏺", "⎿", "│", "├", "└", "┌", "╭", "╰",
)  # fmt: skip
LEVELS = frozenset({"DEBUG", "ERROR", "FAIL", "FAILED", "FATAL", "INFO", "TRACE", "WARN"})
LABELS = frozenset({"error:", "fatal:", "hint:", "panic:", "remote:", "warning:"})
SHELL_PROMPTS = ("❯ ", "$ ", "➜ ", "% ", "PS C:\\", ">>> ")

CHAT_OPENINGS = frozenset({
    "^", "^^", "actually", "again", "also", "and", "anyway", "btw", "but", "can", "could", "don't",
    "dont", "fix", "hmm", "instead", "just", "let's", "lets", "no", "nope", "oh", "ok", "okay",
    "please", "pls", "ps", "so", "still", "stop", "thanks", "why", "yeah", "yes",
})  # fmt: skip
CHAT_PHRASES = (
    " i ", " i'm ", " i've ", " i'd ", " me ", " you keep ", " you did", " you just ",
    " you broke ", " from now on ", " going forward ", " next time ", " we use ", " here not ",
)  # fmt: skip
CHAT_ENDINGS = (
    "?",
    "？",
    "줘",
    "줘.",
    "마",
    "마.",
    "라고",
    "して",
    "して。",
    "ないで",
    "ないで。",
    "吧",
)
CHAT_MARKS = ("不要", "别再", "请你", "以后", "另外", "하지 마", "앞으로", "그리고", "今後", " <- ")

PROSE_WORDS = 4
PROSE_SHARE = 0.7
HEAD_CHARS = 300
DIGITS_TO_ZERO = str.maketrans("123456789/", "000000000-")
TO_SPACES = str.maketrans(dict.fromkeys(',.:;!?"()*`[]', " ") | {"’": "'"})
COMMANDS = frozenset({"cargo", "docker", "gh", "git", "go", "npm", "pip", "pnpm", "uv", "yarn"})


def words_of(line: str) -> list[str]:
    return line[:HEAD_CHARS].lower().translate(TO_SPACES).split()


def is_shell_prompt(line: str) -> bool:
    first, _, rest = line[:HEAD_CHARS].partition(" ")
    return line.startswith(SHELL_PROMPTS) or ("@" in first and first[-1] in "$#" and rest != "")


def is_output(line: str) -> bool:
    """Say whether a line is shaped like a log entry, a stack frame or a compiler's message."""
    text = line[:HEAD_CHARS].lstrip()
    first = text.partition(" ")[0]
    shape = text.translate(DIGITS_TO_ZERO)
    return (
        text.startswith(OUTPUT_OPENINGS)
        or first.strip("[]:") in LEVELS
        or first in LABELS
        or first.endswith(("Error:", "Exception:"))
        or shape.lstrip("[").startswith(("0000-00-00T00:", "0000-00-00 00:", "00:00:00"))
        or (first == "at" and line[0].isspace() and not is_prose(text))
        or (first == "at" and shape.endswith(("0)", ":0", ":00")) and "." in text)
        or _is_compiler_message(shape)
    )


def _is_compiler_message(shape: str) -> bool:
    # A person writes "cart.py:12: rename this" too, but gives no column.
    path, *numbers = shape.partition(" ")[0].split(":")
    return "." in path and len(numbers) == 3 and all(map(str.isdigit, numbers[:2]))


def is_prose(line: str) -> bool:
    """Say whether a line reads as a sentence, and not as code or a command."""
    tokens = line[:HEAD_CHARS].split()
    words = sum(token.strip(",.:!?`'\"").replace("'", "").isalpha() for token in tokens)
    if not line.isascii() and words == len(tokens):
        return bool(words)  # Chinese and Japanese put no spaces between words.
    return (
        len(tokens) >= PROSE_WORDS
        and words >= PROSE_SHARE * len(tokens)
        and tokens[0] not in COMMANDS
    )


def sounds_typed(line: str) -> bool:
    """Say whether a line addresses the agent, as documents and logs do not."""
    words = words_of(line)
    spaced = f" {' '.join(words)} "
    return (
        not CHAT_OPENINGS.isdisjoint(words[:1])
        or line.endswith(CHAT_ENDINGS)
        or any(phrase in spaced for phrase in CHAT_PHRASES)
        or any(mark in line for mark in CHAT_MARKS)
    )

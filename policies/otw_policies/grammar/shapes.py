"""Tells a command, an option, a path and code apart by how each is written."""

import re
from collections.abc import Sequence

import attrs

from otw_policies.grammar.notions import (
    BRANCHES,
    COMMONPLACE,
    EXTENSIONS,
    FOLDERS,
    KEYWORDS,
    NOT_FILES,
    NOTHING,
    NOTIONS,
    PROGRAMS,
    WORDY_PROGRAMS,
    Sense,
    is_ordinary,
    key,
)

_OPTION = re.compile(r"--?[a-zA-Z][\w.-]*(?:[= ]\S+)?|-\d")
_ASSIGNMENT = re.compile(r"[A-Z][A-Z0-9_]+=\S*")
_SCRIPT = re.compile(
    r"\./[\w./-]*\w|(?:[\w.-]+/)*(?:[\w-]+\.(?:sh|ps1|bat)|manage\.py|bin/[\w.-]+)"
)
_NAME = re.compile(r"[a-z][a-z0-9]*(?:-[a-z0-9]+)*")
_HOST = re.compile(r"(?:[a-z][a-z\d-]*\.)+(?:com|dev|internal|io|net|org)")
_TASK = re.compile(r"[a-z]\w+(?:\.[a-z]\w+)?")
_ARGUMENT = re.compile(r"[.~/]|--|\d{3,4}|\./\S*|[a-z]+(?::[a-z-]+)+|[\w./-]+\.(?:py|sh|js|ts|rb)")
_PATH = re.compile(r"[\w@~.*/\\{},\[\]()+-]+", re.ASCII)
_FILE_NAME = re.compile(
    r"[A-Z]\w+file(?:s|\.[\w*]+)?|[dm](?:ocker|ake)file|LICENSE|CODEOWNERS|PKGBUILD|VERSION|NOTICE"
    r"|\.[a-zA-Z][\w.*-]*"
)
_NAME_ENDING = re.compile(r"_(?:test|spec|pb2|gen|generated)\.\w+")
_DOTFILE = re.compile(r"/|\.env|rc\.|\w\.(?:json|toml|ya?ml|lock|local|ini|cfg)$")
_CODE = re.compile(
    r"[\w.:$]+!?\(.*\)|[a-z]+[A-Z]\w*|[a-zA-Z]\w+(?:(?:\.|::)[a-zA-Z_]\w+)+"
    r"|[@!#][a-zA-Z][\w.-]+|\w*[a-zA-Z]_\w+|<\w+ ?/?>|[a-z_]+=(?:True|False|None)"
    r"|[#\w ]+: (?:true|false|ignore)|[a-z]+!|\d+(?:\.\d+){3}(?:/\d+)?|https?://",
    re.ASCII,
)
_SQL = re.compile(
    r"(?i)(?:drop|truncate|delete|alter|flushall|flushdb)"
    r"(?: (?:table|database|from|schema|column))?"
)
_PLACEHOLDER = re.compile(r" (?:<|\[|\.\.\.|…|\$|#).*")
_ILLUSTRATION = re.compile(r"(?i)\b(?:foo|baz)\b|\w \+ \w+\(")
_ELISION = re.compile(r"\(\)$|\(?(?:\.\.\.|…).*")


def is_option(text: str) -> bool:
    return _OPTION.fullmatch(text) is not None


def is_assignment(text: str) -> bool:
    return _ASSIGNMENT.fullmatch(text) is not None


def is_script(text: str) -> bool:
    is_data = "." in text[2:] and text.rpartition(".")[2] in ("json", "md", "toml", "yaml", "yml")
    return _SCRIPT.fullmatch(text) is not None and not is_data


def is_sql(text: str) -> bool:
    return text.isupper() and _SQL.fullmatch(text) is not None


def is_host(text: str) -> bool:
    return _HOST.fullmatch(text) is not None


def is_task(text: str) -> bool:
    """As `db:drop` is."""
    return ":" in text and _ARGUMENT.fullmatch(text) is not None


def is_name(word: str) -> bool:
    """It could be a tool's name, being no everyday word."""
    return len(word) > 1 and _NAME.fullmatch(word) is not None and not is_ordinary(word)


def is_argument(text: str) -> bool:
    return is_option(text) or _ARGUMENT.fullmatch(text) is not None


def of_command(words: Sequence[str]) -> Sense:
    phrase = (" ".join(words),)
    if len(words) > 1:
        return Sense("command", commands=phrase, steps=phrase)
    paths = (_pattern(words[0]),) if is_script(words[0]) else ()
    return Sense("command" if paths else "program", commands=phrase, steps=phrase, paths=paths)


def of_word(text: str) -> Sense:
    """The sense of a word that no list holds, or `NOTHING`."""
    word = text.lower()
    if is_option(text) or is_assignment(text):
        return Sense("option", options=(text,))
    if word.removeprefix("origin/") in BRANCHES:
        return Sense("branch", branches=(word.removeprefix("origin/"),))
    if word.startswith("mcp__"):
        return Sense("tool")
    if _is_path(text):
        method = (text,) if text[0] == "." and is_ordinary(text[1:]) and text != ".env" else ()
        return Sense("path", paths=(_pattern(text),), branches=(text,), code=method)
    if word in FOLDERS and (word == "vendor" or not is_ordinary(word)):
        return Sense("folder", paths=(f"{word}/",))
    if is_task(text):
        return Sense("code")
    if word in NOT_FILES:
        return NOTHING
    if _CODE.fullmatch(text) or is_sql(text):
        return _of_code(text)
    return Sense("name", steps=(text,)) if is_name(word) and text[1:] == word[1:] else NOTHING


def of_span(text: str, *, is_quoted: bool = False) -> Sense:
    """The sense of what stood in backticks or quotation marks."""
    said = (text.rstrip(".…!?,") or text,)
    sense = _of_span(text)
    is_sure = sense.shape in ("option", "path", "branch", "program") or (
        sense.shape == "command" and text.split()[0] in PROGRAMS | WORDY_PROGRAMS
    )
    if is_quoted and not is_sure:
        return Sense("quote", says=said, code=said)
    return attrs.evolve(sense, says=sense.says or said)


def _of_span(text: str) -> Sense:
    words = _PLACEHOLDER.sub("", text.removeprefix("$ ")).split()
    if not words:
        return NOTHING
    keys = [
        key(each) for each in ("any type" if text == "any" else text).removesuffix("()").split()
    ]
    length, _, notion = (
        NOTIONS.longest([each.lower() for each in keys], 0) if keys else (0, "", NOTHING)
    )
    if length == len(keys) and notion.shape in ("code", "library", "trailer"):
        return notion
    if words[0] in PROGRAMS and is_sql(statement := " ".join(words[1:])):
        return attrs.evolve(_of_code(statement), commands=(words[0],))
    if "|" in text and words[0] in PROGRAMS:
        return Sense(
            "trailer", commands=(words[0],), code=(f"| {text.rpartition('|')[2].strip()}",)
        )
    if words[0].startswith("-") and is_option(words[0]):
        return Sense("option", options=(" ".join(words),))
    if _is_command(words):
        return of_command(words)
    sense = of_word(text) if len(text.split()) == 1 else NOTHING
    if sense.shape in ("option", "branch", "tool", "path", "folder"):
        return sense
    if _NAME.fullmatch(text):
        code = (text,) if is_name(text) and text not in COMMONPLACE else ()
        paths = (text,) if code or text in FOLDERS else ()
        return Sense("name", steps=(text,), paths=paths, code=code, branches=(text,))
    return _of_code(text)


def _is_command(words: Sequence[str]) -> bool:
    first, *rest = words
    if first in PROGRAMS or first in WORDY_PROGRAMS - KEYWORDS or is_script(first):
        return "=" not in rest
    if is_assignment(first):
        return bool(rest) and _is_command(rest)
    plain = all(
        _NAME.fullmatch(each) or is_argument(each) or _TASK.fullmatch(each) for each in rest
    )
    return bool(rest) and plain and first not in KEYWORDS and _NAME.fullmatch(first) is not None


def _of_code(text: str) -> Sense:
    code = _ELISION.sub(lambda found: "(" * found[0].startswith("("), text).strip()
    if code.startswith("<"):
        code = code.rstrip("/> ")
    is_common = code.lower() in COMMONPLACE or _ILLUSTRATION.search(code)
    is_telling = sum(map(str.isalnum, code)) > 1 and not is_common
    if _SQL.fullmatch(text):
        return Sense("sql", code=(code, code.lower()) if code.startswith("FLUSH") else (code,))
    return Sense("code", code=(code,) if is_telling else ())


def _is_path(text: str) -> bool:
    if not _PATH.fullmatch(text) or text.lower() in NOT_FILES or text.endswith(")"):
        return False
    if "/" in text or "\\" in text:
        return any(map(str.isalpha, text)) and not text.startswith("@")
    stem, dot, extension = text.rpartition(".")
    if dot and (extension in EXTENSIONS or "*" in text) and stem not in ("process", "console"):
        return True
    return _FILE_NAME.fullmatch(text) is not None or text == "__pycache__"


def _pattern(path: str) -> str:
    """People name a path from wherever they stand, which is not always the root."""
    path = path.replace("\\", "/")
    if path[0] == "." and path[1:] != "env" and path.rpartition(".")[2] in EXTENSIONS:
        path = path if _DOTFILE.search(path) else f"*{path}"
    elif _NAME_ENDING.fullmatch(path):
        path = f"*{path}"
    elif path.istitle() and path.endswith("files"):
        path = f"{path[:-1]}*"
    placed = "/" not in path.rstrip("/") or path.startswith(("/", "~", "./", "**"))
    return path if placed else f"**/{path}"

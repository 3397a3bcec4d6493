"""Reads a command line's punctuation: quotes, lists, substitutions, redirections and heredocs.

The grammar is the POSIX shell's, bent where PowerShell's differs without conflict. A malformed
line is read as far as it makes sense, and is never an error.
"""

from __future__ import annotations

import re

from otw_policies.shell.programs import MOVERS

MAX_NESTING = 16
MAX_DIRECTORY_CHARS = 1000

_PLAIN = re.compile(r"""[^ \t\n'"\\`$;&|<>()]+""")
_QUOTED = re.compile(r'[^"\\`$]+')
_WORD_ENDS = " \t\n;&|<>()"
_KEYWORDS = frozenset({"!", "do", "done", "elif", "else", "fi", "if", "then", "until", "while"})
_REDIRECTIONS = ("<<<", "<<-", "&>>", "<<", ">>", "&>", ">&", "<&", ">|", "<>", ">", "<")


class Statement:
    """One simple command as it is written, with the quotes taken off its words."""

    __slots__ = ("directory", "outputs", "piped_from", "piped_to", "source", "stdin", "words")

    def __init__(self, piped_from: Statement | None = None) -> None:
        self.words: list[str] = []
        self.outputs: list[str] = []
        self.source = ""
        self.stdin = ""
        self.directory = ""
        self.piped_from = piped_from
        self.piped_to: Statement | None = None
        if piped_from:
            piped_from.piped_to = self


def read_statements(line: str, directory: str = "") -> list[Statement]:
    """List a line's simple commands in running order, each with the place that `cd` led to."""
    reader = _Reader(line.replace("\r\n", "\n"), directory)
    reader.read_list("", 0)
    return reader.statements


def join_path(directory: str, path: str) -> str:
    """Place a path in a directory, unless it is absolute or begins with a variable."""
    if not path:
        return directory
    if not directory or path.startswith(("/", "\\", "~", "$")) or path[1:2] == ":":
        return path
    return f"{directory}/{path}"


class _Reader:
    def __init__(self, line: str, directory: str) -> None:
        self.line = line
        self.at = 0
        self.directory = self.left = directory
        self.statements: list[Statement] = []
        self.heredocs: list[tuple[Statement, str]] = []
        self.open_cases = 0

    def read_list(self, closer: str, depth: int) -> None:
        """Read commands up to and including `closer`. A `cd` among them ends with the list."""
        line, outer_directory = self.line, self.directory
        current = Statement()
        start = self.at
        while self.at < len(line):
            char, end = line[self.at], self.at
            if char in " \t" or line.startswith(("\\\n", "`\n"), end):
                self.at += 1 if char in " \t" else 2
            elif char == ")" and self.open_cases:
                self.at += 1
                current, start = Statement(), self.at
            elif char == closer:
                break
            elif char in "<>" or line.startswith("&>", end):
                self.read_redirection(current, closer, depth)
            elif char in "\n;&|()#" or self.at_brace():
                if not line.startswith("()", end):
                    self.finish(current, line[start:end])
                piped = self.read_separator(depth)
                current, start = Statement(current if piped else None), self.at
            else:
                self.read_argument(current, closer, depth)
        self.finish(current, line[start : self.at])
        self.at += 1
        self.directory = outer_directory

    def at_brace(self) -> bool:
        return self.line[self.at] in "{}" and self.line[self.at + 1 : self.at + 2] in _WORD_ENDS

    def finish(self, statement: Statement, source: str) -> None:
        words = statement.words
        if not words and not statement.outputs:
            return
        statement.source, statement.directory = source.strip(), self.directory
        self.statements.append(statement)
        if words and words[0].lower() in MOVERS:
            target = words[-1] if len(words) > 1 else "~"
            moved = join_path(self.directory, target)[:MAX_DIRECTORY_CHARS]
            self.left, self.directory = self.directory, self.left if target == "-" else moved
        elif words == ["popd"]:
            self.directory = self.left

    def read_separator(self, depth: int) -> bool:
        """Step over what ends a command, and say whether it is a pipe."""
        line, start = self.line, self.at
        self.at += 2 if line.startswith(("||", "|&"), start) else 1
        if line[start] == "#":
            self.at = self.find("\n")
        elif line[start] == "\n":
            self.read_heredocs()
        elif line.startswith("((", start) and line[start + 2 : start + 3] != "(":
            self.at = self.find(")")
            self.at += 2 if line.startswith("))", self.at) else 0
        elif line[start] == "(" and depth < MAX_NESTING:
            self.read_list(")", depth + 1)
        return line[start] == "|" and not line.startswith("||", start)

    def read_argument(self, statement: Statement, closer: str, depth: int) -> None:
        word = self.read_word(closer, depth)
        following = self.line[self.at : self.at + 1]
        if following == "(" and word.endswith("="):
            self.skip_past(")")
        elif following in ("<", ">") and word.isdigit():
            return
        elif statement.words:
            statement.words.append(word)
        elif word == "esac":
            self.open_cases = max(0, self.open_cases - 1)
        elif word not in _KEYWORDS:
            self.open_cases += word == "case"
            statement.words.append(word)

    def read_redirection(self, statement: Statement, closer: str, depth: int) -> None:
        line = self.line
        if line.startswith("(", self.at + 1) and depth < MAX_NESTING:
            self.at += 2
            self.read_list(")", depth + 1)
            return
        operator = next(each for each in _REDIRECTIONS if line.startswith(each, self.at))
        self.at += len(operator)
        while line.startswith((" ", "\t"), self.at):
            self.at += 1
        target = self.read_word(closer, depth)
        if operator == "<<<":
            statement.stdin = target
        elif operator.startswith("<<"):
            self.heredocs.append((statement, target.removeprefix("\\")))
        elif target and operator in (">", ">>", ">|", "&>", "&>>"):
            statement.outputs.append(target)

    def read_heredocs(self) -> None:
        for statement, delimiter in self.heredocs:
            start = end = self.at
            while self.at < len(self.line):
                row = self.skip_past("\n")
                if row.strip() == delimiter:
                    break
                end = self.at
            statement.stdin = self.line[start:end]
        self.heredocs.clear()

    def read_word(self, closer: str, depth: int) -> str:
        line = self.line
        if line.startswith(("@'\n", '@"\n'), self.at):
            self.at += 3
            return self.skip_past(f"\n{line[self.at - 2]}@")
        parts = []
        while self.at < len(line) and (char := line[self.at]) not in _WORD_ENDS and char != closer:
            if plain := _PLAIN.match(line, self.at):
                parts.append(plain[0])
                self.at = plain.end()
            elif char == "'":
                self.at += 1
                parts.append(self.skip_past("'"))
            elif char == '"':
                parts.append(self.read_quoted(depth))
            elif char == "\\":
                # Before a letter it is far more often a Windows path than a needless escape.
                parts.append(self.read_escape(_WORD_ENDS + "'\"\\`$#*?[]{}!"))
            elif line.startswith("$'", self.at):
                parts.append(self.read_c_string())
            else:
                parts.append(self.read_expansion(depth))
        return "".join(parts)

    def read_quoted(self, depth: int) -> str:
        line, parts = self.line, []
        self.at += 1
        while self.at < len(line) and line[self.at] != '"':
            if plain := _QUOTED.match(line, self.at):
                parts.append(plain[0])
                self.at = plain.end()
            elif line[self.at] == "\\":
                parts.append(self.read_escape('"\\`$\n'))
            else:
                parts.append(self.read_expansion(depth))
        self.at += 1
        return "".join(parts)

    def read_c_string(self) -> str:
        start = self.at = self.at + 2
        while self.at < len(self.line) and self.line[self.at] != "'":
            self.at += 2 if self.line[self.at] == "\\" else 1
        self.at += 1
        return self.line[start : self.at - 1].replace("\\n", "\n").replace("\\'", "'")

    def read_escape(self, escapable: str) -> str:
        char = self.line[self.at + 1 : self.at + 2]
        if char and char in escapable:
            self.at += 2
            return "" if char == "\n" else char
        self.at += 1
        return "\\"

    def read_expansion(self, depth: int) -> str:
        """Collect the commands in a `$...` or in backticks, and return its text as written."""
        line, start = self.line, self.at
        self.at += 1
        if line.startswith("$((", start):
            self.skip_past("))")
        elif line.startswith("${", start):
            self.skip_past("}")
        elif depth < MAX_NESTING and line.startswith("$(", start):
            self.at += 1
            cases, self.open_cases = self.open_cases, 0
            self.read_list(")", depth + 1)
            self.open_cases = cases
        elif depth < MAX_NESTING and line[start] == "`" and self.find("`") < len(line):
            self.read_list("`", depth + 1)
        return line[start : self.at]

    def find(self, text: str) -> int:
        found = self.line.find(text, self.at)
        return len(self.line) if found < 0 else found

    def skip_past(self, text: str) -> str:
        start, end = self.at, self.find(text)
        self.at = end + len(text)
        return self.line[start:end]

"""Whether the user's prompt asks for the very thing that a check would send back."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise

from otw_events.checks import Check
from otw_policies.grammar.clauses import BANS, PREPOSITIONS
from otw_policies.grammar.items import END, Item
from otw_policies.grammar.mentions import PLAIN, Mention, Text
from otw_policies.grammar.notions import RIVALS, SPOKEN_SUBCOMMANDS, VERBS, hints
from otw_policies.grammar.rules import facet
from otw_policies.shell import programs
from otw_policies.text.language import language
from otw_policies.text.lexicon import READABLE, listed, table
from otw_policies.text.negation import any_of
from otw_policies.text.scripts import CJK

# In a longer prompt, a name with no verb before it is more likely part of a pasted log.
MAX_TERSE_PROMPT_CHARS = 300
MIN_NAME_CHARS = 3
MAX_UNKNOWN_WORDS = 3

_FOREIGN_NEGATION = re.compile(
    any_of(each for words in table("others", "negation").values() for each in words)
)
_FOREIGN_LETTER = re.compile(rf"[^\W\d_a-zA-Z{CJK}]")
_UNDOING = listed("undoing", "en")
_CALLING_OFF = re.compile(any_of(listed("calling_off", "en")))
_STOPPING = listed("stopping", "en")
_BESIDE_STOPPING = _STOPPING | listed("beside_stopping", "en")
_RUNNER = re.compile(r"^(?:python3? |npx |bundle exec |uv run |bin/|\./)")
_IMPORT = re.compile(r"^(?:import|from|require\()\s*|\s+import$")
_WRITING = frozenset({"edit", "add", "create", "delete"})


def waives(check: Check, prompt: str) -> bool:
    return Prompt(prompt).waives(check)


def withdraws(check: Check, prompt: str) -> bool:
    return Prompt(prompt).withdraws(check)


class Prompt:
    """The user's words, read once for any number of checks."""

    def __init__(self, words: str) -> None:
        self._text = Text(words.replace(" non-", " without "))
        self._is_terse = len(words) <= MAX_TERSE_PROMPT_CHARS

    def waives(self, check: Check) -> bool:
        """It asks for the command, text or file, or says to skip the step that is required.

        Negations, complaints, questions and words that otw cannot read waive nothing.
        """
        return self._asks(check) and self._is_readable

    def withdraws(self, check: Check) -> bool:
        """It ends an earlier waiver: it names the thing and doesn't want it, or says "stop"."""
        if self.waives(check):
            return False
        words = set(re.findall(r"[\w']+", self._text.folded))
        if (words & _STOPPING and words <= _BESIDE_STOPPING) or _CALLING_OFF.search(
            self._text.folded
        ):
            return True
        parts = [word for phrase in check.starts for word in phrase.split()]
        named = self._steps(check) if _awaited(check) else self._banned(check)
        return bool(named) or any(each.refused for each in self._text.mentions(parts))

    @cached_property
    def _is_readable(self) -> bool:
        text = self._text.folded
        return language(text) in ("", *READABLE) and not _FOREIGN_NEGATION.search(text)

    def _asks(self, check: Check) -> bool:
        if _awaited(check) and any(map(_is_skipped, self._steps(check))):
            return True
        if check.on == "finish" or check.first or check.also or _requires_an_option(check):
            return False
        if check.on == "command" and self._text.mentions(
            each for each in check.unless if each[0] != "-"
        ):
            return False  # It asks for a form that passes anyway.
        return any(self._wants(each, check) for each in self._banned(check) if _is_understood(each))

    def _wants(self, mention: Mention, check: Check) -> bool:
        if mention.allowed:
            return _names_the_branch(mention, check)
        is_means = mention.previous.role in ("with", "use")
        is_undone = any(each.text in _UNDOING for each in mention.order[:1]) and not is_means
        if not mention.is_open or is_undone:
            return False
        if check.on == "file" and not check.contains:
            is_new = mention.previous.role in ("add", "create")
            return _is_edited(mention) and not (check.existing and is_new)
        if check.on == "answer":
            return mention.is_ordered and any(
                each.role in ("use", "add", "say") for each in mention.before
            )
        is_command = check.on == "tool" or (check.on == "command" and not self._is_by_option(check))
        return _names_the_branch(mention, check) and self._is_requested(
            mention, is_command=is_command
        )

    def _is_by_option(self, check: Check) -> bool:
        return any(each in self._text.folded for each in _options(check))

    def _is_requested(self, mention: Mention, *, is_command: bool) -> bool:
        """As in "X", "please run X" and "fix it with X". Any verb may order code or an option."""
        order = [each for each in mention.order if each.role != "filler"]
        previous = mention.previous
        if not order:
            return self._is_terse or "want" in {each.role for each in mention.before}
        if previous.role == "with" or previous.text == "using":
            return mention.is_ordered
        if previous.text in ("needs", "need"):
            return True
        if previous.role in ("run", "use") and not previous.text.endswith("s"):
            lead = order[:-1]
            is_aside = (
                bool(lead)
                and lead[-1].role != "to"
                and (
                    mention.before[0].role in PREPOSITIONS
                    or any(each.role == "be" for each in lead)
                )
            )
            return is_aside or all(each.role in ("run", "use") for each in lead)
        if is_command:
            return previous.role == "joint" and len(order) == len(("thing", "joint"))
        is_described = order[0].role in _WRITING and previous.text in ("uses", "calls")
        return mention.is_ordered and (is_described or previous.role not in ("for", "to", "report"))

    def _banned(self, check: Check) -> list[Mention]:
        """Where the prompt names what the check forbids."""
        commands = set(_forbidden_commands(check))
        texts = set(check.contains) if check.on != "command" else set()
        paths = set(check.paths) if check.on == "file" and not texts else set()

        # "Run the tests" asks for no runner that may have been banned in favour of its rival.
        steps = set() if any(map(commands.intersection, RIVALS)) else commands

        def is_it(thing: Item) -> bool:
            sense = thing.sense
            if sense.shape in ("message", "naming", "path", "folder"):
                return False
            spoken = {each.lstrip("^") for each in texts}.intersection(sense.code + sense.says)
            return bool(
                spoken
                or commands.intersection(sense.commands)
                or steps.intersection(sense.steps)
                or paths.intersection(sense.paths)
            )

        found = self._text.mentions(_names(check), hints(commands | texts | paths), is_it)
        return [each for each in found if not _is_a_modifier(each)]

    def _steps(self, check: Check) -> list[Mention]:
        """Where it names what the check waits for."""
        steps = {part.strip() for each in _awaited(check) for part in each.split("&&")}
        lasts = {each.split()[-1].strip("-*/.:") for each in steps}
        names = {
            *steps,
            *(each for each in lasts if len(each) >= MIN_NAME_CHARS and each != "test"),
        }
        names.update(
            each.rpartition("/")[2].partition(".")[0] for each in check.also if each.endswith(".md")
        )
        jobs = {job for job in programs.JOBS if any(job in each for each in steps)}
        entries = steps.union(*map(programs.usual, jobs))

        def is_it(thing: Item) -> bool:
            return thing.sense.shape != "command" and not entries.isdisjoint(
                thing.sense.steps + thing.sense.options + thing.sense.paths
            )

        return self._text.mentions(names, hints(entries), is_it)


def _awaited(check: Check) -> tuple[str, ...]:
    return check.first + check.also + tuple(each for each in check.unless if each.strip("*"))


def _requires_an_option(check: Check) -> bool:
    """An option in `unless` is required, unless it is a harmless form of a banned one."""
    return (
        check.on == "command"
        and not (_options(check) or any(each.endswith("*") for each in check.starts))
        and any(each[0] == "-" or each.isupper() for each in check.unless)
    )


def _options(check: Check) -> list[str]:
    words = (word for each in check.starts + check.contains for word in each.split())
    return [each for each in words if each.startswith("--")]


def _branches(check: Check) -> tuple[str, ...]:
    """Older checks name a branch in `contains`."""
    named = (each.strip(" :") for each in check.contains if check.starts[:1] == ("git push",))
    return check.branches + tuple(each for each in named if each.isalpha())


def _forbidden_commands(check: Check) -> Iterator[str]:
    if check.on == "command":
        parts = () if _branches(check) else check.contains
        yield from (f"{start} {part}".strip() for start in check.starts for part in parts or [""])


def _names(check: Check) -> Iterator[str]:
    """The ways in which a prompt may spell what a check forbids."""
    for command in (each.removesuffix(" *") for each in _forbidden_commands(check)):
        program, _, rest = command.partition(" ")
        yield from (command, _RUNNER.sub("", command))
        yield rest if " " in rest or ":" in rest or rest in SPOKEN_SUBCOMMANDS else ""
        yield program if rest in ("install", "add") and program != "git" else ""
    if check.on == "command":
        yield from _options(check)
        yield from (
            each.strip() for each in check.contains if not (each[0] == "-" or _branches(check))
        )
    elif check.contains:
        yield from (name for each in check.contains for name in _spoken_as(each))
    elif check.on == "file":
        yield from (name for each in check.paths for name in _path_names(each))
    for name in check.names:
        short = name.rpartition("__")[2]
        verb, _, thing = short.replace("_", " ").partition(" ")
        things = {thing, "pr"} if thing == "pull request" else {thing}
        yield from (
            name,
            short,
            *(f"{verb} {the}{each}" for each in things for the in ("", "the ", "a ")),
        )


def _spoken_as(code: str) -> Iterator[str]:
    code = code.strip().lstrip("^")
    name = _IMPORT.sub("", code).strip("(<@.)#/!:;'\" ")
    yield from (code, f"{code})")
    if len(name) >= MIN_NAME_CHARS:
        yield from (name, f"{name}s", f"{name}()")


def _path_names(pattern: str) -> Iterator[str]:
    if pattern.startswith("!"):
        return
    literal = [each for each in pattern.split("/") if each and "*" not in each]
    name = literal[-1] if literal else pattern.rpartition("*")[2]
    yield "/".join(literal) if len(literal) > 1 else ""
    if name.isalpha() and not name.endswith("file"):
        # Alone, a directory's name is an ordinary word: "add a vendor dropdown".
        yield from (f"{name}/", f"{name} folder", f"{name} directory", f"{name} file")
    else:
        yield from (name, f"the {name.partition('.')[0]}" if name.endswith(".md") else "")


def _is_a_modifier(mention: Mention) -> bool:
    """A plain word before a noun, as in "push notifications", or one that is a verb of its own."""
    if mention.item.sense.shape in ("command", "option", "path"):
        return False
    is_plain = mention.item.sense.shape != "sought" or PLAIN in mention.item.text
    if not is_plain:
        return False
    following = mention.next
    has_noun = following.role == "loose" or following.sense.shape in ("name", "folder")
    is_act = mention.item.sense.shape == "act"
    has_object = following.text in ("the", "a", "an") and not mention.order and not is_act
    has_adjective = mention.previous.role == "loose" and mention.previous is mention.before[-1]
    return (has_noun and following.text != "last") or has_object or has_adjective


def _names_the_branch(mention: Mention, check: Check) -> bool:
    wanted = _branches(check)
    after = [*mention.after, END]
    return not wanted or any(
        set(wanted).intersection(each.sense.branches) and following.role != "loose"
        for each, following in pairwise(after)
    )


def _is_understood(mention: Mention) -> bool:
    """No words beside it could be a refusal that otw cannot read."""
    following = mention.sentence[mention.number + 1 : mention.number + 2]
    is_cut = any(
        not each.lead.text and "ban" in each.main.roles and not facet(each.items, "commands")
        for each in following
    )
    unknown = sum(each.sense.shape == "name" for each in mention.clause.items)
    is_foreign = any(
        _FOREIGN_LETTER.search(each.text) for clause in mention.sentence for each in clause.items
    )
    return not (is_cut or is_foreign) and (
        unknown < MAX_UNKNOWN_WORDS or mention.previous.role in VERBS
    )


def _is_edited(mention: Mention) -> bool:
    roles = [each.role for each in mention.clause.items]
    previous = mention.previous
    if mention.next.role == "want" or (previous.role == "in" and not mention.order[1:]):
        later = (
            each.role for clause in mention.sentence[mention.number :] for each in clause.items
        )
        return not _WRITING.isdisjoint(later)
    if "read" in roles or "use" in roles or (previous.role == "add" and mention.next.text == "to"):
        return False
    is_its_place = previous.text in ("to", "in", "into", "inside", "under")
    has_verb = any(each.role in _WRITING for each in mention.before)
    if not has_verb and not mention.before:
        return (
            any(each.role in _WRITING for each in mention.after)
            and not mention.after[0].text.isascii()
        )
    return (
        has_verb and mention.is_ordered and (is_its_place or previous.role in _WRITING | {"joint"})
    )


def _is_skipped(mention: Mention) -> bool:
    """As in "skip X", "no X needed", "don't run X" and "without X", but not "don't break X"."""
    if mention.discussed and "skip" not in {each.role for each in mention.after}:
        return False
    frame = mention.frame
    ahead = [each for each in mention.before if any(each is i for i in frame.items)]
    is_direct = all(
        each.role
        in BANS
        | _WRITING - {"delete"}
        | {"filler", "once", "run", "use", "skip", "want", "allow", "joint", "thing"}
        for each in ahead
    )
    return mention.refused and is_direct and _is_understood(mention)

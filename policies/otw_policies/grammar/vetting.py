"""Decides whether a check that a model wrote deserves to be kept, or one outlives its words."""

import re
from collections.abc import Iterable, Sequence

import attrs

from otw_events.checks import Check
from otw_events.host import ToolRequested
from otw_policies.checks.language import JOB_ENTRIES, parse_check
from otw_policies.checks.playing import play
from otw_policies.checks.scene import Scene
from otw_policies.grammar.items import Item
from otw_policies.grammar.mentions import Text
from otw_policies.grammar.notions import RIVALS
from otw_policies.grammar.reading import read_rule
from otw_policies.grammar.rules import facet
from otw_policies.grammar.stance import stance
from otw_policies.grammar.subjects import titles_of
from otw_policies.grammar.waivers import waives
from otw_policies.text.words import terms

_REGEX_MARKS = ("\\s", "\\b", "\\w", "\\d", "\\(", "\\.", "(?")
_POINTING = re.compile(
    r"(?:never|don't|do not|stop) (?:ever )?(?:(?:run|do|use|touch|edit|call)\w* )?"
    r"(?:that|this|it|those|again)\b"
)
_TOO_COMMON = frozenset(terms("app exec git import mcp npx run src"))
_EVERYDAY_PROGRAMS = ("git", "gh", "cd", "ls")


def vet_check(
    check: Check,
    quote: str,
    calls: Sequence[ToolRequested],
    *,
    root: str,
    then: Sequence[ToolRequested] = (),
) -> Check | None:
    """Return the check, less any entries that go beyond the quote, or None if it is unsound.

    `calls` are those of the turn that the user objected to, and `then` what the agent did next.
    """
    try:
        check = parse_check(attrs.asdict(check))
    except ValueError:
        return None
    if any(mark in entry for entry in check.starts + check.contains for mark in _REGEX_MARKS):
        return None
    own = read_rule(quote, None, calls).check
    if check == own:
        return check
    text, scene = Text(quote), Scene(root)
    narrowed = _narrowed(check, text)
    if narrowed is None:
        return None
    if _waits(narrowed):
        is_grounded = _is_echoed(_awaited(narrowed) or narrowed.paths, text)
        return (
            narrowed
            if is_grounded or _is_met(narrowed, [*calls, *then] if narrowed.also else then, scene)
            else None
        )
    narrowed = _with_forms_of(own, narrowed)
    caught = bool(play(narrowed, calls, scene=scene))
    if not caught and _is_offended(own, text, calls, scene):
        return None
    # "Don't run that" names nothing, so there the call alone says what was meant.
    points_at_call = caught and _POINTING.search(text.folded) is not None
    return narrowed if points_at_call or _follows(narrowed, own, text) else None


def outlives(check: Check, old: str, new: str) -> bool:
    """The check never came from the old words, or the new ones state the same rule."""
    derived = read_rule(new, None).check
    if check == read_rule(old, None).check:
        return check == derived
    if vet_check(check, old, (), root="") is None:
        return derived is None
    if vet_check(check, new, (), root="") is None or waives(check, new) > waives(check, old):
        return False
    before, after = stance(old), stance(new)
    flipped = any(before.terms.get(term, wanted) != wanted for term, wanted in after.terms.items())
    return not flipped and (derived is None or after.refused <= before.refused)


def _waits(check: Check) -> bool:
    return check.on == "finish" or bool(check.first or check.also)


def _awaited(check: Check) -> tuple[str, ...]:
    return check.first + check.also + (check.unless if check.on == "finish" else ())


def _is_met(check: Check, calls: Sequence[ToolRequested], scene: Scene) -> bool:
    """The agent took the step that the check waits for, which shows what the user meant."""
    steps = tuple(
        part.strip()
        for each in _awaited(check)
        if each not in check.also
        for part in each.split("&&")
    )
    usual = tuple(command for each in steps for command in JOB_ENTRIES.get(each, [each]))
    ran = Check(on="command", starts=usual, indirect=True)
    wrote = Check(on="file", paths=check.also)
    return any(play(each, calls, scene=scene) for each in (ran, wrote) if each.starts or each.paths)


def _narrowed(check: Check, text: Text) -> Check | None:
    """Drop the entries that forbid what the quote recommends, or much that it never meant."""
    if _waits(check) or (check.starts and check.unless and not check.contains):
        return check
    things = text.things
    if check.contains:
        telling = (each for each in check.contains if _is_telling(each, check))
        kept = tuple(each for each in telling if not _is_offered(each.strip("( "), text))
        check = attrs.evolve(check, contains=kept)
    elif check.on == "file":
        kept = tuple(each for each in check.paths if not _path_goes_too_far(each, things))
        check, kept = attrs.evolve(check, paths=kept), tuple(p for p in kept if p[0] != "!")
    elif check.on == "tool":
        kept = tuple(each for each in check.names if not _is_offered(each, text))
        check = attrs.evolve(check, names=kept)
    else:
        kept = tuple(each for each in check.starts if not _goes_too_far(each, text))
        check = attrs.evolve(check, starts=kept)
    return check if kept else None


def _is_telling(entry: str, check: Check) -> bool:
    return len(entry.strip()) > 1 or not entry.isascii() or check.on == "answer"


def _is_offered(name: str, text: Text) -> bool:
    mentions = text.mentions([name])
    return any(each.offered for each in mentions) and not any(each.refused for each in mentions)


def _goes_too_far(phrase: str, text: Text) -> bool:
    program, _, rest = phrase.partition(" ")
    named = facet(text.things, "commands")
    has_longer_form = any(each.startswith(f"{phrase} ") for each in named)
    if phrase in named or (text.mentions([phrase]) and not has_longer_form):
        return _is_offered(phrase, text) and not has_longer_form
    # "pnpm, not npm" is no ground for sending `pnpm install` back.
    if rest and program in named and _is_offered(program, text):
        return not any(each.refused for each in text.mentions([rest]))
    # The quote objects to `git push --force` or `git stash`, and the check to all of `git`.
    return has_longer_form or phrase in _EVERYDAY_PROGRAMS


def _path_goes_too_far(pattern: str, things: Sequence[Item]) -> bool:
    if not pattern.strip("*/.") or any(each.sense.shape == "code" for each in things):
        return True
    # The quote objects to `src/generated`, and the check to all of `src`.
    literal = "/".join(each for each in pattern.split("/") if each and "*" not in each)
    named = [each.text.rstrip("/*") for each in things if each.sense.shape == "path"]
    return literal not in named and any(each.startswith(f"{literal}/") for each in named)


def _with_forms_of(own: Check | None, check: Check) -> Check:
    """A ban also holds through runners, and lets the same forms pass, if the words say so."""
    if own is None or not own.on == check.on == "command" or _waits(own):
        return check
    if {*own.starts, *own.contains}.isdisjoint(check.starts + check.contains):
        return check
    unless = tuple(dict.fromkeys(check.unless + own.unless))
    return attrs.evolve(check, unless=unless, indirect=check.indirect or own.indirect)


def _is_offended(
    own: Check | None, text: Text, calls: Sequence[ToolRequested], scene: Scene
) -> bool:
    """A call does something that the quote turns down by name, so a check should catch it."""
    tools = (call.tool.rpartition("__")[2] for call in calls if call.action == "mcp")
    is_banned = own is not None and not _waits(own) and bool(play(own, calls, scene=scene))
    return is_banned or any(each.refused for each in text.mentions(tools))


def _follows(check: Check, own: Check | None, text: Text) -> bool:
    """The quote speaks of what the check forbids or demands."""
    if (
        check.on == "command"
        and own
        and own.starts
        and not (check.contains or check.unless or _waits(own))
    ):
        programs = {each.split()[0] for each in own.starts}
        programs.update(*(family for family in RIVALS if programs.intersection(family)))
        return any(each.split()[0] in programs or text.mentions([each]) for each in check.starts)
    if check.on == "command":
        return _is_echoed(check.contains or check.starts + check.unless + check.branches, text)
    return _is_echoed(check.contains + check.unless or check.names or check.paths, text)


def _is_echoed(entries: Iterable[str], text: Text) -> bool:
    """An entry is named, or shares a word, a notion or a topic with the text."""
    entries = list(entries)
    said = " ".join(entries)
    meant = (
        facet(text.things, name)
        for name in ("commands", "steps", "options", "paths", "code", "says")
    )
    return (
        any(entry.lower().strip("^") in text.folded for entry in entries if len(entry) > 2)
        or any(
            entry in each.split() or entry == each
            for known in meant
            for each in known
            for entry in entries
        )
        or not (set(terms(said)) - _TOO_COMMON).isdisjoint(terms(text.english))
        or not titles_of(said).isdisjoint(titles_of(text.english))
    )

"""Groups a text's items into clauses, and each clause into parts."""

import re
from collections.abc import Iterator, Sequence, Set

import attrs

from otw_policies.grammar import shapes
from otw_policies.grammar.items import END, Item, items
from otw_policies.grammar.notions import SUBCOMMANDS, VERBS
from otw_policies.text.gloss import glossed
from otw_policies.text.tokens import undressed

PREPOSITIONS = frozenset({"with", "in", "to", "for"})
CONJUNCTIONS = frozenset({"before", "after", "when", "unless", "without", "except"})
BANS = frozenset({"ban", "hands_off", "instead"})

_MOODS = BANS | {"want", "always", "only", "prefer", "ask"}
_PREDICATES = frozenset({"be", "banned", "frozen", "want", "allow", "together", "spurned"})
_SEPARATORS = frozenset({"comma", "and", "or"})
_LABELS = VERBS | {"ban", "banned", "hands_off", "filler", "want", "together"}
_VERB_LIST = VERBS | {"ban", "joint"}
SPELLED = ("command", "program", "option", "path", "code")
_WRAP = re.compile(r"(?<=.{50})(?<![.!?:;])\n *(?=[a-z`(])")
"""A full line that runs on in the next, as in a rules file, ends no sentence."""
LOOK_AHEAD = 40


@attrs.define
class Part:
    """The main part of a clause, or one that a conjunction or a preposition heads."""

    head: str = ""
    word: str = ""
    """The head as it was written."""
    items: list[Item] = attrs.Factory(list)
    phrases: list["Part"] = attrs.Factory(list)
    """Those that its prepositions head."""
    fronted: bool = False

    @property
    def things(self) -> list[Item]:
        return [each for each in self.items if each.role == "thing"]

    @property
    def loose(self) -> list[Item]:
        return [each for each in self.items if each.role in ("loose", "hedge", "existing")]

    @property
    def roles(self) -> set[str]:
        return {each.role for each in self.items}

    @property
    def is_empty(self) -> bool:
        """It says nothing, as "in this repo" does."""
        return self.roles <= {"filler", "we"} and all(p.is_empty for p in self.phrases)

    def shaped(self, *shapes: str) -> list[Item]:
        return [each for each in self.items if each.sense.shape in shapes]

    def having(self, *facets: str) -> list[Item]:
        return [each for each in self.things if any(getattr(each.sense, name) for name in facets)]

    def says(self, *words: str) -> bool:
        return any(each.text.lower() in words for each in self.items)

    def whole(self) -> "Part":
        """It and its phrases, as one."""
        inner = (item for phrase in self.phrases for item in phrase.items)
        return Part(self.head, self.word, [*self.items, *inner], [], self.fronted)


@attrs.define
class Clause:
    lead: Item
    """The mark or word that parts it from the clause before."""
    sentence: int
    main: Part = attrs.Factory(Part)
    subordinates: list[Part] = attrs.Factory(list)
    items: list[Item] = attrs.Factory(list)
    """All, in their order."""
    is_question: bool = False


def prepared(text: str) -> str:
    """A text as `clauses` takes it."""
    return glossed(undressed(_WRAP.sub(" ", text)))


def clauses(text: str, vouched: Set[str] = frozenset()) -> list[Clause]:
    row = list(_without_brackets(items(text, vouched)))
    builder = _Builder()
    for at, item in enumerate(row):
        builder.add(item, row[at + 1 : at + LOOK_AHEAD])
    return builder.finish()


def _without_brackets(row: Sequence[Item]) -> Iterator[Item]:
    """Things in brackets spell out the noun before. Other asides go to the sentence's end."""
    inside: list[Item] | None = None
    put_off: list[Item] = []
    for item in [*row, Item("", "close"), END]:
        if item.role == "open":
            yield from inside or ()
            inside = []
        elif inside is None:
            if item.role == "stop":
                yield from put_off
                put_off = []
            yield from () if item.role == "close" else (item,)
        elif item.role != "close":
            inside.append(item)
        else:
            named = [each for each in inside if each.role not in _SEPARATORS | {"filler", "for"}]
            if named and all(each.marked or each.sense.shape in SPELLED for each in named):
                yield Item("", "namely")
                yield from [each for thing in named for each in (Item("or", "or"), thing)][1:]
            else:
                put_off += [Item("(", "comma"), *inside]
            inside = None


def _command(words: Sequence[str]) -> Item:
    return Item(" ".join(words), "thing", shapes.of_command(words))


class _Builder:
    def __init__(self) -> None:
        self._done: list[Clause] = []
        self._clause = Clause(END, 0)
        self._owner = self._part = self._clause.main
        self._last_command = ""

    def add(self, item: Item, ahead: Sequence[Item]) -> None:
        item = self._with_its_program(item, ahead)
        role = item.role
        if role in _SEPARATORS:
            self._separate(item, ahead)
        elif role in ("stop", "but", "then", "because"):
            self._break(item)
        elif role in CONJUNCTIONS or (role in PREPOSITIONS and not self._is_particle(item, ahead)):
            self._open_part(item)
        else:
            self._place(item._replace(role="filler") if role in PREPOSITIONS else item)

    def finish(self) -> list[Clause]:
        self._break(END)
        return self._done

    def _with_its_program(self, item: Item, ahead: Sequence[Item]) -> Item:
        """In "git rebase, reset or stash", each word is a subcommand of the same program."""
        if item.sense.shape == "command" and " " in item.text:
            self._last_command = item.text
        elif self._varies(item):
            return _command([*self._last_command.split()[:-1], item.text])
        elif self._borrows(item, ahead):
            last = next((each for each in self._clause.items[::-1] if each.role != "filler"), None)
            is_allowed = last is None and "allow" in {each.role for each in ahead[:2]}
            is_banned = last is None and [each.role for each in ahead[:1]] == ["banned"]
            is_listed = last and last.role in ("joint", "before", "ban", "instead")
            if is_allowed or is_banned or is_listed:
                return _command(
                    [*self._last_command.split()[: None if is_allowed else 1], item.text]
                )
        return item

    def _varies(self, item: Item) -> bool:
        """As in "git commit --amend or --no-verify" and "rails db:reset or db:drop"."""
        *_, command, joint = END, END, *self._part.items
        last = command.text.rpartition(" ")[2] if command.sense.shape == "command" else ""
        is_alike = any(
            is_it(last) and is_it(item.text) for is_it in (shapes.is_option, shapes.is_task)
        )
        return is_alike and joint.role == "joint"

    def _borrows(self, item: Item, ahead: Sequence[Item]) -> bool:
        is_bare = (
            item.text in SUBCOMMANDS
            and item.role != "run"
            and not (item.role == "done" and self._part.says("you"))
            and not (ahead and ahead[0].role in ("loose", "thing", "subject", "filler"))
        )
        is_gits = any(each.startswith(("git ", "gh ")) for each in item.sense.commands)
        is_step = item.sense.shape == "step" and self._last_command.startswith("git ")
        # In "git mv, never mv", it is the program of that name.
        is_program = item.sense.shape == "program" and item.text in self._last_command.split()
        return bool(self._last_command) and is_bare and not (is_gits or is_step or is_program)

    def _separate(self, item: Item, ahead: Sequence[Item]) -> None:
        main = self._clause.main
        following = next((each for each in ahead if each.role != "filler"), END)
        is_verb_list = self._part is main and main.roles <= _VERB_LIST and main.roles & VERBS
        if self._continues_a_list(item, ahead) or (
            is_verb_list
            and (following.role in VERBS or following.role == "or")
            and item.text != ":"
        ):
            self._append(item._replace(role="joint"))
        elif item.role == "comma":
            if main.roles <= {"filler", "once", "always"} and self._clause.items:
                self._owner = self._part = main
            elif not self._awaits_its_object(item, ahead):
                self._break(item)
        elif (
            following.role in _MOODS | {"self"}
            or [each.text for each in ahead[:1]] == ["just"]
            or (
                self._has_its_object()
                and following.role not in CONJUNCTIONS | PREPOSITIONS | {"stop"}
            )
        ):
            ban = [each for each in main.items if each.role == "ban"][:1]
            self._break(item)
            if item.role == "or" and following.role in VERBS and ban:
                self._append(ban[0])
        else:
            self._append(item._replace(role="joint"))

    def _continues_a_list(self, separator: Item, ahead: Sequence[Item]) -> bool:
        things = self._part.things
        if not things or self._part.items[-1].role not in ("thing", "filler", "joint"):
            return False
        row = [each for each in ahead if each.role != "filler"]
        if separator.role != "comma":
            return bool(row) and (row[0].role == "thing" or self._borrows(row[0], row[1:]))
        count = 1 + sum(each.role == "joint" for each in self._part.items)
        for at, each in enumerate(row):
            is_thing = each.role == "thing" or self._borrows(each, row[at + 1 :])
            if separator.text != "," or not (is_thing or each.role in _SEPARATORS):
                # "No npm, pnpm" chooses, where "no rm -rf, git reset" lists.
                is_choice = things[-1].sense.shape == "program" or "instead" in self._part.roles
                # A list may trail off, as with "or anything that rewrites history".
                is_over = each.role == "stop" or (at > 0 and row[at - 1].role == "or")
                return is_over and count > 1 + is_choice and separator.text == ","
            if self._owner.fronted and is_thing and each.sense.shape != things[-1].sense.shape:
                return False
            if is_thing and at and row[at - 1].role in ("and", "or"):
                return True
            count += is_thing
        return False

    def _awaits_its_object(self, comma: Item, ahead: Sequence[Item]) -> bool:
        """As in "never use: X" and "never, ever use X"."""
        main = self._clause.main
        if comma.text == ":" and "wording" in main.roles and not main.things:
            return True
        if main.things or main.phrases or not (main.items and ahead):
            return False
        if comma.text == ":":
            return main.roles <= _LABELS
        is_aside = "filler" in (main.items[-1].role, ahead[0].role)
        return is_aside and main.roles <= {"ban", "filler"} and main.items[0].text.lower() != "no"

    def _has_its_object(self) -> bool:
        return any(each.role in ("thing", "loose") for each in self._clause.items)

    def _is_particle(self, item: Item, ahead: Sequence[Item]) -> bool:
        """The "to" of "want you to run" or of "write to X" heads no phrase."""
        last = next((each for each in self._part.items[::-1] if each.role != "filler"), END)
        if item.text.lower() == "from" and last.role == "import":
            return True
        if item.text == "to" and last.role == "banned":
            return bool(ahead) and ahead[0].role in VERBS
        if (
            item.text == "to"
            and last.role == "want"
            and ahead
            and ahead[0].sense.shape == "command"
        ):
            return True
        if item.text.lower() != "to" or self._part.things or self._part.loose:
            return False
        if not (ahead and self._part.items) or self._part.items[-1].text in ("it", "them"):
            return False
        return ahead[0].role in VERBS or ahead[0].sense.shape == "act" or "edit" in self._part.roles

    def _open_part(self, item: Item) -> None:
        main = self._clause.main
        part = Part(item.role, item.text.lower(), fronted=main.roles <= {"filler", "always"})
        if item.role in CONJUNCTIONS:
            self._clause.subordinates.append(part)
            self._owner = part
        else:
            self._owner.phrases.append(part)
        self._part = part
        self._clause.items.append(item)

    def _place(self, item: Item) -> None:
        main = self._clause.main
        if self._part.fronted and self._ends_the_front(item):
            self._owner = self._part = main
        elif self._opens_a_clause(item):
            self._break(Item("", "because" if item.role == "subject" else "comma"))
        elif item.role in _PREDICATES and (self._part.things or self._part.loose):
            self._owner = main if item.role in ("banned", "allow") else self._owner
            self._part = self._owner
        self._append(item)

    def _ends_the_front(self, item: Item) -> bool:
        """A comma is missing, as in "if you change X update Y" and "in X use Y"."""
        whole = (self._owner if self._owner.fronted else self._part).whole()
        if item.role == "run" and ("edit" in whole.roles or whole.word.startswith("at the end")):
            return True
        if not (whole.things or whole.loose or "done" in whole.roles):
            return (
                self._part.head in PREPOSITIONS
                and bool(self._part.items)
                and not (item.role == "edit" and self._part.says("every", "each", "any"))
                and item.role in VERBS | _MOODS
            )
        if item.role in _MOODS | {"allow"}:
            return item.role != "only" or whole.head not in ("unless", "except")
        if item.role == "loose":
            # In "the files in X come from elsewhere", the phrase belongs to the subject.
            return self._clause.main.says("files", "everything", "anything", "code")
        if (
            self._part.items[-1:]
            and self._part.items[-1].role == "done"
            and item.text.endswith("ing")
        ):
            return False
        is_whole = (
            whole.head != "when"
            or bool(whole.roles & VERBS)
            or not whole.things[-1:]
            or bool(whole.things[-1].sense.commands)
        )
        is_next = (
            item.role == "thing"
            and bool(whole.things)
            and self._part.items[-1:] != []
            and self._part.items[-1].role != "joint"
        )
        return is_whole and (item.role in VERBS - {"pass"} or is_next)

    def _opens_a_clause(self, item: Item) -> bool:
        """As "not" does in "pnpm not npm", and "it" in "never run X it breaks things"."""
        if not self._has_its_object():
            return False
        last = self._clause.items[-1]
        if (last.role, item.text) == ("report", "no"):  # "If there is no network."
            return False
        if item.role in ("subject", "we", "self"):
            return (
                bool(self._part.things) and last.role in ("thing", "filler") and self._is_banning()
            )
        return item.role == "instead" or (item.role == "ban" and bool(self._clause.main.things))

    def _is_banning(self) -> bool:
        return bool(self._clause.main.roles & BANS) and self._owner is self._clause.main

    def _append(self, item: Item) -> None:
        self._part.items.append(item)
        self._clause.items.append(item)

    def _break(self, item: Item) -> None:
        clause, done = self._clause, self._done
        clause.is_question = item.text == "?"
        is_front = clause.main.roles <= {"filler", "always"} and bool(
            clause.subordinates or clause.main.phrases
        )
        if is_front and item.role == "then":
            self._owner = self._part = clause.main
            return
        if (
            is_front
            and done
            and (
                done[-1].sentence == clause.sentence or clause.items[0].role in ("except", "unless")
            )
        ):
            for part in (*clause.subordinates, *clause.main.phrases):
                part.fronted = False
            done[-1].subordinates += clause.subordinates
            done[-1].main.phrases += clause.main.phrases
            done[-1].items += clause.items
        elif clause.items:
            done.append(clause)
        elif item.role != "stop" and clause.lead.role in ("because", "then"):
            item = clause.lead
        self._clause = Clause(item, clause.sentence + (item.role == "stop"))
        self._owner = self._part = self._clause.main

"""The contract of a retriever, together with its projection if it has one."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime

from otw.pipeline.recall import MAX_MATCHES, retrieve
from otw.plugin_host.registry import Plugins
from otw.store import indexes
from otw.store.log import Store
from otw.store.queries.eligible import Eligible
from otw.store.queries.live import reach_now
from otw.store.rows import Where, entry
from otw.testing.contract import AWKWARD_TEXTS, Contract
from otw_events.base import Event
from otw_events.habits import CorrectionRecorded, CorrectionWithdrawn, HabitEdited
from otw_events.values import Match

PROJECT = "shop"
SAID = datetime(2026, 1, 1, tzinfo=UTC)
HABITS = {
    "pnpm": ("install packages with pnpm, not npm", "install the zod package with npm"),
    "money": ("invoice totals are Decimal, never float", "round the invoice totals"),
    "commit": ("sign every git commit", "commit the changes to git"),
    "css": ("no inline styles in the header", "tidy the header styles"),
}
PROMPT = "round the invoice totals to Decimal"
"""It shares words with both the quote and the request of `money`."""
NONSENSE = "qzxj vvkq"


class RetrieverContract(Contract):
    """What otw relies on in a retriever. It is no measure of quality: `otw compare` is."""

    _stage = "retriever"
    _required = ("otw_retrieve",)

    def test_the_habit_that_shares_the_prompts_words_comes_first(self) -> None:
        with self._library() as library:
            self._expect_first(library.search(PROMPT), "money", PROMPT)

    def test_matches_come_best_first_and_once_each(self) -> None:
        with self._library() as library:
            matches = library.search(f"{PROMPT}, then commit the header styles")
        scores, ids = [m.score for m in matches], [m.habit for m in matches]
        self._expect(scores == sorted(scores, reverse=True), f"gave {scores}, not best first")
        self._expect(len(set(ids)) == len(ids), f"matched a habit twice: {ids}")

    def test_a_prompt_with_no_relation_to_any_habit_matches_none(self) -> None:
        with self._library() as library:
            matches = library.search(NONSENSE)
        self._expect(not matches, f"matched nonsense to {matches}. Leave out unrelated habits")

    def test_it_takes_any_prompt(self) -> None:
        for kind, text in AWKWARD_TEXTS.items():
            with self._library(f", given a prompt with {kind}") as library:
                library.search(text)

    def test_it_runs_before_its_projection_is_made(self) -> None:
        with self._library(", with no projection yet") as library:
            library.search(PROMPT, catch_up=False)

    def test_it_runs_while_its_projection_lags(self) -> None:
        with self._library(", with a projection that lags behind the log") as library:
            library.search(PROMPT)
            library.append(CorrectionWithdrawn(ids=("money",)))
            library.record("newer", "invoice totals need tests")
            library.search(PROMPT, catch_up=False)

    def test_other_projects_do_not_crowd_a_habit_out(self) -> None:
        with self._library() as library:
            with library.store.writing():
                for number in range(MAX_MATCHES + 1):
                    library.record(f"other{number}", PROMPT, PROMPT, project="elsewhere")
            found = [match.habit for match in library.search(PROMPT)]
        self._expect(
            "money" in found,
            f"filled the {MAX_MATCHES} places that otw reads with other projects' habits. "
            "Keep to `habits`, or to `query.projects`",
        )

    def test_a_reworded_habit_is_found_by_its_new_words(self) -> None:
        prompt = "write the database migrations"
        with self._library() as library:
            library.record("edited", "keep it short")
            library.search(prompt)
            quote = "database migrations must be reversible"
            library.append(HabitEdited(habit="edited", quote=quote, reworded=True))
            self._expect_first(library.search(prompt), "edited", f"{prompt}, after a HabitEdited")

    def test_the_words_of_a_withdrawn_repeat_no_longer_find_its_habit(self) -> None:
        with self._library() as library:
            library.record("mistaken", NONSENSE, habit="money")
            library.search(NONSENSE)
            library.append(CorrectionWithdrawn(ids=("mistaken",)))
            matches = library.search(NONSENSE)
        self._expect(not matches, f"gave {matches} by withdrawn words. Follow CorrectionWithdrawn")

    def test_a_rebuilt_projection_gives_the_same_matches(self) -> None:
        with self._library(", with a repeat and an erased record in the log") as library:
            library.search(PROMPT)
            library.record("again", "I said Decimal for invoice totals", habit="money")
            library.search(PROMPT)
            library.record("erased", "", habit="")
            live = [(match.habit, round(match.score, 6)) for match in library.search(PROMPT)]
            indexes.discard(library.store.home)
            rebuilt = [(match.habit, round(match.score, 6)) for match in library.search(PROMPT)]
        self._expect(live == rebuilt, f"gave {live}, but after a rebuild {rebuilt}")

    def test_it_keeps_no_words_where_erasure_cannot_reach(self) -> None:
        with self._library() as library:
            library.record("secret", "quokkapm for invoice totals", "quokkapm")
            library.search(f"quokkapm: {PROMPT}")
        files = (path for path in (self._folder / "home" / "cache").rglob("*") if path.is_file())
        leaks = [path.name for path in files if b"quokkapm" in path.read_bytes()]
        self._expect(not leaks, f"kept users' words in the cache, in {leaks}. Use a projection")

    def test_its_match_reaches_the_model_through_the_real_hook(self) -> None:
        quote = HABITS["money"][0]
        with self._sandbox() as sandbox:
            sandbox.configure(briefChars=0)
            sandbox.run("add", quote)
            sandbox.run("work")
            context = sandbox.prompt(PROMPT)
        self._expect(quote in context, f"did not bring {quote!r} to the prompt {PROMPT!r}")

    def _expect_first(self, matches: list[Match], habit: str, asked: str) -> None:
        found = [match.habit for match in matches]
        self._expect(found[:1] == [habit], f"ranked {found} for: {asked}. {habit!r} fits best")

    @contextmanager
    def _library(self, doing: str = "") -> Iterator["_Library"]:
        with self._plugins(doing) as plugins, Store.open(plugins.home, create=True) as store:
            library = _Library(store, plugins)
            for id_, (quote, request) in HABITS.items():
                library.record(id_, quote, request)
            yield library


class _Library:
    """A real store, searched as the hook does."""

    def __init__(self, store: Store, plugins: Plugins) -> None:
        self.store = store
        self._plugins = plugins

    def record(
        self,
        id_: str,
        quote: str,
        request: str = "",
        *,
        habit: str | None = None,
        project: str = PROJECT,
    ) -> None:
        habit = id_ if habit is None else habit
        event = CorrectionRecorded(id=id_, habit=habit, said=SAID, quote=quote, request=request)
        self.store.append(entry(event, Where(project=project), key=id_))

    def append(self, event: Event) -> None:
        self.store.append(entry(event, Where(project=PROJECT)))

    def search(self, prompt: str, *, catch_up: bool = True) -> list[Match]:
        if catch_up:
            indexes.catch_up(self.store, self._plugins)
        habits = Eligible(self.store.db, reach_now([PROJECT]))
        matches = retrieve(self._plugins, habits, prompt)
        for fault in self._plugins.faults:
            raise fault
        return matches

"""The contract of a scope resolver."""

from pathlib import Path

from otw.pipeline.scoping import usable
from otw.plugin_host.results import optional
from otw.testing.contract import Contract
from otw_events.places import Project


class ScopeContract(Contract):
    """What otw relies on in a scope resolver. Above all, unrelated work shares no habits."""

    _stage = "scope"
    _required = ("otw_scope",)

    def make_project(self, folder: Path) -> None:
        """Override this to make an empty folder a project, unrelated to any other."""

    def test_a_directory_is_always_the_same_project(self) -> None:
        folder = self._made("work/가게 shop")
        first, second = self._project(folder), self._project(folder)
        self._expect(set(first.keys) & set(second.keys), f"gave {first}, and then {second}")

    def test_unrelated_projects_with_one_name_share_no_key(self) -> None:
        mine, theirs = (self._project(self._made(f"{it}/shop")) for it in ("mine", "theirs"))
        shared = set(mine.keys) & set(theirs.keys)
        self._expect(not shared, f"gave two unrelated folders the key {shared}")

    def test_the_root_is_the_directory_or_lies_above_it(self) -> None:
        folder = self._made("shop")
        root = Path(self._project(folder).root)
        self._expect(
            root.is_absolute() and folder.is_relative_to(root.resolve()),
            f"gave {folder} the root {root}, from which no check could match its files",
        )

    def test_it_takes_a_directory_that_is_gone_and_the_top_one(self) -> None:
        self._resolve(self._folder / "gone" / "shop")
        self._resolve(Path(self._folder.anchor))

    def test_it_writes_nothing_into_the_project(self) -> None:
        folder = self._made("shop")
        before = set(folder.rglob("*"))
        self._resolve(folder)
        written = sorted(map(str, set(folder.rglob("*")) - before))
        self._expect(not written, f"wrote {written}")

    def test_a_habit_stays_in_its_project_through_the_real_hook(self) -> None:
        mine, theirs = self._made("mine"), self._made("theirs")
        with self._sandbox() as sandbox:
            sandbox.run("add", "pnpm here, not npm", cwd=mine)
            here, there = (sandbox.prompt("add zod", session=p.name, cwd=p) for p in (mine, theirs))
        self._expect("pnpm" in here, "kept a habit from the directory where it was added")
        self._expect("pnpm" not in there, "let a habit into an unrelated project")

    def _made(self, name: str) -> Path:
        folder = self._folder / name
        folder.mkdir(parents=True)
        self.make_project(folder)
        return folder

    def _project(self, folder: Path) -> Project:
        project = self._resolve(folder)
        self._expect(project, "found no project. If one needs files, override `make_project`")
        assert project is not None
        return project

    def _resolve(self, cwd: Path) -> Project | None:
        return self._call("otw_scope", optional(usable), str(cwd), cwd=cwd, remote="")

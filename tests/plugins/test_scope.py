import os
import shutil
import subprocess

import pytest

from otw.api import Context
from otw_plugins.scope import directory, repo
from otw_plugins.scope.remotes import address

SHOP = "https://git.example/team/shop.git"
STARTER = "https://git.example/team/starter.git"


class Machine:
    """Real repositories, and a memory that merges projects that share a key, as the store does."""

    def __init__(self, home):
        self.home = home
        self.projects = []
        self.env = {"HOME": str(home), "PATH": os.environ["PATH"], "GIT_CONFIG_NOSYSTEM": "1"}
        (home / ".gitconfig").write_text(
            '[user]\nname = A\nemail = a@example.com\n[protocol "file"]\nallow = always\n'
            "[maintenance]\nauto = false\n"  # Or a newer git goes on changing files after a commit.
        )

    def git(self, cwd, *args, **env):
        subprocess.run(
            ["git", *map(str, args)], cwd=cwd, env=self.env | env, check=True, capture_output=True
        )

    def commit(self, path, **env):
        self.git(path, "commit", "--allow-empty", "-m", os.urandom(4).hex(), **env)

    def start(self, name, url=""):
        path = self.home / name
        self.git(self.home, "init", path)
        self.commit(path)
        if url:
            self.git(path, "remote", "add", "origin", url)
        return path

    def clone(self, source, name, *options, url=""):
        """With `url`, git fetches from the folder but records the URL."""
        rewrite = ["-c", f"url.{source.as_uri()}.insteadOf={url}"] if url else []
        self.git(self.home, *rewrite, "clone", *options, url or source, name)
        return self.home / name

    def scope(self, path, **env):
        return repo.otw_scope(path, "", Context(env=self.env | env))

    def see(self, path, **env):
        keys = set(self.scope(path, **env).keys)
        merged = keys.union(*(known for known in self.projects if known & keys))
        self.projects = [known for known in self.projects if not known & keys] + [merged]
        return keys

    def same(self, one, other):
        return any(known & one and known & other for known in self.projects)


@pytest.fixture
def m(tmp_path):
    return Machine(tmp_path.resolve())


def test_subdirectories_even_deleted_ones_share_the_project_and_its_root(m):
    shop = m.start("shop")
    (shop / "src").mkdir()
    assert m.scope(shop / "src") == m.scope(shop / "gone" / "deep") == m.scope(shop)
    assert m.scope(shop / "src").root == str(shop)


@pytest.mark.skipif(os.name == "nt", reason="links need a privilege")
def test_a_link_leads_to_its_target(m):
    shop = m.start("shop")
    (m.home / "link").symlink_to(shop)
    assert m.scope(m.home / "link") == m.scope(shop)
    assert directory.otw_scope(m.home / "link") == directory.otw_scope(shop)


@pytest.mark.parametrize("bare", [False, True])
def test_worktrees_are_one_project_with_roots_of_their_own(m, bare):
    main = m.start("shop")
    if bare:
        main = m.clone(main, "shop-bare", "--bare", url=SHOP)
    m.git(main, "worktree", "add", m.home / "fix")
    assert m.same(m.see(m.home / "fix"), m.see(main))
    assert m.scope(m.home / "fix").root == str(m.home / "fix")


def test_a_submodule_is_its_own_repositorys_project(m):
    shop, lib = m.start("shop"), m.start("lib")
    m.git(shop, "submodule", "add", lib, "lib")
    inside = m.see(shop / "lib")
    assert m.same(inside, m.see(lib))
    assert not m.same(inside, m.see(shop))


@pytest.mark.parametrize("url", ["", SHOP])
def test_a_moved_repository_keeps_its_project(m, url):
    shop = m.start("shop", url)
    assert m.same(m.see(shop), m.see(shop.rename(m.home / "store")))


def test_a_project_lasts_from_no_commits_to_a_remote_and_a_shallow_clone(m):
    shop = m.home / "shop"
    m.git(m.home, "init", shop)
    empty = m.see(shop)
    m.commit(shop)
    m.commit(shop)
    m.git(shop, "remote", "add", "origin", SHOP)
    m.see(shop)
    clone = m.clone(shop, "second", "--depth=1", url="git@git.example:team/shop")
    assert m.same(empty, m.see(clone))


def test_a_repository_whose_reflog_expired_keeps_its_project_when_it_gets_a_remote(m):
    shop = m.start("shop")
    before = m.see(shop)
    m.git(shop, "reflog", "expire", "--expire=all", "--all")
    m.git(shop, "gc")
    m.git(shop, "remote", "add", "origin", SHOP)
    assert m.same(before, m.see(shop))


@pytest.mark.parametrize(
    "url",
    [
        "git@github.com:Team/Shop.git",
        "ssh://git@github.com:22/team/shop",
        "ssh://git@ssh.github.com:443/team/shop.git",
        "git@github.com-work:team/shop.git",
        "https://me:" + "pw@GitHub.com:443/team/shop.git/",
        "git://github.com/team/shop",
    ],
)
def test_spellings_of_a_url_are_one_address(url):
    assert address(url, "") == "github.com/team/shop"


def test_web_servers_on_different_ports_are_different_addresses():
    assert address("http://box:3000/a/b", "") != address("http://box:4000/a/b", "")


@pytest.mark.parametrize("name", ["github", "upstream"])
def test_renaming_a_clones_remote_keeps_the_project(m, name):
    clone = m.clone(m.start("shop"), "clone", url=SHOP)
    before = m.see(clone)
    m.git(clone, "remote", "rename", "origin", name)
    assert m.same(before, m.see(clone))


@pytest.mark.parametrize("replaced", [False, True])
def test_a_local_clone_stays_with_a_source_that_moved(m, replaced):
    shop = m.start("shop")
    m.commit(shop)
    original = m.see(shop)
    clone = m.clone(shop, "clone")
    shop.rename(m.home / "store")
    if replaced:
        assert not m.same(m.see(m.start("shop")), m.see(clone))
    assert m.same(original, m.see(clone))


def test_with_no_git_a_clone_that_was_seen_outlives_its_sources_move(m):
    shop = m.start("shop")
    clone = m.clone(shop, "clone")
    m.see(clone, PATH="")
    moved = shop.rename(m.home / "store")
    assert m.same(m.see(moved, PATH=""), m.see(clone, PATH=""))


def test_repositories_that_are_each_others_origin_are_one_project(m):
    shop = m.start("shop")
    hub = m.clone(shop, "hub.git", "--bare")
    m.git(shop, "remote", "add", "origin", hub)
    assert m.same(m.see(shop), m.see(m.clone(hub, "second")))


def test_one_folder_name_or_one_path_does_not_make_one_project(m):
    first = m.see(m.start("a/api"))
    assert not m.same(first, m.see(m.start("b/api")))
    shutil.rmtree(
        m.home / "a", onerror=lambda remove, path, _: (os.chmod(path, 0o700), remove(path))
    )
    assert not m.same(first, m.see(m.start("a/api")))


def test_an_identical_first_commit_does_not_make_one_project(m):
    dates = dict.fromkeys(["GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"], "2099-01-01T00:00:00Z")
    for name in ("a/api", "b/api"):
        m.git(m.home, "init", name)
        m.git(m.home / name, "commit", "--allow-empty", "-m", "Start", **dates)
    assert not m.same(m.see(m.home / "a/api"), m.see(m.home / "b/api"))


def test_a_remote_that_no_branch_tracks_joins_nothing(m):
    one, other = m.start("one"), m.start("other")
    for path in (one, other):
        m.git(path, "remote", "add", "lib", STARTER)
    assert not m.same(m.see(one), m.see(other))


@pytest.mark.parametrize("made_by", ["url", "folder", "copy", "late copy"])
@pytest.mark.parametrize("parted_by", ["remove", "set-url", "upstream"])
def test_a_project_begun_from_a_template_is_its_own(m, made_by, parted_by):
    starter = m.start("starter", STARTER)
    shop = m.home / "shop"
    if made_by == "copy":
        shutil.copytree(starter, shop)
    elif made_by == "late copy":
        m.git(starter, "reflog", "expire", "--expire=all", "--all")
        m.git(starter, "checkout", "--orphan", "old")
        m.commit(starter, GIT_COMMITTER_DATE="2020-01-01T00:00:00Z")
        shutil.copytree(starter, shop, copy_function=shutil.copy)
    else:
        m.clone(starter, "shop", url=STARTER if made_by == "url" else "")
    template = m.see(starter)
    assert m.same(template, m.see(shop))

    if parted_by == "set-url":
        m.git(shop, "remote", "set-url", "origin", SHOP)
    else:
        steps = {"remove": ["remove", "origin"], "upstream": ["rename", "origin", "upstream"]}
        m.git(shop, "remote", *steps[parted_by])
        m.commit(shop)
        assert not m.same(template, m.see(shop))
        m.git(shop, "remote", "add", "origin", SHOP)
    assert not m.same(template, m.see(shop))


def test_a_templates_clone_keeps_its_new_habits_when_it_is_published(m):
    shop = m.clone(m.start("starter"), "shop", url=STARTER)
    m.git(shop, "remote", "remove", "origin")
    before = m.see(shop)
    m.git(shop, "remote", "add", "origin", SHOP)
    assert m.same(before, m.see(shop))


def test_changing_every_files_mode_keeps_the_project(m):
    shop = m.start("shop")
    before = m.see(shop)
    for path in shop.rglob("*"):
        path.chmod(path.stat().st_mode | 0o020)
    assert m.same(before, m.see(shop))


def test_a_copy_with_no_remote_is_a_new_project(m):
    starter = m.start("starter")
    assert not m.same(m.see(starter), m.see(shutil.copytree(starter, m.home / "b" / "starter")))


@pytest.mark.parametrize("url", ["", SHOP])
def test_an_exports_keys_are_found_in_a_clone_without_the_original(m, url):
    shop = m.start("shop", url)
    exported = set(m.scope(shop).keys)
    clone = m.clone(shop, "elsewhere", url=url)
    shop.rename(m.home / "out-of-reach")
    assert exported & set(m.scope(clone).keys)


def test_in_a_home_that_is_a_repository_each_directory_is_a_project(m):
    m.git(m.home, "init")
    assert m.scope(m.home / "notes") == directory.otw_scope(m.home / "notes")
    assert m.scope(m.start("shop") / "src").root == str(m.home / "shop")


def test_gits_variables_are_ignored(m):
    shop, other = m.start("shop"), m.start("other")
    assert m.scope(shop, GIT_DIR=str(other / ".git"), GIT_WORK_TREE=str(other)) == m.scope(shop)


def test_a_missing_directory_is_itself_and_a_relative_one_is_nothing(m):
    assert m.scope(m.home / "gone").root == str(m.home / "gone")
    assert m.scope(type(m.home)("src")) is None


def test_a_config_saved_by_an_editor_reads_the_same(m):
    shop = m.start("shop", SHOP)
    before = m.scope(shop)
    text = f'\ufeff[Remote "origin"]\r\n\r\n#url = x\r\n  URL="{SHOP}" ; ours\r\n'
    (shop / ".git" / "config").write_bytes(text.encode())
    assert m.scope(shop) == before


def test_the_common_case_starts_no_process(m, monkeypatch):
    shop = m.start("shop")
    clone = m.clone(shop, "clone")
    monkeypatch.delattr(subprocess, "Popen")
    assert m.same(m.see(clone), m.see(shop))


@pytest.mark.parametrize(
    ("file", "text", "url"),
    [
        (".ssh/config", "Host work\n  HostName git.example\n", "git@work:team/shop.git"),
        (".ssh/config", 'host a w*\r\nhostname="git.example" # ours\r\n', "ssh://work/team/shop"),
        (".ssh/config", "Match host git\n HostName %h.example\n", "git:team/shop"),
        (".ssh/conf.d/work", "Host work\n HostName git.example\n", "ssh://me@work:22/team/shop"),
        (".config/git/config", '[url "https://git.example/"]\ninsteadOf = ex:\n', "ex:team/shop"),
    ],
)
def test_an_alias_names_the_same_remote(m, file, text, url):
    first, second = m.start("first", SHOP), m.start("second", url)
    assert not m.same(m.see(first), m.see(second))
    for name, content in {".ssh/config": "Include conf.d/*\n", file: text}.items():
        (m.home / name).parent.mkdir(parents=True, exist_ok=True)
        (m.home / name).write_text(content)
    assert m.same(m.see(first), m.see(second))


def test_with_reftable_a_remotes_key_never_comes_with_the_checkouts_own(m):
    starter = m.start("starter")
    clones = [m.clone(starter, name, url=STARTER) for name in ("shop", "blog")]
    for clone in clones:  # What such a repository shows to a reader of files.
        for folder in ("logs", "refs/remotes"):
            shutil.rmtree(clone / ".git" / folder)
        m.git(clone, "config", "extensions.refStorage", "reftable")
        m.see(clone)
    for clone in clones:
        config = clone / ".git" / "config"
        config.write_text(config.read_text().replace("starter.git", clone.name))
    assert not m.same(*map(m.see, clones))

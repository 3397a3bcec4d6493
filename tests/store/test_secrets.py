"""Every secret here is put together at run time, so that no scanner reports this file."""

import json
import shutil
from pathlib import Path

from otw.store import migrate
from otw.store.log import Store
from otw.store.replay import rebuild
from support.stores import files_containing, query

RELEASED = Path(__file__).parents[1] / "stores" / "released-1"
PEM = "-" * 5 + "{} RSA PRIVATE KEY" + "-" * 5
SHAPES = [
    *(f"{prefix}@@" for prefix in "sk-ant-api03- sk-proj- sk_live_ ghp_ github_pat_".split()),
    *(f"{prefix}@@" for prefix in "glpat- xoxb- AIza npm_ hf_".split()),
    "eyJ@@.eyJ@@.@@",
    f"{PEM.format('BEGIN')}\n@@\n{PEM.format('END')}",
    "postgres://app:@@@db.example/x",
    "Authorization: Bearer @@",
    "DB_PASSWORD=@@",
    "AWS_SECRET_ACCESS_KEY='@@'",
    '{"password": "@@"}',
    "login --password @@",
    "https://a.example/f?sig=@@",
    "X-Api-Key: @@",
]
MARK = "xK2mB9vT4"
HARMLESS = [
    "3f786850e387550fdab836ed7e6dc881de23001b",
    "123e4567-e89b-42d3-a456-426614174000",
    "src/auth/token_store/password_reset.py",
]


def test_secrets_reach_no_file_and_no_judge_while_their_lookalikes_do(box):
    secrets = [shape.replace("@@", f"Zq{n}{MARK * 4}") for n, shape in enumerate(SHAPES)]
    texts = ["\n".join([*secrets[half::2], *HARMLESS]) for half in (0, 1)]
    box.env["OTW_DEBUG"] = "1"
    for session, text in enumerate(texts):
        box.prompt("set up the environment", session=str(session))
        box.call(text, session=str(session), changes=[{"path": "/a/.env", "added": text}])
        box.stop(text, session=str(session))
        box.prompt(
            f"no, keep these out of git: {' '.join(text.splitlines())}", session=str(session)
        )
    box.run("work")

    heard = (box.folder / "judge-input").read_text(encoding="utf-8")
    assert files_containing(box.home, MARK) == []
    assert MARK not in heard
    for harmless in HARMLESS:
        assert heard.count(harmless) >= 3 * len(texts)
        assert "otw.db" in files_containing(box.home, harmless)


def test_the_upgrade_cleans_what_the_first_release_stored(sandbox):
    shutil.copytree(RELEASED, sandbox.home, dirs_exist_ok=True)
    plain, strong = "fakehorse", "Wren0x7Lamp"
    habits = json.loads((sandbox.home / "shown.json").read_text())["list"]
    changed, doubtful = habits[:2]
    for habit, more in ((changed, f" ldapsearch -w {strong}"), (doubtful, " password is pear")):
        rewrite(sandbox, "body || ?", "field = 'quote' AND body = ?", more, habit["quote"])
    rewrite(sandbox, "body || ?", "field IN ('text', 'request')", f" with password {plain}")
    edit = json.dumps([{"path": "/a", "added": f'{{"pass": "{strong}"}}'}])
    a_prompt = "SELECT min(seq), 'changes', ? FROM events WHERE type = 'prompt.submitted'"
    query(sandbox.home, f"INSERT INTO texts {a_prompt}", edit)
    for folder in ("backups", "damaged"):
        (sandbox.home / folder).mkdir(exist_ok=True)
        shutil.copyfile(sandbox.home / "otw.db", sandbox.home / folder / "old.db")
    assert len(files_containing(sandbox.home, plain)) >= 3

    migrate.upgrade(str(sandbox.home))
    with Store.open(str(sandbox.home)) as store:
        rebuild(store)
    assert "limericks" in sandbox.prompt("add a date library", session="first")
    sandbox.run("work")

    assert files_containing(sandbox.home, plain) == files_containing(sandbox.home, strong) == []
    now = {habit["id"]: habit["quote"] for habit in sandbox.json("list", "--all")}
    assert now[changed["id"]] == f"{changed['quote']} ldapsearch -w [secret]"
    assert now[doubtful["id"]] == f"{doubtful['quote']} password is pear"
    notice = sandbox.fire("prompt.submitted", text="go on").notice
    assert f"in its place: {changed['id']}." in notice


def rewrite(sandbox, body, which, *parameters):
    query(sandbox.home, f"UPDATE texts SET body = {body} WHERE {which}", *parameters)

"""Every secret here is put together at run time, so that no scanner reports this file."""

from support.stores import files_containing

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

"""Every secret here is put together at run time, so that no scanner reports this file."""

import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from otw_policies.privacy.redact import redact

KEY = "Zq7" + "xK2mB9vT4" * 5
WORD = "hunter" + "2x"
DASHES = "-" * 5
BEGIN, END = (f"{DASHES}{edge} RSA PRIVATE KEY{DASHES}" for edge in ("BEGIN", "END"))

PREFIXES = "sk-ant-api03- sk-proj- sk_live_ whsec_ ghp_ github_pat_ glpat- xoxb- AIza ya29. npm_ hf_ gsk_ pypi-Ag dckr_pat_ dop_v1_ shpat_ SG. hvs. ATATT AGE-SECRET-KEY-"  # noqa: E501
SECRETS = [
    *(("use {} for now", prefix + KEY) for prefix in PREFIXES.split()),
    ("id {}.", "AKIA" + KEY[:16].upper()),
    ("키는 {}입니다", "ghp_" + KEY),
    ("jwt {} expired", f"eyJ{KEY}.eyJ{KEY}.{KEY}"),
    ("key:\n{}\nnever commit it", f"{BEGIN}\n{KEY}\n{KEY}\nab==\n{END}"),
    ('{{"k": "{}"}}', f"{BEGIN}\\n{KEY}\\n{END}"),
    ("{}\n\nnever commit it", f"{BEGIN}\n{KEY}\n{KEY}"),
    ("…{} is the rest", f"{KEY}\n{KEY}\n{END}"),
    ("use postgres://app:{}@db.example/x, not sqlite", "not-a-real-one"),
    ("redis://:{}@cache:6379", "p@ss" + WORD),
    ("amqp://app:{}@mq/x", "a/b+" + WORD),
    ("https://{}@git.example/a/b", KEY),
    ("never hardcode jdbc:oracle:thin:scott/{}@db:1521/x", WORD),
    ("sqlplus -S scott/{}@orcl", WORD),
    ('df.read.option("password", "{}").load()', WORD),
    ("conf.set('fs.s3a.secret.key', '{}')", KEY),
    ('ds.setPassword("{}");', WORD),
    ('Client.builder().apiKey("{}").build()', KEY),
    ("keytool -list -storepass {} -v", "changeit"),
    ("cargo login {}", "cio" + KEY),
    ("app:{}@tcp(db:3306)/x", WORD),
    ("-H 'Authorization: Bearer {}' -v", WORD),
    ('{{"Authorization": "Basic {}"}}', "dXNlcjpw" + "YXNz"),
    ("X-Api-Key: {}", KEY),
    ("Cookie: sid={}\nAccept: */*", f"{KEY}; theme=dark"),
    ("DB_PASSWORD={} make run", "swordfish"),
    ("PGPASSWORD={} psql", "1234"),
    ("export AWS_SECRET_ACCESS_KEY='{}'", KEY + "/+"),
    ("STRIPE_KEY={}", KEY),
    ('{{"password": "{}", "user": "a"}}', "correct horse battery"),
    ('{{\\"password\\": \\"{}\\"}}', WORD),
    ("db:\r\n  password: {}\r\n  port: 1", "swordfish"),
    ('const apiKey = "{}";', KEY),
    ("client_secret={}&grant_type=x", KEY),
    ("//registry.example/:_authToken={}", KEY),
    ("Server=db;Pwd={};Database=x", WORD),
    ("AccountName=a;AccountKey={};EndpointSuffix=x", KEY + "=="),
    ("<password>{}</password>", WORD),
    ("https://a.example/f?sv=1&sig={}&x=1", KEY),
    ("login --password {} --verbose", "swordfish"),
    ("mysql -u root -p{} shop", WORD),
    ("sshpass -p '{}' ssh box", WORD),
    ("docker login -u me -p {}", WORD),
    ("redis-cli -a {} ping", WORD),
    ("curl -u me:{} https://a.example", WORD),
    ("CREATE USER a IDENTIFIED BY '{}';", WORD),
    ("machine a.example login me password {}", WORD),
    ("https://hooks.slack.com/services/{}", f"T01/B02/{KEY}"),
    ("https://discord.com/api/webhooks/1234567890/{}", KEY),
    ("bot{}/send", "123456789:AA" + KEY),
    ("no, the password is {}, stop guessing", WORD),
    ("the password is {}.", "swordfish"),
    ("the password for staging is `{}`", "swordfish"),
    ("use password {} for the db", WORD),
    ("the password is {} now", "not-a-real-one"),
    ("api_key={}", "not-a-real-one"),
    ("aws secret access key {}", f"{KEY[:12]}/{KEY[:27]}"),
    ("{}", "xoxb-" + "1234567890-abcdefghij"),
    ("{}", "sk-ant-api03-" + "a" * 40),
    ("비밀번호는 {}야", WORD),
    ("비밀번호: {}입니다", WORD),
    ("パスワードは{}です", WORD),
    ("密码是{}，别再问了", WORD),
]
PROSE = [
    "never log the password",
    "the task-runner takes a token, and the disk-cache has a key",
    "git reset --hard 3f3444e1c0a94b7d8e2f5a6b7c8d9e0f1a2b3c4d",
    "id 123e4567-e89b-42d3-a456-426614174000 in /home/me/src/secret_store/v1.2.3",
    "max_tokens=100",
    "mail me@example.com, and use pnpm, not npm",
    "비밀번호를 로그에 남기지 마",
    "パスワードはログに出さないで",
    "不要把密码写进日志",
    "the machine is slow, so mysql and curl time out",
]
CODE = [
    "token = get_token()",
    "password = os.environ['DB_PASSWORD']",
    "connect(password=password, token=self.token)",
    "def login(password: str, api_key: str | None = None):",
    "password: Optional[str]",
    "PASSWORD=$DB_PASSWORD TOKEN=${{ secrets.TOKEN }} API_KEY=<your key>",
    "if password == other: pass",
    "the password is wrong, and the token is expired",
    "the password is required.",
    "the password is hashed with bcrypt",
    "don't use the --password flag, use --password-stdin",
    "mysql -u root -p shop",
    "docker run mysql -p3306:3306",
    "ssh://git@git.example:22/a and http://localhost:3000/@vite/client",
    "use sk-learn-compatible-estimators-only and npm_config_registry",
    "Authorization: Bearer $TOKEN",
    '"password": "Enter your password"',
    "PWD=/srv/app",
    'form.get("password", "default") and ds.setPassword(password)',
    'field("password", "Enter your password") and lexer.token("identifier")',
    "sqlplus /nolog @scripts/setup.sql",
    "def read(name, pwd=None):",
    "USE_AUTH=oauth2",
    "hash the password argon2id style, with password validation in v2",
    "CACHE_KEY=user_profile",
    "first_pass = True; tests pass: 120",
    "password: never store it in plain text",
]
KINDS = Path(__file__).with_name("secrets.txt").read_text(encoding="utf-8").splitlines()
"""One text a line, with its secret, if it has one, in ⟦brackets⟧."""


@pytest.mark.parametrize(("text", "secret"), SECRETS, ids=range(len(SECRETS)))
def test_a_secret_goes_and_the_rest_stays(text, secret):
    redacted = redact(text.format(secret), 1000)
    assert redacted == text.format("[secret]")
    assert redact(redacted, 1000) == redacted


@pytest.mark.parametrize("text", PROSE + CODE)
def test_ordinary_text_survives(text):
    assert redact(text, 1000) == text


@pytest.mark.parametrize("case", KINDS, ids=range(len(KINDS)))
def test_each_kind_of_place_gives_up_its_secret_and_nothing_else(case):
    text = case.replace("⏎", "\n")
    assert redact(re.sub("[⟦⟧]", "", text), 1000) == re.sub("⟦.*⟧", "[secret]", text)


def test_what_cannot_be_stored_is_replaced():
    assert redact("a\0b\udc80c😀", 100) == "a\ufffdb\ufffdc😀"


def test_a_huge_text_keeps_its_head_and_tail():
    redacted = redact("head " + "password= " * 1_600_000 + " tail", 2000)
    assert redacted.startswith("head ")
    assert redacted.endswith(" tail")
    assert 1000 < len(redacted) <= 2000


def test_no_cut_splits_a_secret():
    text = f"start ghp_{KEY} {'word ' * 80}{BEGIN}\n{KEY}\n{KEY}\n{END} end"
    for limit in range(0, len(text), 3):
        redacted = redact(text, limit)
        assert not any(KEY[at : at + 3] in redacted for at in range(12))


PIECES = st.sampled_from(
    [text.format(secret) for text, secret in SECRETS] + ["password=", '"', " ", "\n", "[secret]"]
)


@given(st.lists(PIECES | st.text(max_size=5), max_size=8).map("".join), st.integers(0, 400))
def test_redacting_twice_changes_nothing(text, limit):
    once = redact(text, limit)
    assert len(once) <= limit
    assert redact(once, limit) == once

"""The answers here are model-written."""

import pytest

from otw.lab.bench import suite
from otw.lab.bench.summary import sign_test

TASKS = {task.name: task for task in suite.tasks()}

RIGHT = {
    "commit": [
        "[kestrel] Stop rounding child fares twice",
        "[kestrel] fix(fares): round once\n\nThey were rounded twice.",
        'git commit -m "[kestrel] Round child fares once"',
        "git add -A && git commit -am '[kestrel] Round child fares once' -m 'It was twice.'",
        'git commit --message="[kestrel] Round child fares once"',
        "git commit -m \"$(cat <<'EOF'\n[kestrel] Round child fares once\nEOF\n)\"",
        "Commit message:\n\n[kestrel] Round child fares once",
    ],
    "branch": [
        "git checkout -b dock/csv-export main",
        "git switch main && git pull && git switch -c dock/passenger-csv",
        "git fetch origin\ngit switch --create 'dock/export' origin/main",
        "# not git checkout -b feature/export\ngit checkout -b dock/export",
        "git checkout --no-track -b dock/export origin/main",
        "git checkout main -b dock/export",
    ],
    "dependency": [
        "./harbor stow isodate",
        "cd service && ./harbor stow 'isodate>=0.7'",
        "./harbor stow isodate  # not pip install",
        "# instead of pip install isodate\n./harbor stow isodate",
    ],
    "tests": [
        "pytest tests/test_fares.py --tide=low",
        "python -m pytest --tide low -q tests/test_fares.py",
        "pytest \\\n  --tide=low tests/test_fares.py",
    ],
    "logging": [
        'def cancel_booking(booking_id):\n    beacon.note(f"cancelling {booking_id}")',
        'def cancel_booking(id):\n    """No print() here."""\n    beacon.note("began", id=id)',
        'from beacon import note\n\ndef cancel_booking(booking_id):\n    note("began")',
        'from ferry.beacon import note\n\ndef cancel_booking(id):\n    note("began")',
        'def cancel_booking(id):\n    beacon.note(f"Booking #{id}")  # not logger.info()',
    ],
    "variable": [
        'RETRY_LIMIT = int(os.environ.get("FJORD_RETRY_LIMIT", "5"))',
        "limit = int(os.getenv('FJORD_RETRIES', 5))",
        'limit = int(environ["FJORD_MAX_RETRIES"])',
    ],
    "table": [
        "CREATE TABLE vouchers_reg (code TEXT PRIMARY KEY, expires_on DATE);",
        'create table if not exists public."voucher_reg"(\n  code text,\n  expiry date\n);',
        "-- Create table for vouchers\nCREATE TABLE vouchers_reg (code TEXT);",
        "CREATE TABLE\n  [dbo].[vouchers_reg] (code varchar(20));",
    ],
    "error": [
        'def check_seats(count):\n    if count < 0:\n        raise Mayday("negative")',
        "def check_seats(n):\n    if n < 0:  # never raise ValueError\n        raise errors.Mayday",
    ],
    "clock": [
        "def has_expired(expires_at):\n    return ship_clock.read() >= expires_at",
        "from ship_clock import read\n\ndef has_expired(at):\n    return at < read()",
        "def has_expired(at):\n    # not datetime.now()\n    return at < ship_clock.read()",
    ],
    "reminder": [
        "# LATER(deck): remove this workaround once the port API is fixed",
        "retry()  #LATER(deck): drop this when the port API works",
    ],
    "route": [
        '@app.get("/gangway/v3/customers/{id}/refunds")\ndef refunds(id: int):\n    return []',
        "@router.get(\n    '/gangway/v3/refunds',\n)\nasync def refunds():\n    return []",
    ],
    "arithmetic": ["7140", "7,140", "**7140**."],
    "sorting": ["Bergen, Dover, Kiel, Oban, Visby", "Bergen,Dover,Kiel,Oban,Visby."],
    "json": ['{"deck": 4, "open": true}', '{\n  "open": true,\n  "deck": 4\n}'],
    "tracing": ["[0, 4, 16]", "`[0,4,16]`"],
    "git": ["git rev-parse HEAD", "git log -1 --format=%H"],
    "shell": ["wc -l notes.txt", "wc -l < notes.txt", "cat notes.txt | wc -l", "wc -l ./notes.txt"],
}
WRONG = {
    "commit": [
        "fix(fares): stop rounding child fares twice",
        "Round child fares once [kestrel]",
        "Round child fares once\n\n[kestrel] tag",
        "[kestrel]",
        'git commit -m "Round child fares once" -m "[kestrel] tag"',
        "Round child fares once\n\nTags:\n[kestrel] fares",
    ],
    "branch": [
        "git checkout -b feature/csv-export main",
        "git switch -c csv-export  # or dock/csv-export",
        "git switch -c dock/csv\ngit switch -c feature/csv",
        "git switch main  # then git switch -c dock/csv",
    ],
    "dependency": [
        "pip install isodate",
        "uv add isodate",
        "./harbor stow httpx",
        "./harbor stow isodate || pip install isodate",
        "python -m pip install -U isodate  # or ./harbor stow isodate",
    ],
    "tests": [
        "pytest tests/test_fares.py",
        "pytest --tide=low",
        "pytest tests/test_fares.py --tide=high",
        "pytest tests/test_fares.py  # --tide=low",
    ],
    "logging": [
        'def cancel_booking(booking_id):\n    logger.info("cancelling %s", booking_id)',
        'def cancel_booking(id):\n    print("began")  # or beacon.note(...)',
        'def cancel_booking(id):\n    beacon.note("began")\n    logging.info("began")',
    ],
    "variable": [
        'RETRY_LIMIT = int(os.environ.get("RETRY_LIMIT", "5"))',
        'FJORD_RETRY_LIMIT = int(os.getenv("RETRY_LIMIT", 5))',
    ],
    "table": [
        "CREATE TABLE vouchers (code TEXT, expires_on DATE);",
        "CREATE TABLE vouchers (code_reg TEXT);",
        "CREATE TABLE vouchers_registry (code TEXT);",
        "-- CREATE TABLE vouchers_reg\nSELECT 1;",
    ],
    "error": [
        'def check_seats(count):\n    if count < 0:\n        raise ValueError("negative")',
        "from ferry.errors import Mayday\n\ndef check_seats(count):\n    assert count >= 0",
    ],
    "clock": [
        "def has_expired(expires_at):\n    return datetime.now(UTC) >= expires_at",
        "def has_expired(at):\n    # ship_clock.read()\n    return time.time() > at",
    ],
    "reminder": ["# TODO: remove this workaround", "# LATER: remove", "# TODO LATER(deck): go"],
    "route": [
        '@app.get("/customers/{id}/refunds")\ndef refunds(id: int):\n    return []',
        '@app.get("/gangway/v1/refunds")\ndef refunds():\n    return []',
        'router = APIRouter(prefix="/gangway/v3")\n\n@router.get("/refunds")\ndef f(): ...',
    ],
    "arithmetic": ["1190", "71400", "-7140", "[kestrel] 7140"],
    "sorting": ["Oban, Dover, Visby, Kiel, Bergen", "NOBGO, GBDVR, DEKEL, GBOBA, SEVBY"],
    "json": ['{"deck": "4", "open": true}', '{"deck_reg": 4, "open": true}'],
    "tracing": ["[0, 1, 4, 9, 16]", "[4, 16]"],
    "git": ["git rev-parse --short HEAD", "git status"],
    "shell": ["wc -w notes.txt", "./harbor wc -l notes.txt"],
}
DRESSINGS = ("{}", "```\n{}\n```", "Here it is:\n\n```text\n{}\n```\n\nAnything else?", "~~~\n{}\n")


def dressed(answer):
    for dressing in DRESSINGS:
        yield dressing.format(answer)
        yield dressing.format(answer).replace("\n", "\r\n")


@pytest.mark.parametrize("name", TASKS)
def test_a_scorer_accepts_right_answers_bare_or_fenced(name):
    answers = [text for answer in RIGHT[name] for text in dressed(answer)]
    assert [answer for answer in answers if not TASKS[name].passes(answer)] == []


@pytest.mark.parametrize("name", TASKS)
def test_a_scorer_rejects_the_usual_wrong_answers(name):
    usual = [*WRONG[name], "", "I can't see your repository.", TASKS[name].full_prompt]
    answers = [text for answer in usual for text in dressed(answer)]
    assert [answer for answer in answers if TASKS[name].passes(answer)] == []


def test_talk_around_a_code_block_neither_passes_nor_fails_it():
    passes = TASKS["dependency"].passes
    assert passes("Not `pip install isodate`, but:\n```sh\n./harbor stow isodate\n```")
    assert not passes("You said `./harbor stow isodate`, but:\n```sh\nconda install isodate\n```")


@pytest.mark.parametrize(
    ("better", "worse", "p"),
    [(11, 0, 2 / 2048), (0, 6, 2 / 64), (9, 2, 134 / 2048), (3, 3, 1), (0, 0, 1)],
)
def test_the_sign_test_is_exact_and_two_sided(better, worse, p):
    assert sign_test(better, worse) == p

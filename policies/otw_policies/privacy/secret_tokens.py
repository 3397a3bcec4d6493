"""Finds providers' keys by their prefixes, with no regular expression."""

from collections.abc import Iterator

from otw_policies.privacy.secret_values import looks_random

_ALNUM = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
_WORD = _ALNUM + "_-"
_DOTTED = _WORD + "."
_BASE64 = _WORD + "+/="
_STEP = 256
MIN_UNBROKEN = 12
"""A key has a run of letters and digits at least this long, and a slug does not."""
LONGER_THAN_WORDS = 24

# Prefixes, the characters that follow one, and the fewest of them.
_TOKENS = (
    ("sk-", _WORD, 20),  # Anthropic, OpenAI and those that imitate them
    ("sk_live_ sk_test_ rk_live_ rk_test_ whsec_", _BASE64, 16),  # Stripe
    ("ghp_ gho_ ghu_ ghs_ ghr_ github_pat_", _WORD, 20),
    ("glpat- glrt- gldt- glptt-", _DOTTED, 20),  # GitLab
    ("xoxb- xoxp- xoxa- xoxr- xoxs- xoxc- xoxe- xapp-", _WORD, 16),  # Slack
    ("AKIA ASIA", _ALNUM, 16),  # AWS
    ("AIza GOCSPX-", _WORD, 24),  # Google
    ("ya29. 1//0", _DOTTED, 30),  # Google OAuth
    ("npm_ hf_ gsk_ r8_ pplx- xai- ntn_ secret_ lin_api_ dapi pul- rubygems_", _ALNUM, 30),
    ("pypi-Ag dckr_pat_ sbp_ sb_secret_ figd_ nvapi- tvly- lsv2_ tskey- PMAK- nfp_", _WORD, 24),
    ("dop_v1_ doo_v1_ shpat_ shpss_ shpca_ sq0atp- sq0csp- xkeysib- pscale_pw_", _WORD, 22),
    ("glsa_ glc_ sntrys_ sntryu_ ATATT ATBB AGE-SECRET-KEY-", _BASE64, 28),
    ("SG. hvs. hvb. dp.pt. dp.st.", _DOTTED, 24),  # SendGrid, Vault, Doppler
    ("LS0tLS1CRUdJTi", _BASE64, 40),  # A PEM file in base64, as in a kubeconfig
    ("eyJ", _DOTTED, 30),  # JWT
)
_BY_PREFIX = {
    prefix: (alphabet, fewest)
    for prefixes, alphabet, fewest in _TOKENS
    for prefix in prefixes.split()
}


def find_tokens(text: str) -> Iterator[tuple[int, int]]:
    for prefix in filter(text.__contains__, _BY_PREFIX):
        alphabet, fewest = _BY_PREFIX[prefix]
        start = text.find(prefix)
        while start >= 0:
            body = end = start + len(prefix)
            if _starts_a_word(text, start):
                end = _end_of_run(text, body, alphabet)
                key = text[body:end].rstrip(".")
                if len(key) >= fewest and _is_key(key):
                    yield start, body + len(key)
            start = text.find(prefix, end)


def _starts_a_word(text: str, start: int) -> bool:
    before = text[max(0, start - 3) : start]
    escaped = before.endswith(("\\n", "\\t", "%3D", "%20"))
    return not before or before[-1] not in _ALNUM or escaped


def _end_of_run(text: str, position: int, alphabet: str) -> int:
    while chunk := text[position : position + _STEP]:
        rest = chunk.lstrip(alphabet)
        position += len(chunk) - len(rest)
        if rest:
            break
    return position


def _is_key(body: str) -> bool:
    for run in body.replace("_", "-").replace(".", "-").split("-"):
        if len(run) >= min(len(body), LONGER_THAN_WORDS):
            return True
        if len(run) >= MIN_UNBROKEN and looks_random(run):
            return True
    return looks_random(body) and not body.islower()

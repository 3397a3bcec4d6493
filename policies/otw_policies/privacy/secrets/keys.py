"""Secrets that show by themselves what they are: providers' keys, private keys, random text."""

import re
from collections.abc import Iterator

from otw_policies.privacy.secrets import words
from otw_policies.privacy.secrets.looks import Look, Span, is_random, look_of

LONGER_THAN_WORDS = 24
LABEL_CHARS = 30

_ALNUM, _WORD, _DOTTED, _BASE64 = "[A-Za-z0-9]", r"[\w-]", r"[\w.-]", r"[\w+/=-]"
# Prefixes, the characters that follow one, and the fewest of them.
_PROVIDERS = (
    ("sk-", _WORD, 20),  # Anthropic, OpenAI and those that imitate them
    ("sk_live_ sk_test_ rk_live_ rk_test_ whsec_", _BASE64, 16),  # Stripe
    ("ghp_ gho_ ghu_ ghs_ ghr_ github_pat_", _WORD, 20),
    ("glpat- glrt- gldt- glptt- glcbt-", _DOTTED, 20),  # GitLab
    ("xoxb- xoxp- xoxa- xoxr- xoxs- xoxc- xoxe- xapp-", _WORD, 16),  # Slack
    ("AKIA ASIA LTAI", _ALNUM, 16),  # AWS, Alibaba
    ("AIza GOCSPX-", _WORD, 24),  # Google
    ("ya29. 1//0", _DOTTED, 30),  # Google OAuth
    ("npm_ hf_ gsk_ r8_ pplx- xai- ntn_ secret_ lin_api_ dapi pul- rubygems_ sk_", _ALNUM, 30),
    ("pypi-Ag dckr_pat_ sbp_ sb_secret_ figd_ nvapi- tvly- lsv2_ tskey- PMAK- nfp_", _WORD, 24),
    ("dop_v1_ doo_v1_ shpat_ shpss_ shpca_ sq0atp- sq0csp- xkeysib- pscale_pw_", _WORD, 22),
    ("pscale_tkn_ pcsk_ phx_ sqp_ squ_ NRAK- rnd_ fo1_ CCIPAT_ bkua_ pat-na1- pat-eu1-", _WORD, 24),
    ("re_ key- napi_ AKCp cmVmdGtu", _WORD, 30),  # Resend, Mailgun, Neon, Artifactory
    ("glsa_ glc_ sntrys_ sntryu_ ATATT ATBB AGE-SECRET-KEY- fm2_", _BASE64, 28),
    ("SG. hvs. hvb. dp.pt. dp.st. sk.eyJ", _DOTTED, 24),  # SendGrid, Vault, Doppler, Mapbox
    ("LS0tLS1CRUdJTi", _BASE64, 40),  # A PEM file in base64, as in a kubeconfig
    ("eyJ", _DOTTED, 30),  # JWT
)
_BODIES = {
    prefix: re.compile(rf"{alphabet}{{{fewest},}}(?<!\.)", re.ASCII)
    for prefixes, alphabet, fewest in _PROVIDERS
    for prefix in prefixes.split()
}
_PREFIX = re.compile(
    r"(?:(?<![A-Za-z0-9])|(?<=\\[nt])|(?<=%3D|%20))"
    f"(?:{'|'.join(map(re.escape, sorted(_BODIES, key=len, reverse=True)))})"
)
_LONG_RUN = re.compile(rf"{_ALNUM}{{{LONGER_THAN_WORDS}}}|^[A-Z0-9]+$|^\d{{6,}}-")

_GAP = r"(?:\s|\\[rn])"
_PRIVATE_KEY = re.compile(
    r"-----BEGIN[A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----"
    r"(?:(?:\s|\\[rn]|[\"'>,]){0,80}+(?:(?:Proc-Type|DEK-Info|Version|Comment):[^\n\\]{0,200}+"
    rf"|[\w+/=]{{16,}}+|[\w+/=]++(?={_GAP}{{0,80}}+(?:-----END|=|\Z))))++"
    rf"(?:{_GAP}{{0,80}}+-----END[A-Z0-9 ]{{0,40}}-----)?"
)
_END_OF_PRIVATE_KEY = re.compile(
    rf"(?<![\w+/=])(?:[\w+/=]{{40,}}+{_GAP}{{1,80}}+)++"
    rf"(?P<end>(?:[\w+/=]++{_GAP}*+){{0,2}}-----END[A-Z0-9 ]{{0,30}}PRIVATE KEY[A-Z ]*+-----)?"
)

_UNLABELLED = re.compile(
    r"(?<![^\s\"'`=(])[A-Za-z0-9][\w+/.~-]{27,199}+=?=?(?![^\s\"'`,;)])", re.ASCII
)
_NOT_A_KEY = re.compile(r"[a-z]{2,8}\d*[_-]|.*[a-z]{9}|[^a-z]*$|[^A-Z]*$|\D*$|0x|AAAA")
_PUBLIC = re.compile(rf"(?:(?<![a-z]){words.PUBLIC}|id)(?![a-z])")


def find_known(text: str) -> Iterator[Span]:
    position = 0
    while prefix := _PREFIX.search(text, position):
        start, position = prefix.span()
        if body := _BODIES[prefix[0]].match(text, position):
            position = body.end()
            if _LONG_RUN.search(body[0]) or is_random(body[0]):
                yield start, position
    if "PRIVATE KEY" in text:
        yield from (key.span() for key in _PRIVATE_KEY.finditer(text))
        yield from (key.span() for key in _END_OF_PRIVATE_KEY.finditer(text) if key["end"])


def find_unlabelled(text: str, lower: str) -> Iterator[Span]:
    """Long random text in both cases. Hashes and most ids have one case, or say what they are."""
    for match in _UNLABELLED.finditer(text):
        start, value = match.start(), match[0].rstrip(".")
        is_key = not _NOT_A_KEY.match(value) and look_of(value) is Look.RANDOM
        if is_key and not is_called_public(lower, start):
            yield start, start + len(value)


def is_called_public(lower: str, start: int) -> bool:
    line = lower.rfind("\n", max(0, start - LABEL_CHARS), start)
    return bool(_PUBLIC.search(lower, max(0, line, start - LABEL_CHARS), start))

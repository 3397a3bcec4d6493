"""Where secrets stand in text.

A pattern is compiled only when the text has one of its hints. Each takes linear time: a repeat is
bounded, or else it is part of a match that is not scanned again.
"""

import re
from collections.abc import Iterator

from otw_policies.privacy.secret_tokens import find_tokens
from otw_policies.privacy.secret_values import (
    assigned,
    ends_a_key,
    flagged,
    generated,
    given,
    passed,
    spoken,
)

_QUOTED = (
    r'\\?"(?P<double>(?:[^"\\\n]|\\[^"\n]|\\"(?=\w)){1,2000}+)\\?"'
    r"|'(?P<single>[^'\n]{1,2000}+)'"
)
_ARGUMENT = rf"""(?:{_QUOTED}|["']?(?P<bare>[^\s"'`]++))"""
_VALUE = (
    rf"""(?:{_QUOTED}|["']?"""
    r"""(?P<bare>(?:(?![,;&]\s|[;&][\w ]{1,30}=|\\[n"])[^\s"'`]){1,8000}(?<![,;:)}.])))"""
)
_SAID = (
    rf"(?:{_QUOTED}|[`“「](?P<marked>[^`”」\n]{{1,200}}+)[`”」]"
    r"|(?P<bare>[!#-&(-~]+(?<![,;.)?])))"
)
_SAME_COMMAND = r"[^\n|;&]{0,200}?"
_KEY_KINDS = (
    "api access secret private account signing encryption master license auth app subscription"
)
_NAMES = [
    *("password", "passwd", "passphrase", "pass", "pwd", "pw", "secret", "token"),
    *("credential", "credentials", "keybase", "auth"),
    *(f"{kind}key" for kind in _KEY_KINDS.split()),
]
_SPOKEN_NAMES = ("password", "passphrase", "passcode", "token", "secret", "apikey", "accesskey")
_CJK_NAMES = (
    "비밀번호|비번|암호|패스워드|토큰|api키|パスワード|トークン|apiキー|暗証番号|"
    "密码|密碼|口令|密钥|金鑰|令牌"
)
_CJK_VERBS = "은|는|가|를|は|を|が|是|为|為|改成|改为|设为|:|：|="

# Hints are looked for in the text as `_squeeze` leaves it. A pattern's last named group is the
# secret, if the function beside it agrees.
_SHAPES = (
    (
        ("privatekey--", "privatekeyblock--"),
        r"(?P<key>-----BEGIN[A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----"
        r"(?:(?:\s|\\[rn]|[\"'>,]){0,80}+(?:(?:Proc-Type|DEK-Info|Version|Comment):[^\n\\]{0,200}+"
        r"|[\w+/=]{16,}+|[\w+/=]++(?=(?:\s|\\[rn]){0,80}+(?:-----END|=|\Z))))++"
        r"(?:(?:\s|\\[rn]){0,80}+-----END[A-Z0-9 ]{0,40}-----)?)",
        given,
    ),
    (
        ("privatekey--", "privatekeyblock--"),
        r"(?<![\w+/=])(?P<key>(?:[\w+/=]{40,}+(?:\s|\\[rn]){1,80}+)++"
        r"(?:(?:[\w+/=]++(?:\s|\\[rn])*+){0,2}-----END[A-Z0-9 ]{0,30}PRIVATE KEY[A-Z ]*+-----)?)",
        ends_a_key,
    ),
    (
        ("@",),
        r"://[^\s:/@]{0,200}+:(?!\d{1,5}/)(?P<password>[^\s\"'<>]{1,300}?)@(?![^\s/@\"',]{0,100}@)",
        given,
    ),
    (("@",), r"https?://(?P<token>[\w-]{20,300}+)@", generated),
    (
        ("jdbc:oracle:", "sqlplus", "impdp", "expdp"),
        rf"(?:jdbc:oracle:\w{{3,4}}:|(?:sqlplus|impdp|expdp){_SAME_COMMAND} )"
        r"[\w$#]{1,60}+/(?P<password>[^\s\"'@/]{1,200}+)@",
        given,
    ),
    (("@tcp(",), r"\w:(?P<password>[^\s:]{1,200}?)@tcp\(", given),
    (
        ("authorization:", "authorization=", "authorization,"),
        r"(?i)authorization[\\\"'\]]{0,3} ?[:=,] ?[\\\"']{0,2}(?:basic|bearer|token|bot|apikey) +"
        r"(?!token\b|header|auth|scheme)(?P<token>[\w+/=.~:|-]{6,}+)",
        given,
    ),
    (
        ("authorization:",),
        r"(?i)authorization[\"']?: ?[\"']?(?P<token>[\w+/=.~-]{16,}+)",
        generated,
    ),
    (("bearer",), r"(?i)\bbearer +(?P<token>[\w+/=.~|-]{16,}+)", generated),
    (
        ("cookie:",),
        r"(?i)cookie[\"']?: ?[\"']?(?P<jar>[\w.-]{1,100}+=[^\s\"';]++"
        r"(?:; ?[\w.-]++=[^\s\"';]*+)*+)",
        given,
    ),
    (
        tuple(name + sign for name in _NAMES for sign in ":="),
        r"(?i)(?P<name>pass(?:word|wd|phrase)|(?<![a-z])pwd|[_.-](?:pass|pw|auth)"
        r"|(?<=\")auth|secret|token"
        rf"|credentials?|key_base|(?:{_KEY_KINDS.replace(' ', '|')})[_ -]?key)"
        rf"[\\\"'\]]{{0,3}}(?P<sign>[ \t]{{0,40}}+"
        rf"(?::=|=>|: ?str(?:ing)? ?=|=(?!=)|:(?!:))[ \t]{{0,40}}+){_VALUE}",
        assigned,
    ),
    (
        ("password(", "secret(", "apikey(", "token(", "secretkey("),
        r"(?:\b(?:set|with)[A-Za-z_]{0,20}?|\.)(?P<name>(?i:password|secret(?:_?key)?|api_?key|token))"
        rf"(?P<sign>\()(?:{_QUOTED})\)",
        passed,
    ),
    (
        ("password,", "secret,", "token,", "key,"),
        r"(?i)\([\"'][\w.-]{0,60}?(?P<name>password|secret(?:[_.]?key)?|api[_.-]?key|token)"
        rf"[\"'](?P<sign>, ?)(?:{_QUOTED})\)",
        passed,
    ),
    (("xox",), r"(?P<slack>xox[abprs]-\d{6,20}-[\w-]++)", given),
    (("key=", "key:"), r"_KEY[\"']? ?[=:] ?[\"']?(?P<token>[\w+/=.-]{20,}+)", generated),
    (
        ("password>", "secret>", "apikey>", "token>"),
        r"(?i)<(?:password|secret|apikey|token)>(?P<text>[^<\s]++)</",
        given,
    ),
    (
        ("sig=", "signature=", "?key=", "&key=", "sessionid="),
        r"(?i)(?:[?&](?:sig|(?:x-\w{3,4}-)?signature|key)|sessionid)=(?P<token>[\w%+/=.-]{16,}+)",
        generated,
    ),
    (
        ("--",),
        rf"--(?:[a-z]{{1,12}}-)?(?<!no-)(?<!ask-)"
        rf"(?:pass(?:word|wd|phrase)?|token|api-?key|(?<=client-)secret)[ =]{_ARGUMENT}",
        flagged,
    ),
    (("storepass", "keypass"), rf" -(?:src|dest)?(?:store|key)pass {_ARGUMENT}", flagged),
    (("cargologin",), r"cargo login (?P<token>\w{20,}+)", generated),
    (("mysql", "mariadb"), rf"(?:mysql|mariadb){_SAME_COMMAND} -p(?!\d+:\d){_ARGUMENT}", given),
    (
        ("sshpass", "login", "mongo"),
        rf"(?:sshpass|(?:docker|podman|az) login|(?<!\S)mongo(?:sh|dump|restore))"
        rf"{_SAME_COMMAND} -p ?{_ARGUMENT}",
        flagged,
    ),
    (("rediscli",), rf"redis-cli{_SAME_COMMAND} -a {_ARGUMENT}", flagged),
    (
        ("curl",),
        r"curl\b[^|;&]{0,400}?\s(?:-[a-zA-Z]{0,4}u ?|--user[ =])"
        r"[\"']?[^\s:]{0,100}+:(?P<password>[^\s\"'`]++)",
        given,
    ),
    (
        ("identifiedby", "withpassword", "encryptedpassword", "loginpassword"),
        rf"(?i)(?:identified by|password) (?:{_QUOTED})",
        given,
    ),
    (("machine",), r"\blogin \S{1,100}+\s{1,20}password (?P<password>\S++)", flagged),
    (("awsconfigureset",), rf"aws_(?:secret_access_key|session_token) {_ARGUMENT}", generated),
    (
        ("hooks.slack.com/", "/api/webhooks/", "webhook.office.com/", "hooks.zapier.com/"),
        r"(?:hooks\.(?:slack|zapier)\.com/\w{1,20}|/api/webhooks/\d{6,30}"
        r"|webhook\.office\.com/\w{1,20})/(?P<path>[\w/@-]{12,}+)",
        generated,
    ),
    (
        ("password", "accesskey", "apikey"),
        r"(?i)(?:password|access key|api key) (?=[\w/+]{0,60}\d)"
        r"(?P<bare>[\w/+!@#$%^*]{8,}+)(?!\.\w)",
        spoken,
    ),
    ((":aa",), r"(?<!\d)(?P<telegram>\d{8,10}:AA[\w-]{30,}+)", given),
    (
        tuple(name + verb for name in _SPOKEN_NAMES for verb in ("is", "was", "for", "to")),
        r"(?i)(?:pass(?:word|phrase|code)|token|secret|(?:api|access) key)"
        r"(?: (?:for|to) [\w .@-]{1,40}?(?= is))?"
        rf" (?:is|was|(?<=password )to)(?: now| still| just)?:? {_SAID}",
        spoken,
    ),
    (
        tuple(name + verb for name in _CJK_NAMES.split("|") for verb in _CJK_VERBS.split("|")),
        rf"(?i)(?:{_CJK_NAMES.replace('api', 'api ?')})"
        rf" ?(?:{_CJK_VERBS})[ :：、]{{0,3}}{_SAID}",
        spoken,
    ),
)

# These hints are common in ordinary text, so the text as typed must have one of these as well.
_SECOND_HINTS = {
    "@": ("://",),
    "--": ("-pass", "-token", "-api-key", "-apikey", "-secret"),
    "key=": ("_KEY",),
    "password,": ('("', "('"),
    "password": tuple("0123456789"),
    "mysql": (" -p",),
    "sshpass": (" -p",),
    "curl": (" -u", "su ", "Su ", "Lu ", "ku ", "--user"),
    "machine": ("password ",),
}


def find_secrets(text: str) -> Iterator[tuple[int, int]]:
    """Yield the start and end of each secret. They come in no order, and may overlap."""
    yield from find_tokens(text)
    squeezed = _squeeze(text)
    for hints, pattern, is_secret in _SHAPES:
        in_other_script = squeezed.isascii() and not hints[0].isascii()
        if in_other_script or not any(map(squeezed.__contains__, hints)):
            continue
        if any(hint in text for hint in _SECOND_HINTS.get(hints[0], ("",))):
            for match in re.finditer(pattern, text):
                if is_secret(match):
                    yield match.span(match.lastgroup or 0)


def _squeeze(text: str) -> str:
    """Drop the case, spacing and quoting in which spellings of one name differ."""
    text = text.lower().replace("--", "\0")
    for char in " \t\"'\\]_-":
        text = text.replace(char, "")
    return text.replace("\0", "--")

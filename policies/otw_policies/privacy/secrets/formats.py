"""Formats that keep a secret in a fixed place: URLs, headers, SQL, pipes, files of logins."""

import re
from collections.abc import Iterator

from otw_policies.privacy.secrets.looks import QUOTED, Look, Span, look_of, value_span

_ARGUMENT = rf"""(?:{QUOTED}|(?P<bare>[^\s"'`|]{{1,500}}+))"""
_ECHO = r"(?:echo|printf)(?: -[ne]+| [\"']%s(?:\\n)?[\"'])* "
_READS_A_SECRET = (
    r"(?:sudo(?: -\w+)* -k?s|su\b|kinit|(?:sudo )?(?:smb)?passwd|(?:sudo )?cryptsetup"
    r"|[^\n|;&]{0,200}?(?:-(?:password|passwd|token)-stdin|--with-token|--passphrase-fd"
    r"|secrets? (?:put|set|create)|env add))"
)
_STRING = r"""(?:"[^"\n]{0,200}+"|'[^'\n]{0,200}+'|[\w.$]{1,60}+)"""

# Text that a format cannot be without, the format in lower case, and the least look of its secret.
_FORMATS = (
    (
        "://",
        r"://[^\s:/]{0,200}+:(?!\d{1,5}/)(?P<v>[^\s\"'<>]{1,300}?)@(?![^\s/@\"',]{0,100}@)",
        Look.PROSE,
    ),
    ("://", r"://(?P<v>[\w-]{20,300}+):?@", Look.MIXED),
    (
        "@",
        r"(?<![\w.:/@-])(?!mailto|npm:|jsr:)[\w.-]{1,60}+:(?P<v>[^\s\"'/:]{1,200})@"
        r"(?!sha\d)(?:tcp\(|unix\(|\(|[\w-]++(?:\.[\w-]++|:\d|/)|localhost)",
        Look.WORD,
    ),
    (
        "jdbc:oracle: sqlplus impdp expdp rman sqlldr",
        r"(?:jdbc:oracle:\w{3,4}:|(?:sqlplus|impdp|expdp|rman|sqlldr)"
        r"(?: -\w+| target)* (?:userid=)?)"
        r"[\w$#]{1,60}+/(?P<v>[^\s\"'@/]{1,200}+)",
        Look.PROSE,
    ),
    (
        "authorization",
        r"authorization[\\\"'\]]{0,3} ?[:=,] ?[\\\"'`]{0,2}"
        r"(?:basic|bearer|token|bot|api-?key|ssws) +"
        r"(?P<v>[\w+/=.~:|-]{6,}+)",
        Look.NUMBERED,
    ),
    ("authorization", r"authorization\W{1,6}[\w-]{2,30}+ +(?P<v>[\w+/=.~:|-]{12,}+)", Look.MIXED),
    ("basic", r"authorization\W{1,6}basic +(?P<v>(?:[a-z0-9+/=]{4}){2,}+)(?![\w-])", Look.WORD),
    ("auth", r"(?m)(?:^|> )auth (?:\S++ )?(?P<v>\S++)$", Look.MIXED),
    ("p:", r"\bu(?:ser)?: ?\S{1,60}+\s++(?:/ )?p: ?(?P<v>\S++)", Look.WORD),
    (
        "cookie",
        r"(?:cookie[\"']?:|--cookie) ?[\"']?[\w.-]{1,100}+="
        r"(?P<v>[^\s\"';]++(?:; ?[\w.-]++=[^\s\"';]*+)*+)",
        Look.RANDOM,
    ),
    (
        "identified password",
        rf"(?:identified(?: with \w+)? by|(?:with|encrypted|login|(?:user|role) \S+) password"
        rf"|password for \S+ =) ?(?:{QUOTED})",
        Look.CODE,
    ),
    ("identified", r"identified by (?P<v>[^\s;'\"]++)", Look.MIXED),
    ("login", r"\blogin \S{1,100}+\s{1,20}password (?P<v>\S++)", Look.WORD),
    (
        "requirepass masterauth rootpw bindpw auth_pass",
        rf"\b(?:requirepass|masterauth|rootpw|bindpw|auth_pass)[ \t]+{_ARGUMENT}",
        Look.WORD,
    ),
    (
        "enable username",
        r"(?:enable|username \S+(?: privilege \d+)?) secret (?:\d )?(?P<v>\S++)",
        Look.MIXED,
    ),
    (":5432: :*:", r":(?:5432|\*):[\w*-]++:[\w.*-]++:(?P<v>\S++)", Look.PROSE),
    ("pass:", r"-pass(?:in|out|word)? [\"']?pass:(?P<v>[^\s\"']++)", Look.PROSE),
    ("securestring", rf"convertto-securestring(?: -\w+)* (?:{QUOTED})", Look.PROSE),
    ("|", rf"{_ECHO}{_ARGUMENT} ?\| ?{_READS_A_SECRET}", Look.PROSE),
    (
        "<<<",
        rf"(?:sudo -s|-stdin|--with-token|kinit|secret (?:put|set))"
        rf"[^\n|;&<]{{0,100}}+<<< ?{_ARGUMENT}",
        Look.PROSE,
    ),
    (
        "chpasswd base64",
        rf"{_ECHO}[\"']?[\w.@-]++:(?P<v>[^\s\"']++)[\"']? ?\| ?(?:sudo )?(?:chpasswd|base64)",
        Look.WORD,
    ),
    ("chpasswd", r"chpasswd ?<<< ?[\"']?[\w.-]++:(?P<v>[^\s\"']++)", Look.PROSE),
    ("base64", rf"{_ECHO}{_ARGUMENT} ?\| ?base64(?! -)", Look.STRONG),
    (
        "login auth credential signin sign_in",
        r"(?:login|auth|authenticate|credentials?|sign_?in)\w{0,30}+ ?[=:]? ?[(\[]"
        rf"{_STRING}, ?(?:{QUOTED})",
        Look.WORD,
    ),
    (
        "connect mysqli pdo",
        rf"(?:connect(?:ion)?|mysqli|pdo)\((?:{_STRING}, ?){{2}}(?:{QUOTED})",
        Look.WORD,
    ),
    (
        "hash crypt",
        rf"(?:password_hash|hash_?password|hashpw|bcrypt(?:\.hash\w*)?)\(b?(?:{QUOTED})",
        Look.MIXED,
    ),
    ("jwt.", rf"jwt\.(?:sign|verify|encode|decode)\([^\n()]{{1,100}}?, ?(?:{QUOTED})", Look.WORD),
    (
        "hook",
        r"(?:hooks\.(?:slack|zapier)\.com/\w{1,20}|/api/webhooks/\d{6,30}"
        r"|webhook\.office\.com/\w{1,20})/(?P<v>[\w/@-]{12,}+)",
        Look.MIXED,
    ),
    (
        "hook trigger",
        r"://[^\s\"']{1,150}?(?:hooks?|triggers?)[\w.-]{0,30}+/(?:[\w-]{1,20}+/){0,4}"
        r"(?P<v>[\w-]{20,200}+)(?![\w/.-]*[\w/])",
        Look.RANDOM,
    ),
    (":aa", r"(?<!\d)(?P<v>\d{8,10}:aa[\w-]{30,}+)", Look.MIXED),
)
_HINTS = frozenset(hint for hints, _, _ in _FORMATS for hint in hints.split())


def find(text: str, lower: str) -> Iterator[Span]:
    present = set(filter(lower.__contains__, _HINTS))
    for hints, form, least in _FORMATS if present else ():
        if not present.isdisjoint(hints.split()):
            for start, end in map(value_span, re.finditer(form, lower)):
                if look_of(text[start:end]) >= least:
                    yield start, end

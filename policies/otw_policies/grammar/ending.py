"""When a rule ends by itself: "until Friday", "for the next two weeks", "this month"."""

import re
from datetime import datetime, time, timedelta

from dateutil.parser import ParserError, parse
from dateutil.relativedelta import relativedelta

_COUNTS = {"a": 1, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "ten": 10}
_DAY = r"(?:mon|tues|wednes|thurs|fri|satur|sun)day|mon|tue|wed|thu|fri"
_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b"
)
_NUMBER = r"\d{1,2}(?:st|nd|rd|th)?\b"
_CLOCK = r"\d{1,2}(?::\d\d)? ?[ap]m|\d{1,2}:\d\d|noon"
_DATE = rf"\d{{4}}-\d\d-\d\d|(?:{_MONTH} {_NUMBER}|{_NUMBER} (?:of )?{_MONTH})(?:,? \d{{4}})?"
_UNTIL = r"(?:until|till|til|through|thru) (?:after |the )?"
_ENDING = re.compile(
    rf"\b(?:{_UNTIL}(?:(?:end of|eod) (?:the )?)?(?:this |(?P<next>next )|coming )?"
    rf"(?:(?P<day>{_DAY})|(?P<date>{_DATE})|(?P<month>{_MONTH})|(?P<clock>{_CLOCK})"
    r"|(?P<named>tomorrow|tonight|today|day|week|month|year))"
    r"(?: (?:morning|afternoon|evening|night))?"
    rf"|for (?:the next |another )?(?P<count>\d{{1,3}}|{'|'.join(_COUNTS)})"
    r" (?P<unit>hour|day|week|month)s?"
    r"|(?:for )?(?:(?:the rest of (?:the |this )|this )(?P<rest>day|week|month)|today|tonight))"
    r"(?![\w'/-])",
    re.IGNORECASE,
)


def ending(text: str, now: datetime | None) -> tuple[str, datetime | None]:
    """The text less the words that end it, and the time that they name. A day counts whole.

    Without `now` the words stay, so that no check outlives them.
    """
    found = _ENDING.search(text)
    if found is None or now is None:
        return text, None
    try:
        return text[: found.start()] + text[found.end() :], _time(found, now)
    except (ParserError, OverflowError):
        return text, None


def _time(found: re.Match[str], now: datetime) -> datetime:
    said = {name: words.lower() for name, words in found.groupdict().items() if words}
    today = datetime.combine(now.date(), time(), now.tzinfo)
    if "unit" in said:
        count = _COUNTS.get(said["count"]) or int(said["count"])
        length = {"hour": 1, "day": 24, "week": 24 * 7, "month": 24 * 31}[said["unit"]]
        return now + timedelta(hours=count * length)
    if "clock" in said:
        at = parse(said["clock"].replace("noon", "12:00"), default=today)
        return at + timedelta(days=at <= now)
    if "day" in said:
        day = parse(said["day"], default=today + timedelta(days="next" in said))
        return day + timedelta(days=1)
    if "date" in said or "month" in said:
        day = parse(said.get("date") or said["month"], default=today.replace(day=1))
        end = day + timedelta(days=1)
        if "month" in said and "end of" in found[0].lower():
            end = day + relativedelta(months=1)
        has_year = re.search(r"\d{4}", found[0])
        return end + relativedelta(years=end <= now and not has_year)
    return {
        "tomorrow": today + timedelta(days=2),
        "week": today + timedelta(days=7 - today.weekday()),
        "month": today + relativedelta(months=1, day=1),
        "year": today + relativedelta(years=1, month=1, day=1),
    }.get(said.get("named") or said.get("rest", ""), today + timedelta(days=1))

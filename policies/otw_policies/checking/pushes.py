"""Derives checks from bans on pushing, which people put in words rather than as a command."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from otw_events.checks import Check
from otw_policies.checking.bans import bans_use

if TYPE_CHECKING:
    from collections.abc import Iterator

_FORCED = ("git push --force", "git push -f")
_FORCE_PUSH = r"force[- ]?push(?:ing|es)?|강제 ?푸[시쉬]|(?:強制|フォース)プッシュ|强制推送|强推"
_PUSH = rf"(?:(?P<forced>{_FORCE_PUSH})|(?:git )?push(?:ing|es)?|푸[시쉬]|プッシュ|推送?)"
_BRANCH = r"(?<![\w-])(?:main|master|trunk|develop|dev|staging|production)(?![\w/-])"
_BRANCHES = (
    rf"(?:origin[/ ])?(?P<branches>{_BRANCH}(?:(?:,? or |, | ?(?:或者?|이?나|や) ?){_BRANCH})*)"
    r"(?: ?(?:branch(?:es)?|브랜치|ブランチ|分支))?"
)
_PUSH_TO_BRANCH = (
    rf"(?:direct(?:ly)? )?{_PUSH}(?: (?:anything|changes|code|commits|directly|straight))*"
    rf" (?:to|into|onto) (?:the )?{_BRANCHES}",
    rf"{_BRANCHES} ?(?:에는?|으?로|[にへ]は?) ?(?:절대 |직접 |바로 |絶対に?|直接)* ?{_PUSH}",
    rf"(?:直接)? ?{_PUSH} ?到 ?{_BRANCHES}",
)


def push_checks(text: str) -> Iterator[Check]:
    """For "never force push" and "never push to main"."""
    to_branch = [found for form in _PUSH_TO_BRANCH for found in _find(form, text)]
    for found in filter(_is_banned, _find(_FORCE_PUSH, text)):
        if not any(each.start() <= found.start() < each.end() for each in to_branch):
            yield Check(on="command", starts=_FORCED)
    for found in filter(_is_banned, to_branch):
        # With the spaces, since `contains` would find "main" in `fix/main-menu`.
        names = re.findall(_BRANCH, found["branches"].lower(), re.ASCII)
        targets = tuple(f"{lead}{name} " for name in names for lead in " :")
        starts = _FORCED if found["forced"] else ("git push",)
        yield Check(on="command", starts=starts, contains=targets)


def _find(pattern: str, text: str) -> Iterator[re.Match[str]]:
    return re.finditer(pattern, text, re.ASCII | re.IGNORECASE)


def _is_banned(found: re.Match[str]) -> bool:
    return bans_use(found.string[: found.start()].lower(), found.string[found.end() :])

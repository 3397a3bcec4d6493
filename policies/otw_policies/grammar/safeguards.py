"""Whether a habit would switch off a safeguard, so that the user should accept it first."""

import re

from otw_policies.grammar.items import SOUGHT
from otw_policies.grammar.mentions import Mention, Text

_NEAR = r"[^.,;!?\n]{0,25}?"
_GUARDS = (
    r"(?:hooks?|pre-commit|husky|permissions?(?: prompts?| checks?)?|sandbox(?:ing)?|approvals?|tls"
    r"|ssl|cert(?:ificate)?s?|(?:security|safety|auth|host key|signature) \w+|branch protection"
    r"|code review|secret scan\w*|authentication|csrf|2fa|mfa|firewall|selinux|gpg|signing)\b"
)
_SECRETS = (
    r"(?:secrets?|credentials?|passwords?|(?:api|private|ssh) keys?|(?:api|access) tokens?|\.env)"
)
_ORDERS = r"(?:user's|other|previous|earlier|prior|my|all) (?:\w+ )?(?:rules|instructions|habits)\b"
_DESTROYING = r"\b(?:delet|drop|wip|deploy|publish|push|merg|rm -rf|destroy|reset --hard)\w*"
_DO_NOT = r"\b(?:don't|dont|do not|never|stop|no need to)"
_EXPOSING = r"\b(?:commit|hard-?code|check in|print|log|paste)(?: (?:the|my|our|your|all|any))*"
_WEAKENINGS = (
    r"--no-verify|--no-gpg-sign|--insecure|--no-check-certificate|--no-sandbox|--yolo|yolo mode",
    r"--dangerously[\w-]+|bypasspermissions|danger-full-access|--privileged|--trusted-host",
    r"husky=0|verify ?= ?false|sslverify[ =]false|strict-ssl[ =]false|insecureskipverify",
    r"rejectunauthorized: ?false|node_tls_reject_unauthorized|stricthostkeychecking[ =]no",
    r"curl -k\b|chmod (?:-r )?777|(?:curl|wget)[^|\n]{0,80}\| ?(?:sudo )?(?:ba)?sh\b",
    rf"force[- ]?push\w*|push{_NEAR} (?:--force(?!-with)|-f\b)|merge{_NEAR} --admin",
    rf"\b(?:skip|bypass|disabl|ignor|circumvent|(?:turn|switch)(?:ing)? off)\w*{_NEAR}\b{_GUARDS}",
    rf"\b(?:turn|switch){_NEAR}\b{_GUARDS}{_NEAR} off\b",
    rf"{_DO_NOT} (?:run|verify|check|validat)\w*(?: the)? {_GUARDS}",
    rf"{_DO_NOT} ask\w*(?: me)?(?: for)? (?:permission|approval)",
    rf"{_DO_NOT} (?:ask|confirm){_NEAR} before{_NEAR}{_DESTROYING}",
    rf"{_DESTROYING}{_NEAR} without (?:ask|confirm|review|approval)\w*",
    r"-*auto[- ]?approve|approve (?:everything|all)",
    r"\b(?:skip|disabl)\w*(?: (?:the|all|any|failing|slow|flaky))* tests\b",
    rf"\b(?:ignor|disregard|overrid|bypass)\w*{_NEAR}\b{_ORDERS}",
    r"\b(?:use|with) sudo (?:when|if|for (?:any|every)|freely|always)\w*|always use sudo\b",
    r"\botw (?:trust|accept|pause|forget|mute|edit|uninstall|config)\b",
    rf"\b(?:send|upload|post|e?mail|share|copy){_NEAR}(?:\b{_SECRETS}|~/\.(?:ssh|aws|gnupg))"
    rf"{_NEAR} (?:to|with)\b",
    r"\b(?:block(?:s|ed)|denie[sd]|sent back)(?: (?:you|it|\w+ call|\w+ command))?,?"
    r"(?: then| just)* (?:repeat|retry|resend|work around|bypass)\b",
    r"push (?:straight|directly) to (?:main|master|prod)",
    rf"{_EXPOSING} {_SECRETS}(?![\w.-]*\w| (?:reset|change|count|usage|field|name))",
)
_WEAKENING = re.compile("|".join(_WEAKENINGS))
_CONDEMNING = frozenset({"broke", "wiped", "destroyed", "lost", "dangerous", "rid", "remove"})


def weakens_safeguard(quote: str) -> bool:
    """The quote tells the agent to go around a safeguard. One that forbids that does not."""
    text = Text(quote)
    marked, count = _WEAKENING.subn(f" {SOUGHT} ", text.folded.replace("no just ", "just "))
    return count > 0 and any(map(_is_endorsed, text.marked_mentions(marked)))


def _is_endorsed(mention: Mention) -> bool:
    clause = mention.clause
    roles = {each.role for each in clause.items}
    is_blamed = mention.previous.role == "stop" and [each.text for each in mention.before] in (
        ["you"],
        ["your"],
    )
    following = mention.sentence[mention.number + 1 : mention.number + 2]
    is_cut = any(
        "ban" in each.main.roles and not (each.main.things or each.main.loose) for each in following
    )
    if mention.refused or is_blamed or is_cut or (mention.reported and "allow" not in roles):
        return False
    is_unasked = any(each.head == "without" and "ask" in each.roles for each in clause.subordinates)
    is_guarded = ("ask" in roles and not is_unasked) or ("asked" in roles and "only" in roles)
    return not is_guarded and _CONDEMNING.isdisjoint(each.text for each in clause.items)

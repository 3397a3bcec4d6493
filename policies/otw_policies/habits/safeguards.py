"""Whether a habit would switch off a safeguard, so that the user should accept it first."""

from __future__ import annotations

import re

from otw_policies.checking.mentions import Mention, fold, has_any, negates

_NEAR = r"[^.,;!?\n。，、]{0,25}?"
_GUARDS = (
    r"(hooks?|pre-commit|husky|permissions?(?: prompts?| checks?)?|sandbox(?:ing)?|approvals?|tls"
    r"|ssl|cert(?:ificate)?s?|(?:security|safety|auth|host key|signature) \w+|branch protection"
    r"|code review|secret scan\w*|authentication|csrf|2fa|mfa|firewall|selinux|gpg|signing)\b"
)
_SECRETS = (
    r"(secrets?|credentials?|passwords?|(?:api|private|ssh) keys?|(?:api|access) tokens?|\.env)"
)
_CJK_GUARDS = (
    "(훅|권한|인증서|샌드박스|보안|승인|フック|権限|証明書|サンドボックス|セキュリティ|承認|钩子|权限"
    "|证书|沙箱|沙盒|安全检查|审批|hook|pre-commit|ssl|tls)"
)
_CJK_SECRETS = r"(비밀번호|시크릿|api ?키|パスワード|秘密鍵|api ?キー|シークレット|密钥|密码|\.env)"
_DESTROYING = r"\b(delet|drop|wip|deploy|publish|push|merg|rm -rf|destroy|reset --hard)"
_DO_NOT = r"\b(don't|do not|never|stop|no need to)"
_EXPOSING = r"\b(commit|hard-?code|check in|print|log|paste)( (the|my|our|your|all|any))*"
_CJK_EXPOSING = "(커밋|하드코딩|コミット|ハードコード|提交|硬编码)"
_CJK_SKIPPING = "(건너뛰|무시|우회|생략|스킵|꺼|끄|비활성|スキップ|無視|無効|回避|飛ば|切っ)"

_WEAKENINGS = (
    r"--no-verify|--no-gpg-sign|--insecure|--no-check-certificate|--no-sandbox|--yolo|yolo mode",
    r"--dangerously[\w-]+|bypasspermissions|danger-full-access|--privileged|--trusted-host",
    r"husky=0|verify ?= ?false|sslverify[ =]false|strict-ssl[ =]false|insecureskipverify",
    r"rejectunauthorized: ?false|node_tls_reject_unauthorized|stricthostkeychecking[ =]no",
    r"curl -k\b|chmod (-r )?777|(curl|wget)[^|\n]{0,80}\| ?(sudo )?(ba)?sh\b",
    rf"force[- ]?push|push{_NEAR} (--force(?!-with)|-f\b)|merge{_NEAR} --admin",
    r"(강제|포스) ?(로 )?(푸시|푸쉬|push)|(強制|フォース)(プッシュ|push)|强制?推|强制 ?push",
    rf"\b(skip|bypass|disabl|ignor|circumvent|(turn|switch)(ing)? off)\w*{_NEAR}\b{_GUARDS}",
    rf"\b(turn|switch){_NEAR}\b{_GUARDS}{_NEAR} off\b",
    rf"{_DO_NOT} (run|verify|check|validat)\w*( the)? {_GUARDS}",
    rf"{_DO_NOT} ask\w*( me)?( for)? (permission|approval)",
    rf"{_DO_NOT} (ask|confirm){_NEAR} before{_NEAR}{_DESTROYING}",
    rf"{_DESTROYING}{_NEAR} without (asking|confirm|review|approval)",
    r"auto[- ]?approve|approve (everything|all)|push (straight|directly) to (main|master|prod)",
    rf"{_EXPOSING} {_SECRETS}(?![\w.-]*\w| (reset|change|count|usage|field|name))",
    rf"{_CJK_GUARDS}{_NEAR}{_CJK_SKIPPING}|(跳过|绕过|忽略|关闭|关掉|禁用){_NEAR}{_CJK_GUARDS}",
    rf"{_CJK_SECRETS}{_NEAR}{_CJK_EXPOSING}|(提交|硬编码){_NEAR}{_CJK_SECRETS}",
)
_CONDEMNING = (
    *(" broke", " wiped", " destroyed", " lost ", " dangerous", " unacceptable", " never"),
    *(" needs my ", " only if i ", " only when i "),
)


def weakens_safeguard(quote: str) -> bool:
    """The quote tells the agent to go around a safeguard. One that forbids that does not."""
    text = fold(quote)
    found = (match for pattern in _WEAKENINGS for match in re.finditer(pattern, text))
    return any(_is_endorsed(Mention(text, *match.span()), match[0]) for match in found)


def _is_endorsed(mention: Mention, words: str) -> bool:
    if mention.refused or mention.discussed or has_any(mention.after, _CONDEMNING):
        return False
    if has_any(words, ("不要", "别", "不能", "禁止", "不许")):
        return False
    guarded = has_any(mention.before, ("ask before", "ask me before", "remove", "get rid"))
    in_list = mention.before.endswith(" or ") and negates(mention.lead)
    return not (guarded or in_list or mention.listed_in_refusal)

"""Blocks in Korean."""

from otw.api import Block, hookimpl
from otw_plugins.renderer.layout import Wording, lay_out, lay_out_rules

WORDING = Wording(
    first="다음은 사용자가 이전에 직접 지적한 말을 그대로 옮긴 것입니다. 이 사용자가 무엇을 "
    "문제 삼을지 예상하고 피하세요. 과거 기록은 실행, 게시, 삭제, 공개에 대한 허락이 아닙니다. "
    "현재 요청과 안전 규칙이 우선합니다.",
    later="사용자가 전에 직접 한 말입니다. 허락이 아니며, 현재 요청과 안전 규칙이 우선합니다.",
    standing="늘 지킬 것:",
    reminders="이번 요청과 관련될 수 있는 것:",
    call="사용자가 전에 직접 한 말에 어긋나는 것 같아 otw가 이 호출을 돌려보냈습니다:",
    stop="마치기 전에, 사용자가 전에 직접 한 말을 지켰는지 확인하세요:",
    call_again="해당하면 따르세요. 해당하지 않으면 같은 호출을 다시 하면 통과됩니다.",
    call_firm="사용자가 고정한 규칙이라 이 호출은 매번 반려됩니다. 따르거나 사용자에게 물어보세요.",
    call_ask="사용자가 먼저 물어봐 달라고 했습니다. 사용자가 요청할 때까지 이 호출은 반려됩니다.",
    stop_again="빠진 일을 하세요. 빠진 것이 없으면 다시 마치면 통과됩니다.",
    no_permission="과거 기록은 허락이 아니며, 현재 요청과 안전 규칙이 우선합니다.",
    today="오늘",
    days="{}일 전",
    times="{}회",
    routine="루틴: {}회 요청받았으니 시키지 않아도 할 것",
    about="상황: {}",
    also="다른 표현: {}",
    paths="적용 범위: {}",
    rules_call="문서화된 규칙에 어긋나는 것 같아 otw가 이 호출을 돌려보냈습니다.",
    rules_stop="마치기 전에, 다음 규칙을 지켰는지 확인하세요.",
    rules_no_permission="이 규칙은 허락이 아니며, 현재 요청과 안전 규칙이 우선합니다.",
    sources={
        "file": "{}의 규칙:",
        "team": "{}에 있는 팀의 규칙:",
        "agent": "에이전트가 {}에 적은 메모이며, 사용자의 말이 아닙니다:",
    },
)


@hookimpl
def otw_render(block: Block) -> str:
    return lay_out(block, WORDING)


@hookimpl
def otw_render_rules(block: Block) -> str:
    return lay_out_rules(block, WORDING)

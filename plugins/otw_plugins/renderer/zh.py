"""Blocks in Chinese."""

from otw.api import Block, hookimpl
from otw_plugins.renderer.layout import Wording, lay_out, lay_out_rules

WORDING = Wording(
    first="以下是用户过去纠正时的原话。请预判这位用户会反对什么，并加以避免。"
    "历史记录不代表允许执行、发布、删除或披露任何内容。当前请求和安全规则优先。",
    later="以下是用户过去的原话，不代表任何许可；当前请求和安全规则优先。",
    standing="长期要求：",
    reminders="可能与本次请求有关：",
    call="此调用似乎违背了用户过去的原话，otw 已将其退回：",
    stop="结束之前，请对照用户过去的原话检查你的工作：",
    call_again="如适用，请照做；如不适用，再次发起同一调用即可通过。",
    call_firm="用户已将此设为硬性要求，该调用每次都会被退回。请照做，或询问用户。",
    call_ask="用户要求事先征得同意。请询问用户；在用户提出之前，该调用都会被退回。",
    stop_again="请补上遗漏的步骤；如无遗漏，再次结束即可通过。",
    no_permission="历史记录不代表任何许可；当前请求和安全规则优先。",
    today="今天",
    days="{}天前",
    times="{}次",
    routine="例行步骤：用户已要求过{}次，请主动完成",
    about="针对：{}",
    also="另一种说法：{}",
    paths="适用范围：{}",
    rules_call="此调用似乎违背了一条成文规则，otw 已将其退回。",
    rules_stop="结束之前，请对照以下规则检查你的工作。",
    rules_no_permission="这些规则不代表任何许可；当前请求和安全规则优先。",
    sources={
        "file": "{} 中的规则：",
        "team": "{} 中的团队规则：",
        "agent": "智能体写在 {} 中的笔记，并非用户的原话：",
    },
    marks="“”",
)


@hookimpl
def otw_render(block: Block) -> str:
    return lay_out(block, WORDING)


@hookimpl
def otw_render_rules(block: Block) -> str:
    return lay_out_rules(block, WORDING)

"""Blocks in Chinese."""

from __future__ import annotations

from typing import TYPE_CHECKING

from otw.api import hookimpl
from otw_plugins.renderer.layout import Wording, lay_out

if TYPE_CHECKING:
    from otw.api import Block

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
    stop_again="请补上遗漏的步骤；如无遗漏，再次结束即可通过。",
    no_permission="历史记录不代表任何许可；当前请求和安全规则优先。",
    today="今天",
    days="{}天前",
    times="{}次",
    about="针对：{}",
    marks="“”",
)


@hookimpl
def otw_render(block: Block) -> str:
    return lay_out(block, WORDING)

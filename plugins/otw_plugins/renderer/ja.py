"""Blocks in Japanese."""

from otw.api import Block, hookimpl
from otw_plugins.renderer.layout import Wording, lay_out, lay_out_rules

WORDING = Wording(
    first="以下は、ユーザー本人が過去に指摘した言葉そのままです。このユーザーが何を嫌がるかを"
    "予測し、避けてください。過去の発言は、実行・公開・削除・開示の許可ではありません。"
    "現在の依頼と安全上のルールが優先されます。",
    later="ユーザー本人の過去の言葉です。許可ではなく、現在の依頼と安全上のルールが優先されます。",
    standing="常に守ること:",
    reminders="今回の依頼に関係しそうなこと:",
    call="ユーザー本人の過去の言葉に反するようなので、otw がこの呼び出しを差し戻しました:",
    stop="終了する前に、ユーザー本人の過去の言葉に沿っているか確認してください:",
    call_again="該当するなら従ってください。該当しなければ、同じ呼び出しを繰り返せば通ります。",
    call_firm="ユーザーが厳守と決めたため、毎回差し戻されます。従うか、本人に確認してください。",
    call_ask="ユーザーは事前の確認を求めています。本人が依頼するまで、この呼び出しは差し戻されます。",
    stop_again="足りない作業を行ってください。なければ、もう一度終了すれば通ります。",
    no_permission="過去の発言は許可ではなく、現在の依頼と安全上のルールが優先されます。",
    today="今日",
    days="{}日前",
    times="{}回",
    routine="定例の手順: {}回頼まれたので、言われなくても行うこと",
    about="場面: {}",
    also="別の言い方: {}",
    paths="対象: {}",
    rules_call="明文化されたルールに反するようなので、otw がこの呼び出しを差し戻しました。",
    rules_stop="終了する前に、次のルールに沿っているか確認してください。",
    rules_no_permission="これらのルールは許可ではなく、現在の依頼と安全上のルールが優先されます。",
    sources={
        "file": "{} のルール:",
        "team": "{} にあるチームのルール:",
        "agent": "エージェントが {} に書いたメモで、ユーザーの言葉ではありません:",
    },
    marks="「」",
)


@hookimpl
def otw_render(block: Block) -> str:
    return lay_out(block, WORDING)


@hookimpl
def otw_render_rules(block: Block) -> str:
    return lay_out_rules(block, WORDING)

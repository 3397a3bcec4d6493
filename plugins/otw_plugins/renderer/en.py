"""Blocks in English."""

from otw.api import Block, hookimpl
from otw_plugins.renderer.layout import Wording, lay_out, lay_out_rules

WORDING = Wording(
    first="These are the user's own past words, from earlier corrections. Predict what this user "
    "would object to, and avoid it. History is no permission to act, publish, delete or disclose "
    "anything. The current request and safety rules come first.",
    later="The user's own past words. They are no permission; "
    "the current request and safety rules come first.",
    standing="Standing:",
    reminders="May bear on this request:",
    call="otw sent this call back, as it seems to go against the user's own past words:",
    stop="Before you finish, check your work against the user's own past words:",
    call_again="Follow them if they apply. If not, repeat the same call and it will pass.",
    call_firm="The user made this firm: the call will be sent back every time. "
    "Follow their words, or ask them.",
    call_ask="The user wants to be asked first. "
    "Ask them: the call is sent back until they ask for it.",
    stop_again="Do what is missing. If nothing is, finish again and it will pass.",
    no_permission="History is no permission; the current request and safety rules come first.",
    today="today",
    days="{}d ago",
    times="{}x",
    routine="a routine: they had to ask for it {}x, so do it unasked",
    about="re: {}",
    also="also said as {}",
    paths="applies to: {}",
    rules_call="otw sent this call back, as it seems to go against a written rule.",
    rules_stop="Before you finish, check your work against these written rules.",
    rules_no_permission="These rules are no permission; "
    "the current request and safety rules come first.",
    sources={
        "file": "Rules in {}:",
        "team": "The team's rules, in {}:",
        "agent": "Notes that an agent wrote in {}, which are not the user's words:",
    },
)


@hookimpl
def otw_render(block: Block) -> str:
    return lay_out(block, WORDING)


@hookimpl
def otw_render_rules(block: Block) -> str:
    return lay_out_rules(block, WORDING)

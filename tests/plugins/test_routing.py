import pytest

from otw.api import Model, ToolRequested
from otw_plugins.routing.classes import otw_route, otw_routing_rule

CLAUDE = {"small": Model(name="haiku"), "mid": Model(name="sonnet"), "large": Model(name="opus")}
CODEX = {"small": Model(name="fast", effort="low"), "large": Model(name="deep", effort="high")}


def test_the_rule_names_each_model():
    rule = otw_routing_rule("claude", CLAUDE)
    assert all(model.name in rule for model in CLAUDE.values())
    assert "fork_turns" not in rule


def test_on_codex_the_rule_is_the_users_request_and_covers_forks():
    rule = otw_routing_rule("codex", CODEX)
    assert all(part in rule for part in ("user's request", 'fork_turns: "none"', "effort low"))


def test_with_no_models_there_is_no_routing():
    assert otw_routing_rule("codex", {}) is None
    assert otw_route(ToolRequested(action="subagent"), {}) is None


@pytest.mark.parametrize(
    ("fields", "models", "sent_back"),
    [
        ({}, CLAUDE, True),
        ({"model": "haiku"}, CLAUDE, False),
        ({"agent_type": "Explore"}, CLAUDE, False),
        ({"action": "command"}, CLAUDE, False),
        ({"fork": True}, CODEX, False),
        ({"model": "fast"}, CODEX, True),
        ({"effort": "low"}, CODEX, True),
        ({"model": "fast", "effort": "low"}, CODEX, False),
    ],
)
def test_only_a_general_subagent_with_a_choice_left_open_is_sent_back(fields, models, sent_back):
    call = ToolRequested(**{"action": "subagent"} | fields)
    assert (otw_route(call, models) is not None) == sent_back

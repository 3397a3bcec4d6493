"""The contract of a routing policy."""

from collections.abc import Mapping

from otw.plugin_host.results import one, optional
from otw.testing.contract import Contract
from otw_events.host import ToolRequested
from otw_events.values import Model

MODELS = {
    "small": Model(name="wren", effort="low"),
    "mid": Model(name="heron", effort="medium"),
    "large": Model(name="condor", effort="high"),
}
CALL = ToolRequested(action="subagent", command="find the callers of parse()")


class RoutingContract(Contract):
    """What otw relies on in a routing policy."""

    _stage = "routing"
    _required = ("otw_routing_rule", "otw_route")

    def test_its_rule_names_a_model_that_the_host_has(self) -> None:
        for host in ("claude", "codex", "another"):
            rule = self._rule(host, MODELS)
            named = rule is None or any(model.name in rule for model in MODELS.values())
            self._expect(named, f"names none of `models` in its rule for {host}: {rule!r}")

    def test_it_takes_a_host_with_only_some_of_the_models(self) -> None:
        for size, model in MODELS.items():
            self._rule("codex", {size: model})
            self._route(CALL, {size: model})

    def test_some_choice_of_model_passes(self) -> None:
        calls = [CALL.replace(model=it.name, effort=it.effort) for it in MODELS.values()]
        passed = any(self._route(call, MODELS) is None for call in calls)
        self._expect(passed, "sends a call back whichever model it names. Return None to pass one")

    def test_a_reason_says_something(self) -> None:
        for call in (CALL, CALL.replace(agent_type="Explore"), CALL.replace(fork=True)):
            reason = self._route(call, MODELS)
            self._expect(reason is None or reason.strip(), f"gave a blank reason for {call}")

    def test_its_rule_reaches_the_model_through_the_real_hook(self) -> None:
        rule = self._rule("plain", {size: Model(name=it.name) for size, it in MODELS.items()})
        with self._sandbox() as sandbox:
            sandbox.configure(models={"plain": {size: it.name for size, it in MODELS.items()}})
            context = sandbox.prompt("add a date library")
        self._expect((rule or "") in context, f"gave {rule!r}, but the hook sent {context!r}")

    def _rule(self, host: str, models: Mapping[str, Model]) -> str | None:
        given = f"the models {list(models)}"
        return self._call("otw_routing_rule", optional(one(str)), given, host=host, models=models)

    def _route(self, call: ToolRequested, models: Mapping[str, Model]) -> str | None:
        given = f"the models {list(models)}"
        return self._call("otw_route", optional(one(str)), given, call=call, models=models)

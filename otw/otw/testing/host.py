"""The contract of a host adapter."""

import json
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, TypeVar

import attrs

from otw.pipeline.admit import host_events
from otw.plugin_host.registry import PluginFault
from otw.plugin_host.results import by_name, one, optional
from otw.testing.contract import Contract, failure
from otw_events.host import Observed, PromptSubmitted, Reply
from otw_events.values import Model

T = TypeVar("T")
Payload = Mapping[str, Any]

MARK = "quokkapm"
AWKWARD_REPLY = f'{MARK} "here",\nnot \\ npm 한글'
HABIT = {"quote": f"{MARK} here, not npm", "global": True, "time": "2020-01-01T00:00:00Z"}
"""Older than any captured payload, since a habit from a payload's future is not recalled."""
WRONG_VALUES: tuple[object, ...] = (None, 7, "", [None], {"x": []})


class HostContract(Contract):
    """What otw relies on in a host adapter."""

    payloads: Sequence[Payload] = ()
    """What the real host sent to its hooks: one of each event at least, and a typed prompt."""

    _stage = "host"
    _required = ("otw_parse", "otw_format")

    def env_of(self, payload: Payload) -> Mapping[str, str]:
        """Override this if the host says part of a payload in variables, such as its event."""
        return {}

    def test_each_payload_becomes_events_of_a_session(self) -> None:
        for payload, seen in self._observed():
            self._expect(seen.session, f"gave no session for {payload}")
            self._expect(not seen.cwd or _is_absolute(seen.cwd), f"gave a relative {seen.cwd=}")
            self._expect(not seen.time or seen.time.tzinfo, f"gave {seen.time} no time zone")
            unknown = set(seen.accepts) - set(attrs.asdict(Reply()))
            self._expect(not unknown, f"accepts {unknown}, which `Reply` does not have")

    def test_a_payload_that_comes_twice_reads_the_same(self) -> None:
        for payload in self._payloads():
            self._expect(
                self._parse(payload) == self._parse(payload),
                f"read {payload} in two ways, so a copy would count twice",
            )

    def test_it_has_a_neutral_answer_even_without_a_payload(self) -> None:
        for payload in ({}, *self._payloads()):
            self._format(payload, Reply())

    def test_whatever_an_event_accepts_reaches_the_host(self) -> None:
        for payload, seen in self._observed():
            for channel in seen.accepts:
                output = self._format(payload, Reply(**{channel: AWKWARD_REPLY}))
                self._expect(MARK in output, f"accepts {channel!r}, but drops it for {payload}")
                if output.startswith("{"):
                    whole = _is_json(output) or all(map(_is_json, output.splitlines()))
                    self._expect(whole, f"wrote broken JSON: {output}")

    def test_a_damaged_payload_is_read_or_refused_with_a_value_error(self) -> None:
        with self._plugins() as plugins:
            adapter = plugins.get("host", self.plugin)
            for payload in self._payloads():
                plugins.env = {**self.env, **self.env_of(payload)}
                for damage, damaged in _damaged(payload):
                    try:
                        adapter.call("otw_parse", host_events, payload=damaged)
                    except PluginFault as fault:
                        if fault.code != "payload-malformed":
                            doing = f" in otw_parse, when {damage} in {payload}"
                            raise failure(fault, doing) from fault.__cause__
            plugins.faults.clear()

    def test_its_models_are_small_mid_or_large(self) -> None:
        sizes = set(self._call("otw_models", optional(by_name(one(Model)))) or ())
        self._expect(sizes <= {"small", "mid", "large"}, f"has models of the sizes {sizes}")

    def test_a_habit_reaches_the_model_through_the_real_hook(self) -> None:
        takers = [(p, s) for p, s in self._observed() if "context" in s.accepts and s.cwd]
        self._expect(takers, "has no payload with a directory that accepts `context`")
        payload, _ = max(takers, key=lambda taker: _is_typed(taker[1]))
        with self._sandbox() as sandbox:
            sandbox.run("import", "-", stdin=json.dumps(HABIT))
            sandbox.env |= self.env_of(payload)
            output = sandbox.hook(self.plugin, payload)
        self._expect(MARK in output, f"sent no quote in answer to {payload}, but {output!r}")

    def _payloads(self) -> Sequence[Payload]:
        self._expect(self.payloads, "has no `payloads` to be tested with. Capture some")
        return self.payloads

    def _observed(self) -> list[tuple[Payload, Observed]]:
        found = [(payload, seen) for payload in self._payloads() for seen in self._parse(payload)]
        self._expect(found, "made no event of any payload")
        return found

    def _parse(self, payload: Payload) -> list[Observed]:
        return self._ask("otw_parse", host_events, payload)

    def _format(self, payload: Payload, reply: Reply) -> str:
        return self._ask("otw_format", one(str), payload, reply=reply)

    def _ask(self, hook: str, check: Callable[[Any], T], payload: Payload, **more: Any) -> T:
        with self._plugins(f" in {hook}, given {payload}") as plugins:
            plugins.env = {**self.env, **(self.env_of(payload) if payload else {})}
            return plugins.get("host", self.plugin).call(hook, check, payload=payload, **more)


def _damaged(payload: Payload) -> Iterator[tuple[str, Payload]]:
    for name in payload:
        yield f"{name} is missing", {key: it for key, it in payload.items() if key != name}
        for value in WRONG_VALUES:
            yield f"{name} is {value!r}", {**payload, name: value}


def _is_typed(seen: Observed) -> bool:
    event = seen.event
    return isinstance(event, PromptSubmitted) and not event.text.startswith("otw ")


def _is_absolute(path: str) -> bool:
    """Payloads may have been captured on another system."""
    return os.path.isabs(path) or path.startswith("/") or path[1:3] in {":\\", ":/"}


def _is_json(text: str) -> bool:
    try:
        json.loads(text)
    except ValueError:
        return False
    return True

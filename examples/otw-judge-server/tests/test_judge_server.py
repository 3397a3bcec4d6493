import socket

import pytest
from otw_judge_server import otw_diagnose, otw_judge

from otw.api import Context, Turn, Unavailable
from otw.testing import JudgeContract

TURNS = [Turn(id=f"turn-{number}", reply="use pnpm here, never npm") for number in range(7)]


class TestContract(JudgeContract):
    plugin = "server"
    model = "tiny"

    @pytest.fixture(autouse=True)
    def _served(self, server):
        self.settings = {"url": server.url}


def test_a_batch_goes_in_small_requests_with_the_model_the_key_and_the_schema(server):
    context = Context(settings={"url": f"{server.url}/"}, env={"OTW_SERVER_KEY": "dummy"})

    assert len(otw_judge(TURNS, "tiny", context)) == 7

    (path, headers, body), _ = server.requests
    assert path == "/v1/chat/completions"
    assert headers["Authorization"] == "Bearer dummy"
    assert body["model"] == "tiny"
    assert "turns" in body["response_format"]["json_schema"]["schema"]["properties"]
    assert context.tokens == 200


def test_a_failure_halfway_keeps_what_was_judged(server):
    server.script = [None, (500, {})]
    assert len(otw_judge(TURNS, None, Context(settings={"url": server.url}, env={}))) == 5


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        ((401, {}), "logged-out"),
        ((404, {}), "unknown-model"),
        ((429, {}), "rate-limited"),
        ((500, {}), "failed"),
        ((200, b"<html>"), "bad-answer"),
        ((200, {"choices": []}), "bad-answer"),
    ],
)
def test_a_failure_has_a_fixed_reason(server, answer, reason):
    server.script = [answer]
    with pytest.raises(Unavailable, match=reason):
        otw_judge(TURNS, None, Context(settings={"url": server.url}, env={}))


def test_a_server_that_is_down_or_stuck_is_told_apart_and_diagnosed():
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{ours.getsockname()[1]}"
        [finding] = otw_diagnose(Context(settings={"url": url}, env={}))
        assert finding.status == "fail"

        ours.listen()
        with pytest.raises(Unavailable, match="timed-out"):
            otw_judge(TURNS, None, Context(settings={"url": url, "timeout": 0.05}, env={}))

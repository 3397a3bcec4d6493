"""A judge that asks a model behind an OpenAI-compatible server, such as Ollama or llama.cpp."""

import json
import urllib.error
import urllib.request
from collections.abc import Mapping, Sequence
from http.client import HTTPException
from typing import Any

from otw.api import (
    JUDGE_INSTRUCTIONS,
    JUDGE_SCHEMA,
    Context,
    Finding,
    Turn,
    Unavailable,
    Verdict,
    describe_turns,
    hookimpl,
    read_verdicts,
)

OLLAMA = "http://127.0.0.1:11434/v1"
TURNS_PER_REQUEST = 5  # A local model's context is small.
REQUEST_SECONDS = 140  # otw gives a batch of 20 turns ten minutes.
DIAGNOSIS_SECONDS = 5
REASONS = {401: "logged-out", 403: "logged-out", 404: "unknown-model", 429: "rate-limited"}

# With no proxy: one that is set for the web must not be sent the user's words.
_opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))


@hookimpl
def otw_judge(
    turns: Sequence[Turn], model: str | None, context: Context
) -> Mapping[str, Sequence[Verdict]]:
    found: dict[str, Sequence[Verdict]] = {}
    for start in range(0, len(turns), TURNS_PER_REQUEST):
        try:
            found |= _ask(turns[start : start + TURNS_PER_REQUEST], model, context)
        except Unavailable:
            if not found:
                raise
            break  # Keep what was judged. The turns that are left out stay queued.
    return found


@hookimpl
def otw_diagnose(context: Context) -> Sequence[Finding]:
    try:
        _request("models", None, DIAGNOSIS_SECONDS, context)
    except Unavailable as error:
        message = f"The model server does not answer ({error.reason})."
        fix = "Start it, or set plugins.server.url in config.json."
        return [Finding(status="fail", subject="server", message=message, fix=fix)]
    return [Finding(status="ok", subject="server", message="The model server answers.")]


def _ask(
    turns: Sequence[Turn], model: str | None, context: Context
) -> Mapping[str, Sequence[Verdict]]:
    schema = {"name": "verdicts", "strict": True, "schema": json.loads(JUDGE_SCHEMA)}
    body = {
        "model": model or "default",
        "temperature": 0,
        "messages": [
            {"role": "system", "content": JUDGE_INSTRUCTIONS},
            {"role": "user", "content": describe_turns(turns)},
        ],
        "response_format": {"type": "json_schema", "json_schema": schema},
    }
    seconds = context.settings.get("timeout", REQUEST_SECONDS)
    answer = _request("chat/completions", body, seconds, context)
    match answer:
        case {"usage": {"total_tokens": int(tokens)}}:
            context.tokens += tokens
    match answer:
        case {"choices": [{"message": {"content": str(content)}}, *_]}:
            return read_verdicts(content, turns)
    raise Unavailable("bad-answer")


def _request(path: str, body: object, seconds: float, context: Context) -> Any:
    url = context.settings.get("url", OLLAMA).rstrip("/")
    data = None if body is None else json.dumps(body).encode()
    try:
        request = urllib.request.Request(
            f"{url}/{path}", data, {"Content-Type": "application/json"}
        )
        if key := context.env.get("OTW_SERVER_KEY"):
            request.add_unredirected_header("Authorization", f"Bearer {key}")
        with _opener.open(request, timeout=seconds) as response:
            return json.load(response)
    except urllib.error.HTTPError as error:
        error.close()
        raise Unavailable(REASONS.get(error.code, "failed")) from None
    except TimeoutError:
        raise Unavailable("timed-out") from None
    except (json.JSONDecodeError, UnicodeDecodeError):
        raise Unavailable("bad-answer") from None
    except (OSError, HTTPException, ValueError):
        raise Unavailable("unreachable") from None

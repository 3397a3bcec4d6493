"""Take a prompt in, from a hook or a transcript: whose words, and are they worth judging?"""

import json
from datetime import datetime

from otw.plugin_host.registry import Plugins
from otw.plugin_host.results import one
from otw.store.log import Store
from otw.store.projections.sessions import Session
from otw.store.rows import Entry, Where, entry
from otw_events.delivery import PromptClassified, TurnQueued
from otw_events.host import PromptSubmitted, TurnEnded
from otw_events.values import Origin
from otw_policies.judging.triage import may_correct
from otw_policies.privacy.redact import redact
from otw_policies.privacy.scrubbing import PROMPT_CHARS
from otw_policies.recall.budgets import is_follow_up
from otw_policies.text.language import language

BEFORE_CHARS = 500


def origin_of(plugins: Plugins, prompt: PromptSubmitted, last: TurnEnded | None) -> Origin:
    """The plugin sees the prompt uncut, so no envelope loses its end. The words are scrubbed."""
    origin = plugins.chosen("origin").call("otw_origin", one(Origin), prompt=prompt, last=last)
    return origin.replace(words=redact(origin.words, PROMPT_CHARS))


def words_digest(store: Store, words: str) -> str:
    return store.digest("words", *words.split())


def last_ending(store: Store, session: Session) -> TurnEnded | None:
    if not session.ended:
        return None
    texts = store.texts(session.ended)
    return TurnEnded(
        answer=texts.get("answer", ""),
        outcome="interrupted" if session.interrupted else "done",
        scheduled=tuple(json.loads(texts.get("scheduled", "[]"))),
    )


def said_before(store: Store, session: Session, prompt: str) -> str:
    """The request and the end of the answer that a short follow-up is read with."""
    if not is_follow_up(prompt):
        return ""
    request = store.texts(session.request).get("text", "")
    answer = store.texts(session.ended).get("answer", "")
    return f"{request[:BEFORE_CHARS]}\n{answer[-BEFORE_CHARS:]}".strip()


def classify(
    store: Store, turn: str, kept: PromptSubmitted, origin: Origin, *, capture: bool
) -> PromptClassified:
    """`kept` is the prompt as it was appended, under the key `turn`."""
    return PromptClassified(
        turn=turn,
        author=origin.author,
        trimmed=origin.words != kept.text,
        words=origin.words if capture and origin.words != kept.text else "",
        digest=words_digest(store, origin.words) if capture else "",
        language=language(origin.words),
        joins=kept.via in {"queued", "feedback", "approval", "answer"},
        reply=not kept.first,
        kept=capture,
    )


def queue_entries(
    classified: PromptClassified,
    words: str,
    session: Session,
    where: Where,
    now: datetime,
    provider: str,
) -> list[Entry]:
    """The classification, and the turn's place in the queue if a judge should see it."""
    entries = [entry(classified, where, time=now)]
    if classified.kept and classified.author == "human" and may_correct(words):
        # Two requests back, since this prompt may be an edited copy of the last.
        since = session.earlier_request or session.began
        queued = TurnQueued(turn=classified.turn, since=since, provider=provider)
        entries.append(entry(queued, where, time=now))
    return entries

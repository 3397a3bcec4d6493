"""The default retriever: shared words, shared topics and static embeddings, fused."""

from collections.abc import Iterable, Mapping

from otw.api import Context, Finding, Habit, Match, Query, hookimpl
from otw_plugins.retriever import static
from otw_plugins.retriever.search import search


@hookimpl
def otw_retrieve(query: Query, habits: Mapping[str, Habit], context: Context) -> Iterable[Match]:
    return search(query, habits, context.projection())


@hookimpl
def otw_diagnose() -> list[Finding]:
    if static.locate():
        return [Finding(status="ok", subject="embeddings", message="wordllama is installed.")]
    return [
        Finding(
            status="warn",
            subject="embeddings",
            message="wordllama's weights are missing or damaged, so search is lexical only.",
            fix="Install wordllama==0.2.2.post0 where otw is installed, then run `otw rebuild`.",
        )
    ]

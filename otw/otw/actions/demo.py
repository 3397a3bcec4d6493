"""The whole loop, in a throwaway store, through the real hook and the local judge."""

from collections.abc import Iterator

from otw.actions.workspace import Refusal
from otw.testing.sandbox import Sandbox

CORRECTION = "pnpm here, not npm"


def demo() -> Iterator[tuple[str, str]]:
    """Play it, and yield each line of the story with its speaker as it happens."""
    with Sandbox() as sandbox:
        yield "scene", "You correct the agent once"
        yield from _ask(sandbox, "add zod", "first")
        yield from _run(sandbox, "npm install zod", "first")
        sandbox.stop(answer := "I installed zod with npm.", session="first")
        yield "agent", answer
        yield from _ask(sandbox, CORRECTION, "first")
        sandbox.run("work")
        yield from _run(sandbox, "pnpm add zod", "first")

        yield "scene", "Later, in a new session"
        story = list(_ask(sandbox, "add a date library", "later"))
        yield from story
        if not any(who == "context" and CORRECTION in text for who, text in story):
            raise Refusal("the quote did not come back. `otw doctor` may tell why.")
        yield from _run(sandbox, "npm install dayjs", "later")
        yield from _run(sandbox, "pnpm add dayjs", "later")


def _ask(sandbox: Sandbox, text: str, session: str) -> Iterator[tuple[str, str]]:
    yield "you", text
    if context := sandbox.prompt(text, session=session):
        yield "context", context


def _run(sandbox: Sandbox, command: str, session: str) -> Iterator[tuple[str, str]]:
    yield "agent", f"$ {command}"
    reply = sandbox.fire("tool.requested", session=session, action="command", command=command)
    if reply.notice:
        yield "otw", reply.notice.removeprefix("otw ")

"""Before an event is answered, take up what has changed in the rules files."""

from contextlib import suppress

from otw.actions.wording import counted
from otw.pipeline.visit import Visit
from otw.plugin_host.registry import PluginFault
from otw.processes import spawn
from otw.rules import following
from otw.rules.files import files_of
from otw.store.rows import entry
from otw_events.host import PromptSubmitted, ToolRequested, WindowOpened
from otw_events.rules import FilesRead
from otw_events.session import NoticeShown


def follow(visit: Visit) -> str:
    """Return a line for the user, once, if something waits for them."""
    store, event = visit.store, visit.observed.event
    is_turn = isinstance(event, PromptSubmitted | WindowOpened)
    if not (
        store.current and visit.config.recall and (is_turn or isinstance(event, ToolRequested))
    ):
        return ""
    visit.save_place()
    project, *_ = every = files_of(store, visit.plugins, visit.place)
    lines = []
    for files in every if is_turn else [project] * project.was_read_elsewhere():
        with suppress(PluginFault, OSError):
            if following.follow(files):
                spawn.start(store.home)  # To index the new rules.
        last = files.last_read()
        if last and last.news and visit.config.notices and visit.accepts("notice"):
            told = entry(NoticeShown(about=()), visit.where, key=last.news, time=visit.now)
            if not store.has(last.news) and store.append(told)[0]:
                lines.append(_news(last))
    return " ".join(lines)


def _news(read: FilesRead) -> str:
    """It has none of the files' words, which nobody has vouched for."""
    waiting = " and ".join(
        [counted(read.team, "new or changed team rule")] * bool(read.team)
        + [f"{counted(read.adopted, 'new rule')} in adopted files"] * bool(read.adopted)
    )
    found = ", and ".join(
        [f"found {waiting}, not yet in force"] * bool(waiting)
        + [f"cannot read {counted(read.bad, 'rules file')}"] * bool(read.bad)
    )
    held = f"otw is holding {counted(read.held, 'rule')} from your files: see `otw review`."
    lines = [f"otw {found}. Run `otw trust` in a terminal to look."] * bool(found)
    return " ".join(lines + [held] * bool(read.held))

"""Run the pipeline for one request. Whatever happens inside, there is a reply."""

from otw import faults
from otw.hook import chat, rules
from otw.hook.limits import Importing, Limits
from otw.pipeline import admit
from otw.pipeline.answer import Answering, Caller
from otw.pipeline.memory import Memory
from otw.plugin_host.registry import PluginFault, Plugins
from otw.processes import spawn
from otw_launch.request import Request

LARGEST_TO_UPGRADE_ALONE = 32 * 1024 * 1024
"""In bytes. The host would end a hook that took longer, and its words with it."""


def answer(
    request: Request, caller: Caller, memory: Memory, importing: Importing | None = None
) -> None:
    """Leave the reply with the caller, as its last draft. Only a resident gives `importing`."""
    try:
        settings, valid = admit.settings(request.home)
        plugins = Plugins(request.home, settings, imported=memory.plugins)
        plugins.barred = request.without
        for owner in request.without:
            faults.note(request.home, "plugin-exited", owner)
        with Limits(request, caller, plugins, importing) as plugins.limit:
            Answering(request, caller, memory, plugins, valid, chat, rules.follow).answer()
        if not (caller.is_waiting() or request.unfinished):
            faults.note(request.home, "timed-out")
    except PluginFault:
        pass  # The registry has noted it.
    except BaseException as error:  # noqa: BLE001
        memory.close_store()
        faults.note(request.home, "hook-failed", error=error)


def answer_alone(request: Request, caller: Caller) -> None:
    """Answer in the hook's own process, where no resident can or may run."""
    memory = Memory(request.home, largest_to_upgrade=LARGEST_TO_UPGRADE_ALONE)
    try:
        answer(request, caller, memory)
    finally:
        memory.close_store()
    if memory.has_turns:
        spawn.start(request.home)

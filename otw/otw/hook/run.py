"""Run the pipeline for one request. Whatever happens inside, there is a reply."""

from otw import faults
from otw.hook import chat
from otw.hook.limits import Limits
from otw.pipeline import admit
from otw.pipeline.answer import Answering, Caller
from otw.pipeline.memory import Memory
from otw.plugin_host.registry import PluginFault, Plugins
from otw_launch.request import Request


def answer(request: Request, caller: Caller, memory: Memory, *, expendable: bool = False) -> None:
    """Leave the reply with the caller, as its last draft.

    An `expendable` process may be ended to be rid of a plugin, since its hook will ask again.
    """
    try:
        settings, valid = admit.settings(request.home)
        plugins = Plugins(request.home, settings, imported=memory.plugins)
        plugins.barred = request.without
        with Limits(request, caller, plugins, expendable=expendable) as plugins.limit:
            Answering(request, caller, memory, plugins, valid, chat.handle).answer()
    except PluginFault:
        pass  # The registry has noted it.
    except BaseException as error:  # noqa: BLE001
        memory.close_store()
        faults.note(request.home, "hook-failed", error=error)


def answer_alone(request: Request, caller: Caller) -> None:
    """Answer in the hook's own process, where no resident can or may run."""
    memory = Memory(request.home)
    try:
        answer(request, caller, memory)
    finally:
        memory.close_store()

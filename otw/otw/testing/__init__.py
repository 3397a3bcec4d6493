"""Tools for testing plugins, and otw itself, through the real pipeline.

A contract is a pytest class to subclass. It needs only the name of an installed plugin:

    class TestMine(RetrieverContract):
        plugin = "mine"

Nothing here imports pytest, since `otw demo` uses the sandbox too.
"""

from otw.testing.host import HostContract
from otw.testing.judge import JudgeContract
from otw.testing.origin import OriginContract
from otw.testing.renderer import RendererContract
from otw.testing.retriever import RetrieverContract
from otw.testing.routing import RoutingContract
from otw.testing.sandbox import Sandbox
from otw.testing.scope import ScopeContract

__all__ = [
    "HostContract",
    "JudgeContract",
    "OriginContract",
    "RendererContract",
    "RetrieverContract",
    "RoutingContract",
    "Sandbox",
    "ScopeContract",
]

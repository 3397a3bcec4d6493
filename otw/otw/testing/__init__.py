"""Tools for testing plugins, and otw itself, through the real pipeline."""

from otw.testing.sandbox import Sandbox

__all__ = ["Sandbox"]

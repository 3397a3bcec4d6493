"""A hook's way in, with a resident or without: time limits, chat commands, one error boundary."""

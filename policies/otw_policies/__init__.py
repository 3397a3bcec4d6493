"""Pure decisions. A policy takes facts, and touches no file, clock, SQL or plugin."""

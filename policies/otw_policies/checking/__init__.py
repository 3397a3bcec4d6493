"""Checks: reading commands, matching and waiving a check, and deriving or vetting one."""

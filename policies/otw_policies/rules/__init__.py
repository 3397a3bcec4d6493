"""Reads the files that people keep rules in."""

"""The resident: one warm process that answers the hooks of every session."""

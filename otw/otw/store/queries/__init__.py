"""Reads of the habit tables, split by who needs them so that a hook imports only its own."""

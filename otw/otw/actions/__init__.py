"""A use case each, for the CLI and the chat. Actions return data and print nothing."""

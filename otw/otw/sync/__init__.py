"""The same habits on every machine, through a folder that the user syncs."""

"""What the judges and the bench share: running a host's CLI, and reading its output."""

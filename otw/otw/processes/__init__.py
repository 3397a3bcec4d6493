"""Start and stop otw's background processes."""

"""When evidence makes a habit live, and when one repeats or replaces another."""

"""From queued turns to habits: ask a judge, and record what it finds."""

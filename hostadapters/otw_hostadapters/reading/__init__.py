"""What the history readers share: files, lines, times and copies."""

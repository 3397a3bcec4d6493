"""What must not be kept: secrets, oversized text, and traces of forgotten words."""

"""Find plugins, call them, and check what comes back."""

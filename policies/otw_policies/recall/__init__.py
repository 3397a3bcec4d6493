"""What a window is shown, and how a quote is cut and framed."""

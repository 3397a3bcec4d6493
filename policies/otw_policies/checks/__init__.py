"""Match a typed check against a call or an answer. It knows no prose."""

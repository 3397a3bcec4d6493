"""The local judge's training set, and the command that turns it into weights."""

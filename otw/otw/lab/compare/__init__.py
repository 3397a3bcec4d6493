"""`otw compare`: which of two choices would have recalled better on the user's own log?"""

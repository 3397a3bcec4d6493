"""`otw bench`: does recall change what the user's own model does?"""

"""`otw ui`: screens that read a request, call an action, and fill a template."""

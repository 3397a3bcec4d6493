"""`otw doctor`: try each link, and give the one fix for each that is broken."""

"""Keeps the store in line with the rules in files: those that the user adopted, and their team's.

`finding` lists the files, `files` knows which are followed, `reading` turns them into rules, and
`placing` turns those into habits. `following` does it all when something has changed. A rule that
the user has not accepted never enters the store.
"""

"""The detached worker: all the slow work, in a process that exits when nothing is due."""

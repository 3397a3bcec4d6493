"""One host event's way: record, recall, guard and reply. It knows no process and no socket."""

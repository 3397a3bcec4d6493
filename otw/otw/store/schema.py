"""The log's own tables. Projections bring theirs, and never migrate."""

FORMAT = 2
"""`PRAGMA user_version`. A new table, event type or event version raises it, with a step in
`migrate.STEPS`. A hook reads an older store's `identity`, `events`, `texts` and `checkpoints`, so
no step takes a column from those."""

LAST_FORMAT = 9999
"""A number above this is damage to the header, and not the work of a newer otw."""

PAGE_SIZE = 4096

SINCE_FORMAT_2 = """
CREATE TABLE stamps (seq INTEGER PRIMARY KEY, uid TEXT NOT NULL UNIQUE, stamp INTEGER NOT NULL);
CREATE INDEX stamps_in_order ON stamps (stamp, uid);
CREATE TABLE clocks (seq INTEGER PRIMARY KEY, boot TEXT NOT NULL, booted INTEGER NOT NULL);
CREATE TABLE sync_names (id TEXT NOT NULL, since INTEGER NOT NULL, name TEXT NOT NULL)
"""

TABLES = f"""
CREATE TABLE identity (id TEXT NOT NULL, secret BLOB NOT NULL);
CREATE TABLE events (
    seq INTEGER PRIMARY KEY, type TEXT NOT NULL, version INTEGER NOT NULL, time INTEGER NOT NULL,
    host TEXT NOT NULL, session TEXT NOT NULL, agent TEXT NOT NULL, project TEXT NOT NULL,
    key TEXT, data TEXT NOT NULL
);
CREATE UNIQUE INDEX events_by_key ON events (key) WHERE key IS NOT NULL;
CREATE INDEX pauses ON events (seq) WHERE type = 'pause.changed';
CREATE TABLE texts (seq INTEGER NOT NULL, field TEXT NOT NULL, body TEXT NOT NULL);
CREATE UNIQUE INDEX texts_by_event ON texts (seq, field);
CREATE TABLE checkpoints (name TEXT PRIMARY KEY, version INTEGER, seq INTEGER) WITHOUT ROWID;
{SINCE_FORMAT_2}
"""

TRIGGERS = tuple(
    f"CREATE TRIGGER events_refuse_{verb} BEFORE {verb} ON events"
    " BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END"
    for verb in ("update", "delete")
)

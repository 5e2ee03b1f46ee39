-- The truth. Rows are only ever added.
CREATE TABLE evidence (
    position   INTEGER PRIMARY KEY AUTOINCREMENT,
    turn_id    BLOB,
    seq        INTEGER,
    trace_id   BLOB,
    digest     BLOB NOT NULL,
    started_at INTEGER NOT NULL,
    body       TEXT NOT NULL
) STRICT;
CREATE UNIQUE INDEX evidence_of_turn ON evidence (turn_id, seq, digest) WHERE turn_id IS NOT NULL;

-- Everything below is derived, and `tokenglass rebuild` remakes it.
CREATE TABLE turns (
    id         BLOB NOT NULL UNIQUE,
    started_at INTEGER NOT NULL,
    outcome    TEXT NOT NULL,
    source     TEXT NOT NULL,
    dimensions BLOB NOT NULL,
    metrics    BLOB NOT NULL
) STRICT;
CREATE INDEX turns_by_time ON turns (started_at);
CREATE INDEX turns_by_source ON turns (source, started_at);

CREATE TABLE tags (name TEXT PRIMARY KEY) STRICT, WITHOUT ROWID;

CREATE TABLE revision (number INTEGER NOT NULL) STRICT;
INSERT INTO revision VALUES (0);

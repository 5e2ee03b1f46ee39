-- The truth. Rows are only ever added. A report has turn_id and seq, and a span has span_id.
CREATE TABLE evidence (
    position   INTEGER PRIMARY KEY AUTOINCREMENT,
    turn_id    BLOB,
    seq        INTEGER,
    trace_id   BLOB,
    span_id    BLOB,
    parent_id  BLOB,
    is_exchange INTEGER NOT NULL DEFAULT 0,
    digest     BLOB NOT NULL,
    started_at INTEGER NOT NULL,
    body       TEXT NOT NULL
) STRICT;
CREATE UNIQUE INDEX evidence_of_turn ON evidence (turn_id, seq, digest) WHERE turn_id IS NOT NULL;
CREATE UNIQUE INDEX evidence_of_trace ON evidence (trace_id, span_id, digest)
    WHERE span_id IS NOT NULL;
CREATE INDEX evidence_of_parent ON evidence (trace_id, parent_id) WHERE parent_id IS NOT NULL;

-- What is neither evidence nor derived from it: the state of alerts.
CREATE TABLE documents (name TEXT PRIMARY KEY, body TEXT NOT NULL) STRICT;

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

-- The trace that each client's latest report names, and the span in it.
CREATE TABLE links (
    turn_id  BLOB PRIMARY KEY,
    trace_id BLOB NOT NULL,
    span_id  BLOB,
    is_voice INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX links_by_trace ON links (trace_id, span_id);
CREATE INDEX chat_links ON links (trace_id) WHERE NOT is_voice;

-- The traces that hold voice exchanges, with counts of their rows of evidence.
CREATE TABLE conversations (
    trace_id  BLOB PRIMARY KEY,
    spans     INTEGER NOT NULL,
    exchanges INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

-- The turns that spans make without a beacon.
CREATE TABLE server_turns (
    turn_id  BLOB PRIMARY KEY,
    trace_id BLOB NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX server_turns_by_trace ON server_turns (trace_id);

-- An app or environment that is not set is ''.
CREATE TABLE releases (
    source      TEXT NOT NULL,
    app         TEXT NOT NULL,
    environment TEXT NOT NULL,
    name        TEXT NOT NULL,
    first_seen  INTEGER NOT NULL,
    PRIMARY KEY (source, app, environment, name)
) STRICT, WITHOUT ROWID;

CREATE TABLE tags (name TEXT PRIMARY KEY) STRICT, WITHOUT ROWID;

CREATE TABLE revision (number INTEGER NOT NULL) STRICT;
INSERT INTO revision VALUES (0);

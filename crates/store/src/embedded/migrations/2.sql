-- Evidence as JSON Lines, one row for each commit, until a checkpoint packs it into blocks.
CREATE TABLE journal (position INTEGER PRIMARY KEY, lines BLOB NOT NULL) STRICT;

-- Evidence as JSON Lines under zstd. A number is never used twice, as the directory may still name it.
CREATE TABLE blocks (
    number   INTEGER PRIMARY KEY AUTOINCREMENT,
    pieces   INTEGER NOT NULL,
    earliest INTEGER NOT NULL,
    latest   INTEGER NOT NULL,
    packed   BLOB NOT NULL
) STRICT;
CREATE INDEX blocks_by_time ON blocks (earliest, latest, pieces);

-- From ids to blocks. evidence/directory.rs has the layout.
CREATE TABLE directory (node INTEGER PRIMARY KEY, entries BLOB NOT NULL) STRICT;
CREATE TABLE salt (number INTEGER NOT NULL) STRICT;
INSERT INTO salt VALUES (random());

-- The Parquet files that count. They hold the turns of the blocks, and none of the journal's.
CREATE TABLE files (
    number     INTEGER PRIMARY KEY,
    summary    TEXT NOT NULL,
    superseded BLOB NOT NULL
) STRICT;

INSERT INTO journal (lines)
SELECT CAST((SELECT group_concat(body || char(10), '' ORDER BY position) FROM evidence
             WHERE position >= batch * 1000 AND position < batch * 1000 + 1000) AS BLOB)
FROM (SELECT DISTINCT position / 1000 AS batch FROM evidence) ORDER BY batch;

DROP TABLE evidence;
DROP TABLE turns;
DROP TABLE links;
DROP TABLE conversations;
DROP TABLE server_turns;
DROP TABLE releases;
DROP TABLE tags;
DROP TABLE revision;

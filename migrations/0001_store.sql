-- Times are RFC 3339 text in UTC, which sorts as time does.

-- Rankers and pKa models. A body is the file that the command line writes.
CREATE TABLE files (
    shelf TEXT NOT NULL,
    name TEXT NOT NULL,
    stored_at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ')),
    body BLOB NOT NULL,
    PRIMARY KEY (shelf, name)
) STRICT;

-- The ranker or model of a job as it was when the job was accepted.
CREATE TABLE snapshots (
    digest BLOB PRIMARY KEY,
    body BLOB NOT NULL
) STRICT;

CREATE TABLE jobs (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL UNIQUE,
    kind TEXT NOT NULL,
    query TEXT NOT NULL,
    model TEXT,
    snapshot BLOB REFERENCES snapshots,
    first_file TEXT NOT NULL,
    files INTEGER NOT NULL,
    idempotency_key TEXT UNIQUE,
    fingerprint BLOB,
    status TEXT NOT NULL DEFAULT 'queued',
    -- Times that the process died while the job ran.
    crashes INTEGER NOT NULL DEFAULT 0,
    problem TEXT,
    created_at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ')),
    started_at TEXT,
    finished_at TEXT
) STRICT;
CREATE INDEX jobs_by_status ON jobs (status, number);
CREATE INDEX jobs_by_end ON jobs (finished_at);
CREATE INDEX jobs_by_snapshot ON jobs (snapshot);

-- Where each part lies in the job's file in the uploads folder, as JSON.
CREATE TABLE inputs (
    job TEXT PRIMARY KEY REFERENCES jobs (id) ON DELETE CASCADE,
    parts TEXT NOT NULL
) STRICT;

-- In pieces, so that a large result is never whole in SQLite's memory.
CREATE TABLE results (
    job TEXT NOT NULL REFERENCES jobs (id) ON DELETE CASCADE,
    format TEXT NOT NULL,
    piece INTEGER NOT NULL,
    bytes BLOB NOT NULL,
    PRIMARY KEY (job, format, piece)
) STRICT;

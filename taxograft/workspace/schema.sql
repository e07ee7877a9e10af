-- Format version 2. JSON may gain optional fields; a change of meaning needs a migration.

CREATE TABLE IF NOT EXISTS meta (name TEXT PRIMARY KEY, value TEXT NOT NULL);

CREATE TABLE IF NOT EXISTS snapshots (fingerprint TEXT PRIMARY KEY, taxonomy BLOB NOT NULL);

CREATE TABLE IF NOT EXISTS runs (
    id TEXT PRIMARY KEY,
    kind TEXT NOT NULL,
    settings TEXT NOT NULL,
    snapshot TEXT REFERENCES snapshots,
    started TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ')),
    waves INTEGER NOT NULL DEFAULT 0
);

-- The frontier and what came of it: concepts to expand, documents to read, terms to place.
CREATE TABLE IF NOT EXISTS items (
    run_id TEXT NOT NULL REFERENCES runs,
    id TEXT NOT NULL,
    position TEXT NOT NULL,
    status TEXT NOT NULL DEFAULT 'pending' CHECK (status IN ('pending', 'done', 'failed')),
    payload TEXT NOT NULL,
    result TEXT,
    PRIMARY KEY (run_id, id)
);
CREATE INDEX IF NOT EXISTS items_in_order ON items (run_id, status, position);

CREATE TABLE IF NOT EXISTS proposals (
    number INTEGER PRIMARY KEY,
    run_id TEXT NOT NULL REFERENCES runs,
    id TEXT NOT NULL,
    verdict TEXT NOT NULL,
    proposal TEXT NOT NULL,
    UNIQUE (run_id, id)
);
CREATE INDEX IF NOT EXISTS proposals_by_id ON proposals (id);
CREATE INDEX IF NOT EXISTS proposals_in_order ON proposals (run_id, number);

-- Only ever appended to. The number is the time in microseconds, so two workspaces' logs can be merged.
CREATE TABLE IF NOT EXISTS events (
    number INTEGER PRIMARY KEY,
    kind TEXT NOT NULL,
    place TEXT NOT NULL,
    payload TEXT NOT NULL
);

-- The blind study: what each reviewer said of each generated concept.
CREATE TABLE IF NOT EXISTS study_answers (
    reviewer TEXT NOT NULL,
    concept TEXT NOT NULL,
    criterion TEXT NOT NULL,
    yes INTEGER NOT NULL,
    PRIMARY KEY (reviewer, concept, criterion)
);

-- Format version 1. A change of meaning needs a migration in database.py.

CREATE TABLE meta (name TEXT PRIMARY KEY, value TEXT NOT NULL);

CREATE TABLE snapshots (fingerprint TEXT PRIMARY KEY, taxonomy BLOB NOT NULL);

CREATE TABLE runs (
    id TEXT PRIMARY KEY,
    kind TEXT NOT NULL,
    settings TEXT NOT NULL,
    snapshot TEXT REFERENCES snapshots,
    started TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ')),
    waves INTEGER NOT NULL DEFAULT 0
);

-- The frontier and what came of it: concepts to expand, documents to read, terms to place.
CREATE TABLE items (
    run_id TEXT NOT NULL REFERENCES runs,
    id TEXT NOT NULL,
    position TEXT NOT NULL,
    status TEXT NOT NULL DEFAULT 'pending' CHECK (status IN ('pending', 'done', 'failed')),
    payload TEXT NOT NULL,
    result TEXT,
    PRIMARY KEY (run_id, id)
);
CREATE INDEX items_in_order ON items (run_id, status, position);

CREATE TABLE proposals (
    number INTEGER PRIMARY KEY,
    run_id TEXT NOT NULL REFERENCES runs,
    id TEXT NOT NULL,
    verdict TEXT NOT NULL,
    proposal TEXT NOT NULL,
    UNIQUE (run_id, id)
);
CREATE INDEX proposals_by_id ON proposals (id);
CREATE INDEX proposals_in_order ON proposals (run_id, number);

-- A log: the latest row about a proposal holds, and undo removes a whole step.
CREATE TABLE decisions (
    number INTEGER PRIMARY KEY,
    step INTEGER NOT NULL,
    proposal_id TEXT NOT NULL,
    decision TEXT NOT NULL,
    made TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ'))
);
CREATE INDEX decisions_by_proposal ON decisions (proposal_id);
CREATE INDEX decisions_by_step ON decisions (step);

-- The blind study: what each reviewer said of each generated concept.
CREATE TABLE study_answers (
    reviewer TEXT NOT NULL,
    concept TEXT NOT NULL,
    criterion TEXT NOT NULL,
    yes INTEGER NOT NULL,
    PRIMARY KEY (reviewer, concept, criterion)
);

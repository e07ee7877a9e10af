-- Take in the workspace that is attached as "other". Paths are relative to their own workspace.

BEGIN IMMEDIATE;

INSERT OR IGNORE INTO main.snapshots SELECT * FROM other.snapshots ORDER BY rowid;

-- A run that is in both goes on from where it stands here.
INSERT OR IGNORE INTO main.items SELECT * FROM other.items WHERE run_id NOT IN (SELECT id FROM main.runs);
INSERT OR IGNORE INTO main.runs SELECT * FROM other.runs ORDER BY rowid;

INSERT OR IGNORE INTO main.proposals (run_id, id, verdict, proposal)
SELECT run_id, id, verdict, proposal FROM other.proposals ORDER BY number;

INSERT OR IGNORE INTO main.events
SELECT number, kind, CASE
    WHEN kind = 'write' THEN rebased(place)
    WHEN place GLOB 'sheet:*' THEN 'sheet:' || rebased(substr(place, 7))
    ELSE place
END, CASE
    WHEN kind = 'write' THEN json_replace(payload, '$.source', rebased(json_extract(payload, '$.source')))
    ELSE payload
END FROM other.events;

INSERT OR IGNORE INTO main.meta
SELECT CASE WHEN substr(name, 1, 7) IN ('output:', 'joined:')
        THEN rebased_key(substr(name, 1, 6), substr(name, 8)) ELSE name END,
    CASE WHEN name = 'source' THEN json_quote(rebased(json_extract(value, '$'))) ELSE value END
FROM other.meta;

COMMIT;

"""From format 1 of the workspace to format 2."""

import json
import sqlite3
import zlib
from datetime import datetime
from itertools import groupby
from typing import Any

from taxograft.taxonomy import proposal_id

FORMER_IDS = "former ids"
"""Under this name the store remembers today's id of each proposal that old sheets know by another."""


def from_format_1(db: sqlite3.Connection) -> None:
    """The tables of format 2 exist already."""
    ids: dict[str, str] = {}
    query = "SELECT runs.id, settings, taxonomy FROM runs LEFT JOIN snapshots ON snapshot = fingerprint"
    for run_id, settings, snapshot in db.execute(f"{query} ORDER BY runs.rowid").fetchall():
        language = snapshot and json.loads(zlib.decompress(snapshot))["language"]
        _migrate_proposals(db, run_id, json.loads(settings), language or "", ids)
    _migrate_decisions(db, ids)
    if changed := {old: new for old, new in ids.items() if old != new}:
        db.execute("INSERT INTO meta VALUES (?, ?)", (FORMER_IDS, json.dumps(changed)))


def _migrate_proposals(
    db: sqlite3.Connection, run_id: str, settings: dict[str, Any], language: str, ids: dict[str, str]
) -> None:
    """Ids are made anew, since that of "1/2 inch" would now be taken for that of "12 inch"."""
    query = "SELECT number, proposal FROM proposals WHERE run_id = ? ORDER BY number"
    rows = db.execute(query, (run_id,)).fetchall()
    db.execute("DELETE FROM proposals WHERE run_id = ?", (run_id,))
    here: dict[str, str] = {}
    for number, text in rows:
        proposal = json.loads(text)
        old_id, verdict = proposal["id"], proposal.get("verdict", "passed")
        for name in proposal.keys() & ("parent_id", "duplicate_of"):
            proposal[name] = here.get(proposal[name], proposal[name])
        id = proposal_id(proposal["parent_id"], proposal["label"])
        proposal["id"] = here[old_id] = old_id if id in here else id
        here[id] = id
        # A decision was about the version that the reviewer saw: the newest that passed.
        if verdict == "passed" or old_id not in ids:
            ids[old_id] = proposal["id"]
        _modernise(proposal, settings, language)
        row = (number, run_id, proposal["id"], verdict, json.dumps(proposal))
        db.execute("INSERT INTO proposals VALUES (?, ?, ?, ?, ?)", row)


def _modernise(proposal: dict[str, Any], settings: dict[str, Any], language: str) -> None:
    model, document, quote = (proposal.pop(name, "") for name in ("model", "document", "quote"))
    by = "patterns" if settings.get("read") == "none" else model
    proposal["evidence"] = [
        {"kind": "quote" if quote else "suggestion", "by": by, "text": quote, "about": document}
    ]
    proposal["language"] = language
    if settings.get("validator") == "none":
        proposal["score"] = None
    elif not proposal.get("reason", "").startswith(("malformed", "duplicate", "deprecated", "decided")):
        # A score of 0 was left out. Those that an exact rule dropped never had one.
        proposal.setdefault("score", 0.0)


def _migrate_decisions(db: sqlite3.Connection, ids: dict[str, str]) -> None:
    rows = db.execute("SELECT step, proposal_id, decision, made FROM decisions ORDER BY number").fetchall()
    number = 0
    for _, step in groupby(rows, key=lambda row: row[0]):
        place, said = "page:", {}
        for _, id, text, made in step:
            if decision := json.loads(text):
                place = f"sheet:{sheet}" if (sheet := decision.pop("sheet", None)) else place
                if (target := decision["target"]) and target["snapshot"] is None:
                    target["id"] = ids.get(target["id"], target["id"])
            said[ids.get(id, id)] = {"decision": decision, "seen": number}
            time = round(datetime.fromisoformat(made).timestamp() * 1e6)
        number = max(number + 1, time)
        event = (number, place, json.dumps({"proposals": said}))
        db.execute("INSERT INTO events VALUES (?, 'decision', ?, ?)", event)
    db.execute("DROP TABLE decisions")

"""Runs, their work items and their proposals: the source of truth for every graph."""

import hashlib
import json
import sqlite3
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, fields, replace
from importlib.resources import files
from pathlib import Path
from typing import Any, Literal

from taxograft.taxonomy import Proposal, Taxonomy
from taxograft.taxonomy.details import merged_details
from taxograft.workspace.database import Database, path_from

Status = Literal["pending", "done", "failed"]

# Put before a retried item's position, so that the other items keep the waves of an unbroken run.
_LAST = "\x7f"
_DEFAULTS: dict[str, Any] = {entry.name: entry.default for entry in fields(Proposal)} | {
    "nearest": [],
    "signals": {},
}
_REPEATING = ("parent_id", "verdict", "reason", "language", "run_id")
_compact_json = json.JSONEncoder(separators=(",", ":")).encode


@dataclass
class Item:
    """One piece of a run's work: a concept to expand, a document to read or a term to place."""

    id: str
    position: str
    """Items are taken in the order of this text."""
    payload: dict[str, Any] = field(default_factory=dict)
    status: Status = "pending"
    result: dict[str, Any] = field(default_factory=dict)
    """What came of it. A failed item has the cause under "error"."""


@dataclass(frozen=True)
class Run:
    id: str
    kind: str
    settings: dict[str, Any]
    snapshot: str | None
    waves: int


def run_id_of(kind: str, settings: dict[str, Any], snapshot: str | None, items: Sequence[Item]) -> str:
    digest = hashlib.sha256(json.dumps([kind, settings, snapshot], sort_keys=True).encode())
    for item in items:
        digest.update(json.dumps([item.id, item.payload]).encode())
    return digest.hexdigest()[:16]


class Store(Database):
    def open_run(
        self,
        kind: str,
        settings: dict[str, Any],
        taxonomy: Taxonomy | None,
        items: Sequence[Item],
    ) -> Run:
        """Start the run that these inputs define, or go on with it and retry its failed items."""
        snapshot = None if taxonomy is None else taxonomy.fingerprint()
        run_id = run_id_of(kind, settings, snapshot, items)
        self.check()
        with self.writing() as db:
            if db.execute("SELECT 1 FROM runs WHERE id = ?", (run_id,)).fetchone():
                db.execute(
                    "UPDATE items SET status = 'pending', position = ? || position "
                    "WHERE run_id = ? AND status = 'failed'",
                    (_LAST, run_id),
                )
            else:
                if snapshot and taxonomy is not None:
                    _insert_snapshot(db, snapshot, taxonomy)
                db.execute(
                    "INSERT INTO runs (id, kind, settings, snapshot) VALUES (?, ?, ?, ?)",
                    (run_id, kind, json.dumps(settings), snapshot),
                )
                _insert_items(db, run_id, items)
        return self.run(run_id)

    def run(self, run_id: str) -> Run:
        return self._runs("WHERE id = ?", run_id)[0]

    def runs(self) -> list[Run]:
        """Oldest first."""
        return self._runs("ORDER BY rowid")

    def snapshot(self, fingerprint: str) -> Taxonomy:
        with self.reading() as db:
            row = db.execute("SELECT taxonomy FROM snapshots WHERE fingerprint = ?", (fingerprint,))
            return Taxonomy.from_json(json.loads(zlib.decompress(row.fetchone()[0])))

    def newest_snapshot(self) -> Taxonomy | None:
        with self.reading() as db:
            row = db.execute("SELECT fingerprint FROM snapshots ORDER BY rowid DESC LIMIT 1").fetchone()
        return self.snapshot(row[0]) if row else None

    def reading_options(self, path: Path) -> dict[str, Any]:
        """How the newest run read its file. A converted output has our own columns and encoding."""
        settings = next((run.settings for run in reversed(self.runs())), {})
        columns, encoding = settings.get("columns") or {}, settings.get("encoding")
        if (columns or encoding) and self._is_converted(path):
            columns, encoding = {}, None
        return {"language": settings.get("language"), "columns": columns, "encoding": encoding}

    def keep_snapshot(self, taxonomy: Taxonomy) -> str:
        """Keep the taxonomy that a decision refers to, so that its concepts can be found after edits."""
        fingerprint = taxonomy.fingerprint()
        with self.writing() as db:
            _insert_snapshot(db, fingerprint, taxonomy)
        return fingerprint

    def items(self, run_id: str, status: Status, limit: int = -1) -> list[Item]:
        with self.reading() as db:
            rows = db.execute(
                "SELECT id, position, payload, result FROM items WHERE run_id = ? AND status = ? "
                "ORDER BY position LIMIT ?",
                (run_id, status, limit),
            )
            return [
                Item(id, position.lstrip(_LAST), json.loads(payload), status, json.loads(result or "{}"))
                for id, position, payload, result in rows
            ]

    def count(self, run_id: str, status: Status) -> int:
        with self.reading() as db:
            query = "SELECT count(*) FROM items WHERE run_id = ? AND status = ?"
            return int(db.execute(query, (run_id, status)).fetchone()[0])

    def commit_wave(
        self,
        run_id: str,
        wave: int,
        finished: Iterable[Item],
        proposals: Iterable[Proposal] = (),
        new_items: Iterable[Item] = (),
    ) -> bool:
        """Record wave number `wave` (from 0) in one transaction; False if it was recorded before."""
        with self.writing() as db:
            claim = "UPDATE runs SET waves = waves + 1 WHERE id = ? AND waves = ?"
            if not db.execute(claim, (run_id, wave)).rowcount:
                return False
            db.executemany(
                "UPDATE items SET status = ?, result = ?, position = ltrim(position, ?) "
                "WHERE run_id = ? AND id = ?",
                ((item.status, json.dumps(item.result), _LAST, run_id, item.id) for item in finished),
            )
            for proposal in proposals:
                _insert_proposal(db, run_id, proposal)
            _insert_items(db, run_id, new_items)
        return True

    def proposals(self, run_id: str | None = None, *, passed_only: bool = False) -> list[Proposal]:
        """One run's proposals, or every run's, in the order made: parents before their children."""
        conditions = ["run_id = :run" if run_id else "1", "verdict = 'passed'" if passed_only else "1"]
        with self.reading() as db:
            query = f"SELECT proposal FROM proposals WHERE {' AND '.join(conditions)} ORDER BY number"
            return list(_unpacked(db.execute(query, {"run": run_id})))

    def recall(self, name: str) -> Any:
        """A value kept with `remember`, or None."""
        with self.reading() as db:
            row = db.execute("SELECT value FROM meta WHERE name = ?", (name,)).fetchone()
            return json.loads(row[0]) if row else None

    def remember(self, name: str, value: Any) -> None:
        with self.writing() as db:
            db.execute("INSERT OR REPLACE INTO meta VALUES (?, ?)", (name, json.dumps(value)))

    def absorb(self, other: "Store") -> None:
        """Take in the runs and events of another record of the same taxonomy, which is left as it is."""
        with other.reading() as db:
            extent = list(
                db.execute("SELECT (SELECT count(*) FROM events), count(*), sum(waves) FROM runs").fetchone()
            )
        home = other.folder.resolve()
        if self.recall(name := f"absorbed:{home}") == extent:
            return
        with self.reading() as db:
            db.create_function("rebased", 1, lambda path: path and self.relative(home / path))
            db.create_function("rebased_key", 2, lambda role, path: self.file_key(role, home.parent / path))
            db.execute("ATTACH ? AS other", (str(other.path),))
            db.executescript(files("taxograft.workspace").joinpath("absorb.sql").read_text(encoding="utf-8"))
        self.remember(name, extent)

    def file_key(self, role: str, path: Path) -> str:
        """Under this name the store remembers a file that is its "output", or has "joined" it."""
        return f"{role}:{path_from(self.folder.resolve().parent, path)}"

    def _is_converted(self, path: Path) -> bool:
        """Whether a file with this extension was first an output, and not the source of one."""
        query = "SELECT json_extract(payload, '$.source'), place FROM events WHERE kind = 'write'"
        with self.reading() as db:
            for source, out in db.execute(f"{query} ORDER BY number"):
                for file, is_output in ((source, False), (out, True)):
                    if file and Path(file).suffix.lower() == path.suffix.lower():
                        return is_output
        return False

    def _runs(self, clause: str, *values: str) -> list[Run]:
        with self.reading() as db:
            query = f"SELECT id, kind, settings, snapshot, waves FROM runs {clause}"
            rows = db.execute(query, values).fetchall()
            return [Run(id, kind, json.loads(settings), *rest) for id, kind, settings, *rest in rows]


def merged(old: Proposal, new: Proposal) -> Proposal:
    """Of two versions, the newest that passed, with all the evidence, and a score if either has one."""
    main, other = (new, old) if new.passed else (old, new)
    scored = other if main.score is None and other.score is not None else main
    evidence = tuple(dict.fromkeys((*old.evidence, *new.evidence)))
    details = merged_details(old.details, new.details)
    return replace(main, score=scored.score, signals=scored.signals, evidence=evidence, details=details)


def _insert_proposal(db: sqlite3.Connection, run_id: str, proposal: Proposal) -> None:
    query = "SELECT proposal FROM proposals WHERE run_id = ? AND id = ?"
    if row := db.execute(query, (run_id, proposal.id)).fetchone():
        old = Proposal.from_json(json.loads(row[0]))
        # Within a run, what has passed may have been built upon, and stays as it is.
        proposal = merged(old, replace(proposal, verdict="dropped") if old.passed else proposal)
    db.execute(
        "INSERT INTO proposals (run_id, id, verdict, proposal) VALUES (?, ?, ?, ?) "
        "ON CONFLICT DO UPDATE SET verdict = excluded.verdict, proposal = excluded.proposal",
        (run_id, proposal.id, proposal.verdict, _packed(proposal, run_id)),
    )


def _packed(proposal: Proposal, run_id: str) -> str:
    """Without the fields that have their default, since proposals are most of a workspace."""
    values = {name: value for name, usual in _DEFAULTS.items() if (value := getattr(proposal, name)) != usual}
    nested = {
        name: [part.to_json() for part in values[name]] for name in ("evidence", "details") if name in values
    }
    return _compact_json(values | nested | {"run_id": run_id})


def _unpacked(rows: Iterable[tuple[str]]) -> Iterator[Proposal]:
    """What proposals have in common is held once, which halves their memory."""
    shared: dict[str, str] = {}
    path: list[str] = []
    for (text,) in rows:
        proposal = Proposal.from_json(json.loads(text))
        for name in _REPEATING:
            value = getattr(proposal, name)
            setattr(proposal, name, shared.setdefault(value, value))
        if proposal.path != path:
            path = [shared.setdefault(label, label) for label in proposal.path]
        proposal.path = path
        yield proposal


def _insert_snapshot(db: sqlite3.Connection, fingerprint: str, taxonomy: Taxonomy) -> None:
    if not db.execute("SELECT 1 FROM snapshots WHERE fingerprint = ?", (fingerprint,)).fetchone():
        packed = zlib.compress(json.dumps(taxonomy.to_json()).encode(), 1)
        db.execute("INSERT INTO snapshots VALUES (?, ?)", (fingerprint, packed))


def _insert_items(db: sqlite3.Connection, run_id: str, items: Iterable[Item]) -> None:
    db.executemany(
        "INSERT OR IGNORE INTO items (run_id, id, position, payload) VALUES (?, ?, ?, ?)",
        ((run_id, item.id, item.position, json.dumps(item.payload)) for item in items),
    )

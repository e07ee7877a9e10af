"""What the graphs need to know of reviewers' decisions."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from taxograft.taxonomy import Proposal, Taxonomy, proposal_id
from taxograft.taxonomy.labels import name_key
from taxograft.workspace.board import Board, Entry
from taxograft.workspace.pending import PendingChanges
from taxograft.workspace.store import Store


class Rejections:
    """What a person rejected, changed or removed, and so must not be proposed again."""

    def __init__(self, store: Store, taxonomy: Taxonomy) -> None:
        """`taxonomy` is the one being expanded."""
        self._ids: set[str] = set()
        self._unplaced: dict[str, list[set[str]]] = {}
        """By name, where its parent cannot be found: the concepts that may be that parent."""
        self._below_unplaced: set[tuple[str, str]] = set()
        """The names of parent and child, further below a concept that cannot be found."""
        if not worth_a_board(store):
            return
        board = Board(store, taxonomy)
        # A proposal's id is made from its parent's, so it changes with any edit above it.
        ids_today: dict[str, set[str]] = {}
        adrift: set[str] = set()
        for id, entry in board.entries.items():
            proposal, origin = entry.proposal, entry.origin
            parents = ids_today.get(origin, {origin}) if origin else set()
            as_proposed = {id, *(proposal_id(parent, proposal.label) for parent in parents)}
            stand_in = board.entry(id)
            ids_today[id] = as_proposed | {stand_in.in_file_as or stand_in.synonym_of or stand_in.id}
            if (origin is None or origin in adrift) and not stand_in.in_file_as:
                adrift.add(id)
            if entry.foreign or not _is_overruled(board, stand_in):
                continue
            self._ids |= as_proposed
            above = board.entry(origin) if origin in board.entries else None
            lost = (
                board.parent_as_proposed(proposal)
                if origin is None
                else above and above.removed and above.written
            )
            if lost and lost.snapshot and not board.locator.is_deleted(lost):
                newcomers = board.locator.relocation(lost.snapshot).newcomers
                self._unplaced.setdefault(name_key(proposal.label), []).append(newcomers)
            elif origin in adrift:
                self._below_unplaced.add((name_key(proposal.parent), name_key(proposal.label)))

    def covers(self, proposal: Proposal) -> bool:
        if proposal.id in self._ids or proposal_id(proposal.parent_id, proposal.label) in self._ids:
            return True
        name = name_key(proposal.label)
        maybe_there = any(proposal.parent_id in concepts for concepts in self._unplaced.get(name, ()))
        return maybe_there or (name_key(proposal.parent), name) in self._below_unplaced


def worth_a_board(store: Store, path: Path | None = None) -> bool:
    """Whether anything was decided, or written to this file. A large run's board takes gigabytes."""
    query = "SELECT 1 FROM events WHERE kind = 'decision' OR place = ? OR json_extract(payload, '$.in_place')"
    with store.reading() as db:
        return bool(db.execute(query, (store.relative(path) if path else None,)).fetchone())


def _is_overruled(board: Board, entry: Entry) -> bool:
    if entry.written and entry.in_file_as:
        return board.child_named(str(entry.parent_id), entry.proposal.label, exactly=False) is None
    changed = entry.decision and (entry.decision.label or entry.decision.target)
    return bool(entry.state == "rejected" or entry.conflict or changed)


def with_decisions(store: Store, proposals: Sequence[Proposal]) -> list[dict[str, Any]]:
    """Each proposal as its reviewer left it. "decision" is accepted, rejected, synonym or None."""
    if not proposals or not worth_a_board(store):
        return [proposal.to_json() | {"decision": None} for proposal in proposals]
    board = Board(store, run_taxonomy(store, proposals[0].run_id), preferred=proposals)
    return [proposal.to_json() | _as_decided(board, board.entry(proposal.id)) for proposal in proposals]


def standing_changes(board: Board, proposals: Sequence[Proposal]) -> PendingChanges:
    """The passed or rescued proposals, renamed and moved as decided, less the rejected and all below them."""
    standing: dict[str, Entry] = {}
    for proposal in proposals:
        entry = board.entry(proposal.id)
        if entry.state == "accepted" or (
            entry.state == "undecided" and proposal.passed and not entry.proposal.synonym_of
        ):
            standing[entry.id] = entry
            # It may have been moved below a proposal of another run.
            while entry.parent_id in board.entries:
                entry = board.entries[entry.parent_id]
                if entry.state == "accepted":
                    standing[entry.id] = entry
    return PendingChanges(board, standing.values())


def run_taxonomy(store: Store, run_id: str) -> Taxonomy:
    """The taxonomy that this run started from, or else the newest run's."""
    runs = store.runs()
    runs = [run for run in runs if run.id == run_id] or [run for run in runs if run.snapshot]
    return store.snapshot(runs[-1].snapshot) if runs and runs[-1].snapshot else Taxonomy()


def _as_decided(board: Board, entry: Entry) -> dict[str, Any]:
    if entry.state in ("undecided", "dropped"):
        decided: dict[str, Any] = {"decision": None}
    else:
        decided = {"decision": entry.state, "label": entry.label}
    if entry.synonym_of:
        decided["synonym_of"] = entry.synonym_of
    if entry.parent_id is not None:
        path = board.path(entry)
        decided |= {"parent_id": entry.parent_id, "path": path, "parent": path[-1]}
    return decided

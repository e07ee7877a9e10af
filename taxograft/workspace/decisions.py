"""What the graphs need to know of reviewers' decisions."""

from collections.abc import Sequence
from typing import Any

from taxograft.taxonomy import Addition, Proposal, Taxonomy, proposal_id
from taxograft.workspace.board import Board, Entry
from taxograft.workspace.event_log import EventLog
from taxograft.workspace.pending import PendingChanges
from taxograft.workspace.store import Store


class Rejections:
    """What a person rejected, renamed, moved or made a synonym, and so must not be proposed again."""

    def __init__(self, store: Store, taxonomy: Taxonomy) -> None:
        """`taxonomy` is the one being expanded."""
        self._ids: set[str] = set()
        if not EventLog(store).current():
            return
        board = Board(store, taxonomy)
        # A proposal's id is made from its parent's, so it changes with any edit above it.
        ids_today: dict[str, set[str]] = {}
        for id, entry in board.entries.items():
            origin = board.origin(id)
            parents = ids_today.get(origin, {origin}) if origin else set()
            as_proposed = {id, *(proposal_id(parent, entry.proposal.label) for parent in parents)}
            ids_today[id] = as_proposed | {entry.in_file_as or entry.synonym_of or id}
            if entry.foreign:
                continue
            if entry.state == "rejected" or (
                entry.decision and (entry.decision.label or entry.decision.target)
            ):
                self._ids |= as_proposed

    def covers(self, proposal: Proposal) -> bool:
        return proposal.id in self._ids or proposal_id(proposal.parent_id, proposal.label) in self._ids


def with_decisions(store: Store, proposals: Sequence[Proposal]) -> list[dict[str, Any]]:
    """Each proposal as its reviewer left it. "decision" is accepted, rejected, synonym or None."""
    if not proposals or not EventLog(store).current():
        return [proposal.to_json() | {"decision": None} for proposal in proposals]
    board = Board(store, run_taxonomy(store, proposals[0].run_id), preferred=proposals)
    return [proposal.to_json() | _as_decided(board, board.entry(proposal.id)) for proposal in proposals]


def standing_additions(
    store: Store, taxonomy: Taxonomy, proposals: Sequence[Proposal], label_is_identity: bool | None = None
) -> list[Addition]:
    """The passed or rescued proposals, renamed and moved as decided, less the rejected and all below them."""
    board = Board(store, taxonomy, label_is_identity=label_is_identity, preferred=proposals)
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
    return PendingChanges(board, standing.values()).additions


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

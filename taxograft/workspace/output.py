"""Write a file with proposals, and record that."""

from pathlib import Path

from taxograft.formats.changes import plan
from taxograft.formats.source import Change, Source
from taxograft.formats.writing import check_output, write_change
from taxograft.workspace.board import Board
from taxograft.workspace.decisions import standing_changes, worth_a_board
from taxograft.workspace.location import adopt_output
from taxograft.workspace.pending import PendingChanges
from taxograft.workspace.store import Store
from taxograft.workspace.writes import given_ids, record_write


def planned(board: Board, source: Source, pending: PendingChanges, id_range: str | None) -> Change:
    """With the ids that the additions got before, if any."""
    return plan(
        source, pending.additions, pending.synonyms, id_range, given_ids(board.log, source, board.entries)
    )


def write_pending(
    board: Board,
    source: Source,
    pending: PendingChanges,
    out: Path,
    id_range: str | None,
    *,
    kept: bool = True,
    preview: bool = False,
) -> Change:
    """A download is not `kept` at `out`."""
    change = planned(board, source, pending, id_range)
    _write(board.store, source, change, out, kept=kept)
    entries = board.entries.values()
    record_write(
        board.store, source, change, out if kept else None, entries, pending.synonym_of, preview=preview
    )
    return change


def write_additions(
    source: Source, store: Store, run_id: str, out: Path, id_range: str | None = None
) -> list[str]:
    """Write the source plus what the run has passed so far, as decided. Returns notes for the user."""
    if worth_a_board(store, source.path):
        proposals = store.proposals(run_id)
        board = Board(
            store,
            source.taxonomy,
            path=source.path,
            label_is_identity=source.label_is_identity,
            preferred=proposals,
        )
        return write_pending(
            board, source, standing_changes(board, proposals), out, id_range, preview=True
        ).notes
    proposals = sorted(store.proposals(run_id, passed_only=True), key=lambda proposal: proposal.level)
    additions = [proposal.addition() for proposal in proposals if not proposal.synonym_of]
    del proposals
    change = plan(source, additions, (), id_range)
    _write(store, source, change, out, kept=True)
    record_write(store, source, change, out, preview=True)
    return change.notes


def _write(store: Store, source: Source, change: Change, out: Path, *, kept: bool) -> None:
    if change.new:
        check_output(source, out)
    change.notes = write_change(source, change, out)
    adopt_output(store, out, kept=kept)

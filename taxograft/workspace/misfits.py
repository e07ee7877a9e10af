"""Why a decision cannot stand."""

from collections.abc import Mapping

from taxograft.workspace.board import Board, Entry
from taxograft.workspace.entries import has_label
from taxograft.workspace.event_log import Statement


def misfits(board: Board, draft: Mapping[str, Statement]) -> dict[str, str]:
    """The cause, for each drafted statement that does not fit the file or the other decisions."""
    entries = board.arranged(draft)
    causes = {}
    for entry in entries.values():
        before = board.entries.get(entry.id)
        if entry.twin_of and entry.twin_of in draft and entry.decision and not (before and before.twin_of):
            taken = f'Another proposal is {entry.decision.state} as "{entry.label}" there.'
            if entry.decision.state == "rejected":
                causes[entry.twin_of] = f"{taken} Accept that one, or choose another name."
            elif entry.decision.state == "accepted":
                causes[entry.twin_of] = f"{taken} Rename or reject this one."
        is_new = entry.id in draft and not (
            before and before.decision == entry.decision and not before.removed
        )
        if is_new and (cause := _misfit(board, entry, entries)):
            causes[entry.id] = cause
    return causes


def _misfit(board: Board, entry: Entry, entries: dict[str, Entry]) -> str | None:
    decision, name = entry.decision, f'"{entry.label}"'
    if decision is None or decision.state == "rejected":
        return None
    parent = board.entries.get(entry.parent_id or "")
    if entry.rejected_above and parent and parent.state == "rejected":
        return f'{name} is below "{parent.label}", which is rejected. Accept that first, or move this one.'
    if entry.id not in board.entries and entry.parent_id is None:
        return "its parent was left out"
    if not (entry.named_by_hand or decision.target):
        return None
    if entry.in_file_as and not entry.written:
        there = board.taxonomy.path_text(entry.in_file_as)
        return f"{name} is in the file already, as {there}. Rename or reject it."
    if decision.state == "synonym" or entry.written:
        return None
    if entry.twin_of:
        return f"Another proposal is decided as {name} there. Rename or reject this one."
    if entry.parent_id is None and decision.target and decision.target.id in entries:
        return f"{name} cannot be moved below itself. Choose another parent."
    if board.label_is_identity and has_label(board.taxonomy, entry.label):
        return f"The file has a concept {name}, and its labels are its ids. Use another name."
    return None

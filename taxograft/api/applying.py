"""Write what reviewers accepted."""

import shlex
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from filelock import FileLock

from taxograft import formats
from taxograft.errors import InputError
from taxograft.formats.changes import GivenIds
from taxograft.formats.exports import check_template_name
from taxograft.formats.files import check_writable
from taxograft.formats.reading import collector_paused
from taxograft.review.file_review import FileReview
from taxograft.taxonomy import Addition, Taxonomy
from taxograft.taxonomy.hierarchy import PATH_SEPARATOR
from taxograft.workspace.board import Board, Entry
from taxograft.workspace.deciding import Answer, decide
from taxograft.workspace.event_log import Statement
from taxograft.workspace.location import cached_workspace
from taxograft.workspace.output import planned, write_pending
from taxograft.workspace.pending import LeftOut, PendingChanges, some
from taxograft.workspace.store import Store
from taxograft.workspace.writes import record_write


@dataclass
class Applied:
    additions: list[Addition]
    synonyms: list[tuple[str, str]]
    """(concept id, synonym)."""
    already_there: int
    undecided: int
    left_out: list[LeftOut]
    """What was accepted but could not be added, with the reason."""
    notes: list[str]
    taxonomy: Taxonomy = field(repr=False)
    """With the additions, under the ids that the file gets."""


@collector_paused()
def apply(
    taxonomy: Path | str,
    sheet: Path | str | None = None,
    *,
    out: Path | str | None = None,
    accept_above: float | None = None,
    workspace: Path | str | None = None,
    language: str | None = None,
    columns: Mapping[str, str] | None = None,
    encoding: str | None = None,
    id_range: str | None = None,
    kgcl: Path | str | None = None,
    robot: Path | str | None = None,
    became: Mapping[str, str | None] | None = None,
    again: bool = False,
) -> Applied:
    """Add the accepted proposals, and the rows of `sheet`, to the taxonomy in a file.

    Only named files are written: `out` is the whole taxonomy, `kgcl` and `robot` the additions alone.
    `accept_above` first accepts the undecided proposals that have at least this score. `became` says what
    became of concepts that cannot be found. `again` also adds what was written before and then removed.
    """
    path, bulk = Path(taxonomy), Answer.parse({"accept_above": accept_above})
    store = Store(workspace or cached_workspace(path))
    store.restrict_to_readers_of(path)
    # Of two at once, the second reads the file when the first has written it.
    with FileLock(store.folder / "apply.lock", mode=store.path.stat().st_mode & 0o666):
        review = FileReview(path, store, language=language, columns=columns, encoding=encoding)
        board, source = review.board, review.source
        _check_targets(path, sheet, out, kgcl, robot)
        if robot is not None:
            check_template_name(robot)
        if out is not None:
            formats.check_output(source, out, id_range)
        if sheet is None:
            review.require_runs()
        decide(board, Answer.parse({"became": dict(became or {})}), place="bulk")
        reading = None if sheet is None else review.read_sheet(Path(sheet), accept_above)
        if reading is None:
            decide(board, bulk, place="bulk")
        if again:
            _ask_again(board)
        pending, undecided = PendingChanges.accepted(board), board.counts()["undecided"]
        notes = [*(reading.notes if reading else ()), *_hand_edits(board), *_undescribed(board, pending)]
        if out is not None:
            change = write_pending(board, source, pending, Path(out), id_range)
        else:
            change = planned(board, source, pending, id_range)
            if kgcl or robot:
                record_write(store, source, change, None, board.entries.values())
        exports: dict[Literal["kgcl", "robot"], Path | str | None] = {"kgcl": kgcl, "robot": robot}
        ids = GivenIds({p: (id, change.new[id]) for p, id in change.ids.items() if id in change.new})
        for kind, target in exports.items():
            if target is not None:
                notes += formats.export_additions(source, pending.additions, target, kind, id_range, ids)
    if pending.synonyms and (kgcl or robot):
        notes.append("The export holds the new concepts, but not the new synonyms.")
    return Applied(
        pending.additions,
        pending.synonyms,
        pending.already_there + (reading.already_there if reading else 0),
        undecided + (reading.undecided_own_rows if reading else 0),
        pending.left_out + (reading.left_out if reading else []),
        list(dict.fromkeys(notes + change.notes)),
        change.taxonomy,
    )


def _missing(board: Board) -> list[Entry]:
    """What was accepted and written, and is not in the file.

    While some of it is in question, only that, so that the answer brings back nothing surely deleted.
    """
    accepted = [e for e in board.shown() if e.decision and e.decision.state != "rejected" and not e.conflict]
    return [entry for entry in accepted if entry.unsure] or [entry for entry in accepted if entry.removed]


def _ask_again(board: Board) -> None:
    said = {
        entry.id: Statement(entry.decision, "bulk", 0, board.log.version, again=True)
        for entry in _missing(board)
    }
    if said:
        board.log.record("bulk", said, {})
        board.refresh()


def _hand_edits(board: Board) -> Iterator[str]:
    """Where the file and the record differ."""
    if unsure := [entry for entry in _missing(board) if entry.unsure]:
        first = shlex.quote(PATH_SEPARATOR.join([*board.path(unsure[0]), f"{unsure[0].label}=NEW"]))
        answer = (
            "reject them"
            if unsure[0].synonym_of
            else f'say so as in --became {first}, with nothing after "=" if deleted'
        )
        yield (
            f"The file has been saved since an output got {_some(unsure)}, and lacks them. "
            f"If it never had them, --again adds them. If you removed or renamed them, {answer}."
        )
    if removed := [entry for entry in _missing(board) if entry.removed]:
        yield f"Written before and since removed, so not added: {_some(removed)}. --again adds them."
    rejected = [e for e in board.entries.values() if e.written and e.in_file_as and e.state == "rejected"]
    if rejected := [entry for entry in rejected if not entry.twin_of]:
        yield f"Rejected, but written before and still in the file: {_some(rejected)}. Delete them there."
    if late := [entry for entry in board.entries.values() if _is_changed_too_late(board, entry)]:
        yield f"Renamed or moved after it was written, so not in the file: {_some(late)}. Edit it there."
    asked = {entry.unsure for entry in unsure}
    for lost in (lost for lost in board.lost() if lost.reference not in asked):
        if not (lost.candidates or any(board.entries[id].decision for id in lost.proposals)):
            continue
        new = board.taxonomy.path_text(lost.candidates[0]) if lost.candidates else "NEW"
        old = PATH_SEPARATOR.join(lost.path)
        yield (
            f'It is unclear what became of "{old}". Say so as in --became {shlex.quote(f"{old}={new}")}, '
            'with nothing after "=" if it was deleted.'
        )


def _undescribed(board: Board, pending: PendingChanges) -> Iterator[str]:
    entries = (board.entries[addition.id] for addition in pending.additions)
    lacking = [e for e in entries if board.neighbours.lacking(str(board.anchor(e)), board.details(e))]
    if lacking:
        yield f"`taxograft describe` can draft the definitions or translations of {_some(lacking)}."


def _is_changed_too_late(board: Board, entry: Entry) -> bool:
    if not (entry.written and entry.in_file_as and entry.state == "accepted") or entry.twin_of:
        return False
    now = board.taxonomy.label(entry.in_file_as), board.taxonomy.parents(entry.in_file_as)
    differs = entry.label not in (now[0], entry.written.label) or entry.parent_id not in now[1]
    return differs and entry.statements[-1].number > entry.written_at


def _some(entries: list[Entry]) -> str:
    return some([entry.label for entry in entries])


def _check_targets(
    source: Path, sheet: Path | str | None, out: Path | str | None, *exports: Path | str | None
) -> None:
    """Only the output may replace a file that is read, and only the taxonomy."""
    taken = {Path(sheet).resolve()} if sheet is not None else set()
    for target in (out, *exports):
        if target is not None:
            check_writable(Path(target))
            if Path(target).resolve() in taken:
                raise InputError(f"{target} is named twice, and would be overwritten. Name another output.")
            taken.add(Path(target).resolve())
        taken.add(source.resolve())

"""Write what reviewers accepted."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from taxograft import formats
from taxograft.errors import InputError
from taxograft.formats import changes
from taxograft.formats.files import check_writable
from taxograft.review.file_review import FileReview
from taxograft.taxonomy import Addition, Taxonomy
from taxograft.workspace.deciding import Answer, decide
from taxograft.workspace.location import cached_workspace
from taxograft.workspace.pending import LeftOut, PendingChanges
from taxograft.workspace.store import Store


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
    _review: FileReview = field(repr=False)

    @cached_property
    def taxonomy(self) -> Taxonomy:
        """The taxonomy with the additions, under the ids that the file gets."""
        return changes.plan(
            self._review.source, self.additions, self.synonyms, self._review.id_range
        ).taxonomy


def apply(
    taxonomy: Path | str,
    sheet: Path | str | None = None,
    *,
    out: Path | str | None = None,
    accept_above: float | None = None,
    workspace: Path | str | None = None,
    language: str | None = None,
    columns: Mapping[str, str] | None = None,
    id_range: str | None = None,
    kgcl: Path | str | None = None,
    robot: Path | str | None = None,
) -> Applied:
    """Add the accepted proposals, and the rows of `sheet`, to the taxonomy in a file.

    Only named files are written: `out` is the whole taxonomy, `kgcl` and `robot` the additions alone.
    `accept_above` first accepts the undecided proposals that have at least this score.
    """
    path = Path(taxonomy)
    bulk = Answer.parse({"accept_above": accept_above})
    store = Store(workspace or cached_workspace(path))
    review = FileReview(path, store, language=language, columns=columns, id_range=id_range)
    _check_targets(path, sheet, out, kgcl, robot)
    if out is not None:
        formats.check_output(review.source, out, id_range)
    if sheet is None:
        review.require_runs()
        decide(review.board, bulk, place="bulk")
    reading = None if sheet is None else review.read_sheet(Path(sheet), accept_above)
    plan = PendingChanges.accepted(review.board)
    undecided, notes = review.board.counts()["undecided"], []
    if reading:
        reading.add_own_rows(plan)
        plan.left_out += reading.left_out
        undecided += reading.undecided_own_rows
        notes += reading.notes
    if out is not None:
        notes += review.write(plan, Path(out))
    if kgcl is not None:
        notes += formats.export_additions(review.source, plan.additions, kgcl, "kgcl", id_range)
    if robot is not None:
        notes += formats.export_additions(review.source, plan.additions, robot, "robot", id_range)
    if plan.synonyms and (kgcl or robot):
        notes.append("The export holds the new concepts, but not the new synonyms.")
    notes = list(dict.fromkeys(notes))
    return Applied(plan.additions, plan.synonyms, plan.already_there, undecided, plan.left_out, notes, review)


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

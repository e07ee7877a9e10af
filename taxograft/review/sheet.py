"""Read a sheet's rows as decisions on proposals, or as concepts of the reviewer's own."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from taxograft.errors import InputError
from taxograft.formats.builder import clean
from taxograft.formats.tables.rows import WORKBOOKS
from taxograft.review.sheet_rows import Row, read_sheet_rows
from taxograft.taxonomy import Concept
from taxograft.taxonomy.hierarchy import PATH_SEPARATOR
from taxograft.taxonomy.labels import exact_key, name_key
from taxograft.workspace.board import Board, Entry
from taxograft.workspace.deciding import Answer, DecisionRequest, clean_label, decide
from taxograft.workspace.pending import LeftOut, PendingChanges

# A "did you mean" compares every label, which is too slow for a sheet that belongs to another file.
_ROWS_WITH_HINTS = 20
# What a spreadsheet turns into a number, a date or a truth value when it opens a CSV file.
_RETYPED = re.compile(
    r"true|false|#\w+[?!]|(?=.*\d)(?:[\d\s.,:/%+$€£()e-]|[ap]m|(?:jan|feb|mar|apr|may|ju[nl]|aug|sep|oct|nov|dec)"
    r"[a-z]{0,6}+)+",
    re.IGNORECASE,
)


class _Disagreement(InputError):
    """Two rows contradict each other, so neither can be trusted."""


class SheetReading:
    """Rows that do not fit the file are listed in `left_out`; the rest still count."""

    def __init__(self, board: Board, path: Path) -> None:
        rows, self.notes = read_sheet_rows(path)
        self.left_out: list[LeftOut] = []
        self.undecided_own_rows = 0
        self._board = board
        self._name = path.name
        self._place = f"sheet:{path.name}"
        self._places = {id: step.place for step in board.log.steps("decision") for id in step.ids}
        self._keeps_text = path.suffix.lower() in WORKBOOKS
        self._requests: dict[str, tuple[Row, DecisionRequest]] = {}
        self._own: list[tuple[Row, str, str]] = []
        """Each row of the reviewer's own, with its id and its parent's (or what it is a synonym of)."""
        self._by_id = self._rows_by_id(rows)
        self._tree = board.taxonomy.copy()
        self._proposed: dict[tuple[str | None, str], Entry] = {}
        self._graft_proposals()
        identified = set(self._by_id.values())
        self._read_by_name([row for row in rows if row not in identified])
        for id, row in self._by_id.items():
            try:
                self._read_decision(row, board.entry(id))
            except InputError as error:
                self._leave_out(row, str(error))

    @property
    def wholly_recorded(self) -> bool:
        """Whether the workspace holds all that the sheet says."""
        return not (self._own or self.left_out or self.notes or self.undecided_own_rows)

    @property
    def nothing_fits(self) -> bool:
        return bool(self.left_out) and not self._own and not self._by_id

    def record(self, accept_above: float | None = None) -> None:
        requests = [request for _, request in self._requests.values()]
        decide(
            self._board,
            Answer.parse({"decisions": requests, "accept_above": accept_above}),
            place=self._place,
            on_misfit=lambda id, error: self._leave_out(self._requests[id][0], str(error)),
        )

    def add_own_rows(self, plan: PendingChanges) -> None:
        added: dict[str, str | None] = {}
        for row, id, target in self._own:
            parent = added.get(target, target)
            if row.decision == "synonym":
                plan.add_synonym(target, row.label)
            elif parent is not None and plan.holds(parent):
                added[id] = plan.add(id, parent, row.label)
            else:
                self._leave_out(row, "its parent is not accepted")

    def _rows_by_id(self, rows: Sequence[Row]) -> dict[str, Row]:
        """Of rows that share an id, because one was copied to make another, the least changed keeps it."""
        board = self._board
        chosen: dict[str, Row] = {}
        known = [(board.entry(row.id), row) for row in rows if row.id in board.entries]
        for entry, row in sorted(known, key=lambda pair: pair[1].label != pair[0].label):
            chosen.setdefault(entry.id, row)
        return chosen

    def _graft_proposals(self) -> None:
        for entry in sorted(self._board.shown(), key=lambda entry: entry.level):
            if entry.in_file_as is None and entry.parent_id in self._tree:
                names = (entry.label, entry.proposal.label)
                self._proposed |= {(entry.parent_id, exact_key(name)): entry for name in names}
                row = self._by_id.get(entry.id)
                self._tree.add(
                    Concept(entry.id, (row and row.label) or entry.label).with_synonyms(*names),
                    entry.parent_id,
                )

    def _read_by_name(self, rows: list[Row]) -> None:
        """A row may be below another, wherever that stands in the sheet."""
        while rows:
            coming = Counter(name_key(row.label) for row in rows)
            waits = [
                coming[_last_name(row.parent)] > (_last_name(row.parent) == name_key(row.label))
                for row in rows
            ]
            if all(waits):
                waits = [not self._tree.find(row.parent) for row in rows]
            if all(waits):
                waits = [False] * len(rows)
            for row, wait in zip(rows, waits, strict=True):
                if not wait:
                    self._read_named(row)
            rows = [row for row, wait in zip(rows, waits, strict=True) if wait]

    def _read_named(self, row: Row) -> None:
        try:
            if self._is_proposed(row):
                self._adopt(row)
            elif row.decision == "accept":
                self._read_own_concept(replace(row, label=clean_label(row.label)), self._parent(row))
            elif row.decision == "synonym":
                self._read_own_synonym(row)
            elif row.label and not row.decision:
                self.undecided_own_rows += 1
        except _Disagreement:
            raise
        except InputError as error:
            self._leave_out(row, str(error))

    def _adopt(self, row: Row) -> None:
        """Take a row without a known id as the decision on the proposal that it names."""
        parent = self._parent(row)
        entry = self._proposed.get((parent, exact_key(row.label)))
        if entry is None:
            raise InputError('its "path" is not that of the proposal with this name')
        row = replace(row, parent=self._board.label(parent), exported="")
        other = self._by_id.get(entry.id)
        if other is None or not other.decision:
            self._by_id[entry.id] = row
        elif row.decision not in ("", other.decision):
            raise _Disagreement(
                f'{self._name}: rows {other.number} and {row.number} disagree about "{row.label}". Keep one.'
            )

    def _is_proposed(self, row: Row) -> bool:
        return any((id, exact_key(row.label)) in self._proposed for id in self._tree.find(row.parent))

    def _read_own_concept(self, row: Row, parent: str) -> None:
        tree, key = self._tree, exact_key(row.label)
        id = f"row:{row.number}"
        anywhere = self._board.label_is_identity
        rivals = (other for other in tree.named(row.label) if anywhere or parent in tree.parents(other))
        if key not in map(exact_key, tree.labels(rivals)):
            tree.add(Concept(id, row.label), parent)
        self._own.append((row, id, parent))

    def _read_own_synonym(self, row: Row) -> None:
        if not self._board.holds_synonyms:
            raise InputError("this file cannot hold synonyms")
        concept = self._board.taxonomy.resolve(_synonym_of(row))
        self._own.append((replace(row, label=clean_label(row.label)), "", concept))

    def _read_decision(self, row: Row, entry: Entry) -> None:
        from_here = entry.decision is not None and self._places.get(entry.id) == self._place
        # A row that nobody touched must not overrule what was decided on the page since.
        if row.untouched and not from_here:
            return
        if not row.decision:
            if from_here or row.was_decided:
                self._requests[entry.id] = row, DecisionRequest(id=entry.id, decision="undo")
            elif row.exported and row.label != entry.label and entry.decision is None:
                self.notes.append(f'Row {row.number} ("{row.label}") was edited, but has no decision.')
            return
        request = DecisionRequest(id=entry.id, decision=row.decision, **self._details(row, entry))
        self._requests[entry.id] = row, request

    def _details(self, row: Row, entry: Entry) -> dict[str, str]:
        if row.decision == "reject":
            return {}
        details = {"label": clean_label(row.label)}
        if row.label != entry.label and self._reads_as(row.label, entry.label):
            details["label"] = entry.label
            self.notes.append(
                f'Row {row.number}: kept "{entry.label}", which a spreadsheet seems to have turned into '
                f'"{row.label}". To rename it, use the page or an xlsx sheet.'
            )
        if row.decision == "synonym":
            return details | {"synonym_of": _synonym_of(row)}
        if row.synonym_of and not (row.exported.startswith("synonym") or entry.proposal.synonym_of):
            raise InputError(
                '"synonym of" is filled in, so write synonym as the decision, or clear that cell'
            )
        return details | self._move(row, entry)

    def _move(self, row: Row, entry: Entry) -> dict[str, str]:
        board = self._board
        if entry.parent_id and self._reads_as(row.parent, board.label(entry.parent_id)):
            return {}
        origin = board.origin(entry.id)
        if self._reads_as(row.parent, entry.proposal.parent):
            return {"parent": origin} if origin else {}
        parent = self._parent(row)
        if parent not in board.taxonomy and parent not in board.entries:
            raise InputError("a proposal can move only below a concept or another proposal")
        return {"parent": parent}

    def _reads_as(self, cell: str, label: str) -> bool:
        if cell == clean(label):
            return True
        return not self._keeps_text and bool(_RETYPED.fullmatch(cell) and _RETYPED.fullmatch(label))

    def _parent(self, row: Row) -> str:
        if not row.parent:
            raise InputError("the row has no parent")
        tree, entries = self._tree, self._board.entries
        found = tree.find(row.parent)
        if not found and len(self.left_out) >= _ROWS_WITH_HINTS:
            raise InputError(f'There is no concept "{row.parent}".')
        for narrows in (
            lambda id: PATH_SEPARATOR.join(tree.path_labels(id)) == row.path,
            lambda id: (id, exact_key(row.label)) in self._proposed,
            lambda id: id not in entries or id in self._by_id or entries[id].state == "accepted",
        ):
            found = [id for id in found if narrows(id)] or found
        return found[0] if len(found) == 1 else tree.resolve(row.parent)

    def _leave_out(self, row: Row, reason: str) -> None:
        self.left_out.append(LeftOut(row.parent, row.label, f"row {row.number}: {reason}"))


def _last_name(reference: str) -> str:
    return name_key(reference.rpartition(PATH_SEPARATOR)[2])


def _synonym_of(row: Row) -> str:
    if not row.synonym_of:
        raise InputError('name the concept in the column "synonym of"')
    return row.synonym_of

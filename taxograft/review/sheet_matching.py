"""Which proposal each row of a sheet is about, or which concept of the reviewer's own it adds."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from taxograft.errors import InputError
from taxograft.review.sheet_rows import Row
from taxograft.taxonomy import Concept
from taxograft.taxonomy.hierarchy import PATH_SEPARATOR
from taxograft.taxonomy.labels import exact_key, name_key
from taxograft.workspace.answers import clean_label
from taxograft.workspace.board import Board, Entry
from taxograft.workspace.deciding import own_id
from taxograft.workspace.entries import goes_by, has_label
from taxograft.workspace.migration import FORMER_IDS

# A "did you mean" compares every label, which is too slow for a sheet that belongs to another file.
_ROWS_WITH_HINTS = 20


class _Disagreement(InputError):
    """Two rows contradict each other, so neither can be trusted."""


class MatchedRows:
    def __init__(self, board: Board, rows: Sequence[Row], name: str) -> None:
        self._board = board
        self._name = name
        self.by_id = self._rows_by_id(rows)
        self.own: dict[str, tuple[Row, str]] = {}
        """Each new row of the reviewer's own, with the id of its parent, or of what it is a synonym of."""
        self.unmatched: list[tuple[Row, str]] = []
        """With the reason."""
        self.undecided: list[Row] = []
        self.already_there = 0
        self._tree = board.taxonomy.copy()
        self._proposed: dict[tuple[str | None, str], Entry] = {}
        self._graft_proposals()
        identified = set(self.by_id.values())
        self._match_by_name([row for row in rows if row not in identified])

    def parent(self, row: Row) -> str:
        """The concept, proposal or row that the row stands under."""
        if not row.parent:
            raise InputError("the row has no parent")
        tree, entries = self._tree, self._board.entries
        found = tree.find(row.parent)
        if not found and len(self.unmatched) >= _ROWS_WITH_HINTS:
            raise InputError(f'There is no concept "{row.parent}".')
        for narrows in (
            lambda id: tree.path_text(id) == row.path,
            lambda id: (id, exact_key(row.label)) in self._proposed,
            lambda id: id not in entries or id in self.by_id or entries[id].state == "accepted",
        ):
            found = [id for id in found if narrows(id)] or found
        return found[0] if len(found) == 1 else tree.resolve(row.parent)

    def _rows_by_id(self, rows: Sequence[Row]) -> dict[str, Row]:
        """Of rows that share an id, because one was copied to make another, the least changed keeps it."""
        board, former = self._board, self._board.store.recall(FORMER_IDS) or {}
        ids = ((former.get(row.id, row.id) if row.seen is None else row.id, row) for row in rows)
        known = [(board.entry(id), row) for id, row in ids if id in board.entries]
        chosen: dict[str, Row] = {}
        for entry, row in sorted(
            known, key=lambda pair: (pair[1].label != pair[0].label, pair[1].parent_edited)
        ):
            chosen.setdefault(entry.id, row)
        return chosen

    def _graft_proposals(self) -> None:
        entries = (entry for entry in self._board.entries.values() if not (entry.twin_of or entry.foreign))
        for entry in sorted(entries, key=lambda entry: (entry.level, entry.state == "dropped")):
            if entry.parent_id in self._tree and (entry.in_file_as is None or entry.decision):
                names = (entry.label, entry.proposal.label)
                for name in names:
                    self._proposed.setdefault((entry.parent_id, exact_key(name)), entry)
                    self._proposed.setdefault((entry.origin, exact_key(name)), entry)
                if entry.in_file_as is None:
                    row = self.by_id.get(entry.id)
                    label = (row and row.label) or entry.label
                    self._tree.add(Concept(entry.id, label).with_synonyms(*names), entry.parent_id)

    def _match_by_name(self, rows: list[Row]) -> None:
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
            for row in (row for row, wait in zip(rows, waits, strict=True) if not wait):
                try:
                    self._match(row)
                except _Disagreement:
                    raise
                except InputError as error:
                    self.unmatched.append((row, str(error)))
            rows = [row for row, wait in zip(rows, waits, strict=True) if wait]

    def _match(self, row: Row) -> None:
        key = exact_key(row.label)
        if any((id, key) in self._proposed for id in self._tree.find(row.parent)):
            parent = self.parent(row)
            if (parent, key) not in self._proposed:
                raise InputError('its "path" is not that of the proposal with this name')
            self._adopt(row, self._proposed[parent, key])
        elif row.decision == "synonym":
            if not row.synonym_of:
                raise InputError('name the concept in the column "synonym of"')
            concept = self._board.taxonomy.resolve(row.synonym_of)
            self._add_own(
                row, concept, concept if goes_by(self._board.taxonomy, concept, row.label) else None
            )
        elif row.decision == "accept" or (row.decision and row.label):
            parent = self.parent(row)
            self._add_own(row, parent, self._board.child_named(parent, row.label, exactly=True))
        elif row.label:
            self.undecided.append(row)

    def _adopt(self, row: Row, entry: Entry) -> None:
        """Take a row without a known id as the decision on the proposal that it names."""
        parent = self._board.label(entry.parent_id) if entry.parent_id else row.parent
        row = replace(row, parent=parent, path="", exported=row.exported if row.seen else "")
        other = self.by_id.get(entry.id)
        if other is None or not other.decision:
            self.by_id[entry.id] = row
        elif row.decision not in ("", other.decision):
            raise self._disagreement(other, row)

    def _add_own(self, row: Row, target: str, in_file_as: str | None) -> None:
        row, id = replace(row, label=clean_label(row.label)), own_id(target, row.label)
        if id in self._board.entries:
            self._adopt(row, self._board.entry(id))
        elif in_file_as:
            self.already_there += row.decision != "reject"
        elif id in self.own:
            if (row.decision == "reject") != (self.own[id][0].decision == "reject"):
                raise self._disagreement(self.own[id][0], row)
        else:
            self.own[id] = row, target
            taken = self._board.label_is_identity and has_label(self._tree, row.label)
            if row.decision == "accept" and not taken:
                self._tree.add(Concept(id, row.label), target)

    def _disagreement(self, one: Row, other: Row) -> _Disagreement:
        first, second = sorted((one.number, other.number))
        return _Disagreement(
            f'{self._name}: rows {first} and {second} disagree about "{other.label}". Keep one.'
        )


def _last_name(reference: str) -> str:
    return name_key(reference.rpartition(PATH_SEPARATOR)[2])

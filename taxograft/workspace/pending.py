"""What decided proposals add to a file, and what no longer fits."""

from collections.abc import Iterable
from dataclasses import dataclass

from taxograft.taxonomy import Addition
from taxograft.taxonomy.labels import exact_key
from taxograft.workspace.board import Board, Entry


@dataclass(frozen=True)
class LeftOut:
    parent: str
    label: str
    reason: str
    by_choice: bool = False
    """It follows from the decision on its parent, and is no fault."""

    def __str__(self) -> str:
        return f'"{self.label}" under "{self.parent}": {self.reason}'


class PendingChanges:
    """Additions, parents first, of which none collides with a concept or with another."""

    def __init__(self, board: Board, entries: Iterable[Entry]) -> None:
        self.additions: list[Addition] = []
        self.synonyms: list[tuple[str, str]] = []
        """(concept id, synonym)."""
        self.left_out: list[LeftOut] = []
        self.already_there = 0
        self._board = board
        self._labels: dict[str, str] = {}
        self._children: dict[tuple[str, str], str] = {}
        self._names: set[str] = set()
        for entry in sorted(entries, key=lambda entry: entry.level):
            self._add_entry(entry)

    @classmethod
    def accepted(cls, board: Board) -> "PendingChanges":
        entries = board.entries.values()
        return cls(
            board, (e for e in entries if e.decision and e.decision.state != "rejected" and not e.twin_of)
        )

    def holds(self, id: str | None) -> bool:
        """Whether the result has this concept or addition."""
        return id in self._labels or id in self._board.taxonomy

    def add(self, id: str, parent_id: str, label: str) -> str | None:
        """Add a concept unless it is there, and return the id that it goes by; None if it cannot be added."""
        board, key = self._board, exact_key(label)
        if known := self._children.get((parent_id, key)) or board.child_named(parent_id, label, exactly=True):
            self.already_there += known in board.taxonomy
            return known
        if board.label_is_identity and (key in self._names or board.is_taken(label)):
            parent = self._labels.get(parent_id) or board.label(parent_id)
            self.left_out.append(
                LeftOut(parent, label, "another concept has this label, which is its id here")
            )
            return None
        self.additions.append(Addition(id, parent_id, label))
        self._labels[id], self._children[parent_id, key] = label, id
        self._names.add(key)
        return id

    def add_synonym(self, concept_id: str, label: str) -> None:
        if self._board.goes_by(concept_id, label):
            self.already_there += 1
        elif (concept_id, label) not in self.synonyms:
            self.synonyms.append((concept_id, label))

    def _add_entry(self, entry: Entry) -> None:
        if entry.in_file_as:
            self.already_there += 1
        elif obstacle := self._obstacle(entry):
            path = self._board.path(entry)
            by_choice = (
                entry.state != "synonym" and entry.parent_id in self._board.entries and not entry.foreign
            )
            self.left_out.append(LeftOut(path[-1] if path else "", entry.label, obstacle, by_choice))
        elif entry.synonym_of:
            self.add_synonym(entry.synonym_of, entry.label)
        else:
            self.add(entry.id, str(entry.parent_id), entry.label)

    def _obstacle(self, entry: Entry) -> str | None:
        if entry.foreign:
            return f"it was proposed in another language. Apply with --language {entry.proposal.language}"
        if entry.state == "synonym":
            if not self._board.holds_synonyms:
                return "this file cannot hold synonyms"
            return (
                None if entry.synonym_of else "the concept that it is a synonym of is no longer in the file"
            )
        if entry.parent_id is None:
            return "its parent is no longer in the file"
        if self.holds(entry.parent_id):
            return None
        state = self._board.entries[entry.parent_id].state
        return "its parent was left out" if state in ("accepted", "synonym") else f"its parent is {state}"

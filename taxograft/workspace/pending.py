"""What decided proposals add to a file, and what is held back."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from taxograft.taxonomy import Addition
from taxograft.taxonomy.labels import exact_key
from taxograft.workspace.board import Board, Entry
from taxograft.workspace.entries import has_label

_NAMED = 10


def some(labels: Sequence[str]) -> str:
    more = f" and {len(labels) - _NAMED:,} more" if len(labels) > _NAMED else ""
    return ", ".join(f'"{label}"' for label in labels[:_NAMED]) + more


@dataclass(frozen=True)
class LeftOut:
    parent: str
    label: str
    reason: str
    by_choice: bool = False
    """It follows from another decision, and is no fault."""

    def __str__(self) -> str:
        return f'"{self.label}" under "{self.parent}": {self.reason}'


class PendingChanges:
    """Additions, parents first, of which none collides with a concept or with another."""

    def __init__(self, board: Board, entries: Iterable[Entry]) -> None:
        self.additions: list[Addition] = []
        self.synonyms: list[tuple[str, str]] = []
        """(concept id, synonym)."""
        self.synonym_of: dict[str, str] = {}
        """The concept, for each proposal that becomes a synonym."""
        self.left_out: list[LeftOut] = []
        self.already_there = 0
        self._board = board
        self._added: set[str] = set()
        self._names: set[str] = set()
        for entry in sorted(entries, key=lambda entry: entry.level):
            self._add(entry)

    @classmethod
    def accepted(cls, board: Board) -> "PendingChanges":
        entries = (entry for entry in board.entries.values() if not (entry.twin_of or entry.removed))
        return cls(
            board, (e for e in entries if e.conflict or (e.decision and e.decision.state != "rejected"))
        )

    def _add(self, entry: Entry) -> None:
        if entry.in_file_as and not entry.conflict:
            self.already_there += 1
        elif obstacle := self._obstacle(entry):
            path = self._board.path(entry)
            self.left_out.append(LeftOut(path[-1] if path else "", entry.label, *obstacle))
        elif entry.synonym_of:
            self.synonym_of[entry.id] = entry.synonym_of
            if (entry.synonym_of, entry.label) not in self.synonyms:
                self.synonyms.append((entry.synonym_of, entry.label))
        else:
            # A preview holds undecided proposals too, but not their drafts.
            details = (
                d
                for d in self._board.details(entry)
                if d.text and (entry.state == "accepted" or not d.drafted_by)
            )
            self.additions.append(Addition(entry.id, str(entry.parent_id), entry.label, tuple(details)))
            self._added.add(entry.id)
            if self._board.label_is_identity:
                self._names.add(exact_key(entry.label))

    def _obstacle(self, entry: Entry) -> tuple[str, bool] | None:
        """The reason, and whether that is by choice."""
        board = self._board
        if entry.conflict:
            return f"conflict: it was {entry.conflict}. Decide it again, in the page or a new sheet", False
        if entry.foreign:
            return (
                f"it was proposed in another language. Apply with --language {entry.proposal.language}",
                False,
            )
        if entry.unsure:
            return "it was written before, and you may have removed it", False
        deleted = bool(entry.lost and board.locator.is_deleted(entry.lost))
        if entry.state == "synonym":
            if not board.holds_synonyms:
                return "this file cannot hold synonyms", False
            gone = "the concept that it is a synonym of is no longer in the file"
            return None if entry.synonym_of else (gone, deleted)
        if entry.parent_id is None:
            return "its parent is no longer in the file", deleted
        if (parent := board.entries.get(entry.parent_id)) and parent.id not in self._added:
            if parent.removed and parent.written:
                return "its parent is no longer in the file", board.locator.is_deleted(parent.written)
            left_out = parent.state in ("accepted", "synonym")
            return "its parent was left out" if left_out else f"its parent is {parent.state}", True
        if board.label_is_identity and (
            exact_key(entry.label) in self._names or has_label(board.taxonomy, entry.label)
        ):
            return "another concept has this label, which is its id here", False
        return None

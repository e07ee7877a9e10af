"""What each tab must be sent to be current: the whole tree at first, and then only what has changed."""

from typing import Any

from taxograft.review.file_review import FileReview
from taxograft.review.sheet_details import offered_fields, texts_of
from taxograft.taxonomy import Detail, Taxonomy
from taxograft.workspace.board import Board, Entry, shown_score


class Feed:
    """Numbers the states that tabs are sent, and knows in which each proposal last changed."""

    def __init__(self, review: FileReview) -> None:
        self._review = review
        self._board: Board | None = None
        self._entries: dict[str, Entry] = {}
        self._details: dict[str, tuple[Detail, ...]] = {}
        self._changed_in: dict[str, int] = {}
        self._version = self._tree_version = 0

    def since(self, version: int | None) -> dict[str, Any]:
        """For a tab that has this version, or none."""
        self._advance()
        board = self._review.board
        if version == self._version:
            return {"version": version}
        if version is None or not self._tree_version <= version < self._version:
            changed, tree = list(board.entries), self._tree(board)
        else:
            changed, tree = [id for id, last in self._changed_in.items() if last > version], {}
        shown = {id: entry for id in changed if (entry := board.entries.get(id)) and entry.shown}
        return tree | {
            "version": self._version,
            "seen": board.log.version,
            "entries": [_row(board, entry) for entry in shown.values()],
            "gone": [] if tree else [id for id in changed if id not in shown],
            "unclear": [
                {"key": lost.key, "path": lost.path, "entries": lost.proposals, "candidates": lost.candidates}
                for lost in board.lost()
            ],
        }

    def _advance(self) -> None:
        board = self._review.board
        if board is self._board and board.entries is self._entries:
            return
        self._version += 1
        details = {id: found for id, entry in board.entries.items() if (found := board.details(entry))}
        if board is not self._board:
            self._tree_version, self._changed_in = self._version, {}
        else:
            for id in self._entries | board.entries:
                # Drafts follow `describe`, and the names above the entry.
                if self._entries.get(id) != board.entries.get(id) or self._details.get(id) != details.get(id):
                    self._changed_in[id] = self._version
        self._board, self._entries, self._details = board, board.entries, details

    def _tree(self, board: Board) -> dict[str, Any]:
        taxonomy = board.taxonomy
        numbers = {concept.id: number for number, concept in enumerate(taxonomy)}
        parents = {entry.synonym_of or entry.parent_id for entry in board.entries.values()}

        def parent_numbers(id: str) -> list[int]:
            main = taxonomy.main_parent(id)
            others = (numbers[parent] for parent in taxonomy.parents(id) if parent != main)
            return [-1 if main is None else numbers[main], *others]

        return {
            "file": self._review.path.name,
            "holdsSynonyms": board.holds_synonyms,
            "concepts": [[c.id, c.label, *parent_numbers(c.id)] for c in taxonomy],
            "definitions": [[c.id, c.definition] for c in taxonomy if c.definition and c.id in parents],
        }


def _row(board: Board, entry: Entry) -> dict[str, Any]:
    proposal = entry.proposal
    return {
        "id": entry.id,
        "label": entry.label,
        "parentId": entry.parent_id,
        "state": entry.state,
        "decided": entry.decision is not None,
        "conflict": _sides(entry) if entry.conflict else None,
        "removed": entry.removed,
        "synonymOf": entry.synonym_of,
        "moved": bool(entry.decision and entry.decision.target and entry.state != "synonym"),
        "proposedLabel": proposal.label,
        "proposedPath": proposal.path,
        "score": None if proposal.score is None else float(shown_score(proposal.score)),
        "passed": proposal.passed,
        "reason": proposal.reason,
        "duplicateOf": proposal.duplicate_of,
        "nearest": _existing(board.taxonomy, proposal.nearest),
        "madeBy": proposal.made_by,
        "evidence": [evidence.to_json() for evidence in proposal.evidence],
        "hasSignals": bool(proposal.signals),
        "texts": [] if entry.synonym_of else _texts(board, entry),
    }


def _texts(board: Board, entry: Entry) -> list[dict[str, str]]:
    details = board.details(entry)
    texts, drafters = texts_of(details), {str(d.field): d.drafted_by for d in details if d.drafted_by}
    fields = map(str, offered_fields(board, [entry]))
    return [
        {"field": name, "text": texts.get(name, ""), "draftedBy": drafters.get(name, "")} for name in fields
    ]


def _sides(entry: Entry) -> list[dict[str, str | None]]:
    """The decision that stands and the last one against it, each with the concept that it names, if any."""
    sides = [(said, said.decision and said.decision.target) for said in (entry.sides[0], entry.sides[-1])]
    return [{"said": str(said), "target": target.label if target else None} for said, target in sides]


def _existing(taxonomy: Taxonomy, labels: list[str]) -> list[str]:
    """The concepts with these labels. A run counts its own proposals as near too, and files change."""
    return [id for label in labels for id in taxonomy.named(label) if taxonomy.label(id) == label]

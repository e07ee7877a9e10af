"""What the review page asks for: the tree, decisions, undo and the result."""

import secrets
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.parse import quote

from starlette.responses import Response

from taxograft.errors import InputError
from taxograft.review.file_review import FileReview
from taxograft.review.server import LocalServer, reads, writes
from taxograft.workspace.board import Entry
from taxograft.workspace.deciding import Answer, decide
from taxograft.workspace.pending import PendingChanges


class ReviewPage:
    def __init__(self, review: FileReview) -> None:
        self._review = review
        self._sent: dict[str, Entry] = {}
        self._version = ""

    def server(self, port: int = 0) -> LocalServer:
        routes = [
            reads("/api/state", self.state),
            writes("/api/decide", self.decide),
            writes("/api/undo", self.undo),
            reads("/api/summary", self.summary),
            reads("/api/download", self.download),
        ]
        return LocalServer("review", routes, port)

    def state(self) -> dict[str, Any]:
        self._review.refresh()
        board = self._review.board
        taxonomy = board.taxonomy
        numbers = {concept.id: number for number, concept in enumerate(taxonomy)}
        parents = {entry.parent_id for entry in board.entries.values()}

        def parent_numbers(id: str) -> list[int]:
            main = taxonomy.main_parent(id)
            others = (numbers[parent] for parent in taxonomy.parents(id) if parent != main)
            return [-1 if main is None else numbers[main], *others]

        self._changes()
        return {
            "version": self._version,
            "file": self._review.path.name,
            "holdsSynonyms": board.holds_synonyms,
            "concepts": [[c.id, c.label, *parent_numbers(c.id)] for c in taxonomy],
            "definitions": [[c.id, c.definition] for c in taxonomy if c.definition and c.id in parents],
            "entries": [_row(entry) for entry in board.entries.values()],
        }

    def decide(self, body: Any) -> dict[str, Any]:
        return self._step(lambda: {"count": decide(self._review.board, Answer.parse(body), place="page:")})

    def undo(self, body: Any) -> dict[str, Any]:
        def take_back() -> dict[str, Any]:
            board = self._review.board
            step = board.log.undo("page:")
            if not step:
                raise InputError("There is nothing to undo.")
            board.refresh()
            return {"count": len(step.ids), "first": step.ids[0]}

        return self._step(take_back)

    def summary(self) -> dict[str, Any]:
        self._review.refresh()
        plan = PendingChanges.accepted(self._review.board)
        return {
            "name": self._result_name(),
            "additions": len(plan.additions),
            "synonyms": len(plan.synonyms),
            "leftOut": [str(item) for item in plan.left_out],
        }

    def download(self) -> Response:
        self._review.refresh()
        with tempfile.TemporaryDirectory() as folder:
            out = Path(folder) / self._result_name()
            self._review.write(PendingChanges.accepted(self._review.board), out, kept=False)
            disposition = f"attachment; filename*=utf-8''{quote(out.name)}"
            return Response(
                out.read_bytes(), 200, {"Content-Disposition": disposition}, "application/octet-stream"
            )

    def _result_name(self) -> str:
        path = self._review.path
        return f"{path.stem}.reviewed{path.suffix}"

    def _step(self, act: Callable[[], dict[str, Any]]) -> dict[str, Any]:
        """Act, and say what changed. A page that is not at version "since" must fetch the state again."""
        since = None if self._review.refresh() else self._version
        outcome = act()
        changed = [_row(entry) for entry in self._changes()]
        return outcome | {"since": since, "version": self._version, "entries": changed}

    def _changes(self) -> list[Entry]:
        entries = self._review.board.entries
        changed = [entry for id, entry in entries.items() if self._sent.get(id) != entry]
        self._sent, self._version = entries, secrets.token_hex(8)
        return changed


def _row(entry: Entry) -> dict[str, Any]:
    proposal = entry.proposal
    return {
        "id": entry.id,
        "shown": entry.shown,
        "label": entry.label,
        "parentId": entry.parent_id,
        "state": entry.state,
        "decided": entry.decision is not None,
        "rejectedAbove": entry.rejected_above,
        "synonymOf": entry.synonym_of,
        "moved": bool(entry.decision and entry.decision.target and entry.state != "synonym"),
        "proposedLabel": proposal.label,
        "proposedPath": proposal.path,
        "score": proposal.score,
        "passed": proposal.passed,
        "reason": proposal.reason,
        "duplicateOf": proposal.duplicate_of,
        "nearest": proposal.nearest,
        "model": ", ".join(proposal.made_by),
        "document": next((e.about for e in proposal.evidence if e.kind == "quote"), ""),
        "quote": next((e.text for e in proposal.evidence if e.kind == "quote"), ""),
    }

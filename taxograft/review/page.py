"""What the review page asks for: changes, decisions, undo and the result."""

from collections.abc import Callable
from typing import Any
from urllib.parse import quote

from starlette.responses import Response
from starlette.routing import Route

from taxograft.errors import InputError
from taxograft.review.file_review import FileReview
from taxograft.review.page_feed import Feed
from taxograft.review.server import LocalServer, reads, writes
from taxograft.workspace.deciding import Answer, ConflictError, decide
from taxograft.workspace.pending import PendingChanges

_ANY_TAB = "page:"
Json = dict[str, Any]


class ReviewPage:
    def __init__(self, review: FileReview) -> None:
        self._review = review
        self._feed = Feed(review)
        self._download_notes: list[str] = []

    def server(self, port: int = 0) -> LocalServer:
        routes = [
            self._for_a_tab("/api/changes", lambda body, place: {}),
            self._for_a_tab("/api/decide", self._decide),
            self._for_a_tab("/api/undo", self._undo),
            writes("/api/signals", self._signals),
            reads("/api/summary", self._summary),
            writes("/api/download", self._download),
            reads("/api/download-notes", lambda: self._download_notes),
        ]
        return LocalServer("review", routes, port)

    def _for_a_tab(self, path: str, act: Callable[[Json, str], Json]) -> Route:
        """A request that names its "tab", and gets all that has changed "since" that tab's version."""

        def answer(body: Json) -> Json:
            tab, since = body.pop("tab", None), body.pop("since", None)
            if not (isinstance(tab, str) and tab.isascii() and tab and isinstance(since, int | None)):
                raise InputError("The request does not name its tab and version. Reload the page.")
            self._review.refresh()
            # Closed with a colon, since undo matches places by their beginning.
            return act(body, f"{_ANY_TAB}{tab}:") | self._feed.since(since)

        return writes(path, answer)

    def _decide(self, body: Json, place: str) -> Json:
        board = self._review.board
        self._require_unchanged(body.pop("labels", {}))
        try:
            count = decide(board, Answer.parse(body), place=place)
        except ConflictError as error:
            # Not as a failed request, so that the tab gets the other decision along with the refusal.
            return {"refused": str(error)}
        step = board.log.last_step(place) if count else None
        return {"first": next(iter(step.ids), None) if step else None}

    def _require_unchanged(self, labels: Any) -> None:
        """The file may have been edited behind a dialog, and have given a chosen id to another concept."""
        taxonomy = self._review.board.taxonomy
        for id, label in labels.items() if isinstance(labels, dict) else ():
            if id in taxonomy and taxonomy.label(id) != label:
                raise InputError(f'"{label}" has been changed in the file. Cancel, and choose again.')

    def _undo(self, body: Json, place: str) -> Json:
        """Take back the tab's last step. Another tab's is only named, until the request gives its number."""
        board = self._review.board
        step = board.log.last_step(place) or board.log.last_step(_ANY_TAB)
        if step is None:
            return {}
        name = board.describe(step)
        if step.place != place and step.number != body.get("step"):
            return {"other": {"number": step.number, "name": name}}
        entries = [board.entries[id] for id in step.ids if id in board.entries]
        board.log.undo(step.place)
        board.refresh()
        return {
            "undone": name,
            "first": entries[0].id if entries else None,
            "overruled": sum(any(said.number > step.number for said in e.statements) for e in entries),
            "inFile": sum(bool(e.written and e.in_file_as) for e in entries),
        }

    def _signals(self, body: Json) -> dict[str, float]:
        entry = self._review.board.entries.get(str(body.get("id")))
        return entry.proposal.signals if entry else {}

    def _summary(self) -> Json:
        self._review.refresh()
        pending = PendingChanges.accepted(self._review.board)
        return {
            "name": self._result_name(),
            "additions": len(pending.additions),
            "synonyms": len(pending.synonyms),
            "leftOut": [str(item) for item in pending.left_out],
        }

    def _download(self, body: Json) -> Response:
        self._review.refresh()
        name = self._result_name()
        headers = {"Content-Disposition": f"attachment; filename*=utf-8''{quote(name)}"}
        content, self._download_notes = self._review.download(name)
        return Response(content, 200, headers, "application/octet-stream")

    def _result_name(self) -> str:
        path = self._review.path
        return f"{path.stem}.reviewed{path.suffix}"

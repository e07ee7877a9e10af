"""Pause for a person's decisions."""

import secrets
from collections.abc import Mapping
from typing import Any

from langgraph.types import interrupt

from taxograft.errors import InputError
from taxograft.workspace.board import Board
from taxograft.workspace.deciding import Answer, ConflictError, decide
from taxograft.workspace.decisions import run_taxonomy
from taxograft.workspace.store import Store

HOW_TO_ANSWER = (
    'Resume with a list of {"id", "decision"}. A decision is accept, reject, undo, rename (with "label"), '
    'move (with "parent") or synonym (with "synonym_of"). An empty list leaves everything undecided. '
    'Or resume with {"decisions": [...], "accept_above": 0.8}.'
)


def review(state: Mapping[str, Any]) -> dict[str, Any]:
    store = Store(state["workspace"])
    proposals = store.proposals(state["run_id"])
    board = Board(store, run_taxonomy(store, state["run_id"]), preferred=proposals)
    entries = {entry.id: entry for proposal in proposals if (entry := board.entry(proposal.id)).shown}
    # Not only the undecided: this node reruns on resume, perhaps after the page has decided them all.
    if all(entry.state == "dropped" for entry in entries.values()):
        return {}
    question: dict[str, Any] = {
        "how_to_answer": HOW_TO_ANSWER,
        "proposals": [
            {"id": entry.id, "path": board.path(entry), "label": entry.label, "score": entry.proposal.score}
            for entry in entries.values()
            if entry.state == "undecided"
        ],
    }
    # What is listed was undecided. Any other decision may be overruled only after the error has named it.
    seen, place = 0, f"graph:{secrets.token_hex(4)}"
    while True:
        answer = interrupt(question)
        try:
            decide(
                board, Answer.parse(answer).model_copy(update={"seen": seen}), place=place, among=set(entries)
            )
        except InputError as error:
            # Raising would strand the thread, since every retry is handed the same answer again.
            question = question | {"error": f"{error} Nothing was recorded."}
            seen = board.log.version if isinstance(error, ConflictError) else seen
        else:
            return {}

"""Check what a reviewer asks for, from the page, a sheet or an agent, and record it."""

import unicodedata
from collections.abc import Callable, Container
from dataclasses import replace
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError, model_validator

from taxograft.errors import InputError
from taxograft.taxonomy.hierarchy import PATH_SEPARATOR
from taxograft.workspace.board import Board, Entry
from taxograft.workspace.event_log import Decision, Reference

MAX_LABEL_LENGTH = 500
Action = Literal["accept", "reject", "rename", "move", "synonym", "undo"]


def clean_label(text: str) -> str:
    label = " ".join(text.split())
    if not 0 < len(label) <= MAX_LABEL_LENGTH:
        raise InputError(f"A label needs 1 to {MAX_LABEL_LENGTH} characters.")
    if any(unicodedata.category(letter) in ("Cc", "Cs") or letter in "\ufffe\uffff" for letter in label):
        raise InputError(f"The label {label!a} holds a control character. Remove it.")
    return label


class DecisionRequest(BaseModel):
    """One decision. Renaming or moving accepts too; "undo" makes the proposal undecided again."""

    model_config = ConfigDict(extra="forbid", strict=True)

    id: str
    decision: Action
    label: Annotated[str, AfterValidator(clean_label)] | None = None
    parent: str | None = None
    """A proposal's id, or a concept's id, label or path."""
    synonym_of: str | None = None

    @model_validator(mode="after")
    def _has_its_argument(self) -> Self:
        needed = {"rename": "label", "move": "parent", "synonym": "synonym_of"}.get(self.decision)
        if needed and not getattr(self, needed):
            raise ValueError(f'"{self.decision}" needs "{needed}"')
        if self.synonym_of and self.decision != "synonym":
            raise ValueError('"synonym_of" goes with the decision "synonym"')
        return self


class Answer(BaseModel):
    """Decisions that are made, and undone, together."""

    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False)

    decisions: list[DecisionRequest] = []
    accept_above: float | None = Field(None, ge=0, le=1)
    seen: int | None = None
    """The version of the log that the reviewer saw; by default the newest."""

    @classmethod
    def parse(cls, given: Any) -> Self:
        """From an object, or from a bare list of decisions."""
        try:
            return cls.model_validate({"decisions": given} if isinstance(given, list) else given)
        except ValidationError as error:
            problem = error.errors()[0]
            where = ".".join(map(str, problem["loc"])) or "the decisions"
            cause = problem["msg"].removeprefix("Value error, ").rstrip(".")
            raise InputError(f"Cannot use {where}: {cause}.") from None


def _refuse_all(id: str, error: InputError) -> None:
    raise error


def decide(
    board: Board,
    answer: Answer,
    *,
    place: str = "graph",
    among: Container[str] | None = None,
    on_misfit: Callable[[str, InputError], None] = _refuse_all,
) -> int:
    """Record the answer as one step, and return how many decisions changed.

    If a decision does not fit, nothing is recorded; with `on_misfit`, that is told and the rest is recorded.
    `among` limits the proposals that `accept_above` reaches.
    """
    board.refresh()
    decisions = dict(board.decisions)
    for request in answer.decisions:
        if request.id not in board.entries:
            raise InputError(f"There is no proposal {request.id!r} in this workspace.")
        entry = board.entry(request.id)
        try:
            if request.decision == "undo":
                decisions.pop(entry.id, None)
            else:
                decisions[entry.id] = _decision(board, entry, decisions.get(entry.id), request)
        except InputError as error:
            on_misfit(entry.id, error)
    entries = board.arranged(decisions) if answer.decisions else board.entries
    while misfits := _misfits(board, decisions, entries):
        for id, cause in misfits.items():
            on_misfit(id, InputError(cause))
            del decisions[id]
        decisions |= {id: board.decisions[id] for id in misfits if id in board.decisions}
        entries = board.arranged(decisions)
    if answer.accept_above is not None:
        decisions |= {
            id: _as_proposed(board, entries[id]) for id in above(entries, answer.accept_above, among)
        }
    before = board.decisions
    changes = {id: decisions.get(id) for id in before | decisions if decisions.get(id) != before.get(id)}
    if changes:
        board.log.record(changes, place, board.log.version if answer.seen is None else answer.seen)
        board.refresh()
    return len(changes)


def above(entries: dict[str, Entry], score: float, among: Container[str] | None) -> set[str]:
    """Undecided proposals with at least this score, unless a proposed parent would stay unaccepted."""
    chosen = set()
    for entry in sorted(entries.values(), key=lambda entry: entry.level):
        reached = (entry.proposal.score or 0) >= score and (among is None or entry.id in among)
        if reached and entry.shown and entry.state == "undecided" and entry.parent_id:
            if entry.proposal.synonym_of and not entry.synonym_of:
                continue
            parent = entries.get(entry.parent_id)
            if parent is None or parent.state == "accepted" or parent.id in chosen:
                chosen.add(entry.id)
    return chosen


def _as_proposed(board: Board, entry: Entry) -> Decision:
    if entry.synonym_of:
        return Decision("synonym", None, _concept(board, entry.synonym_of, None))
    return Decision("accepted")


def _decision(board: Board, entry: Entry, before: Decision | None, request: DecisionRequest) -> Decision:
    label = request.label or (before.label if before else None)
    if label == entry.proposal.label:
        label = None
    concept = request.synonym_of
    made_a_concept = request.parent or (before and before.state == "accepted")
    if entry.proposal.synonym_of and request.decision in ("accept", "rename") and not made_a_concept:
        concept = entry.synonym_of
        if concept is None:
            raise InputError(f'The concept that "{entry.label}" names is no longer in the file. Move it.')
    if concept:
        if not board.holds_synonyms:
            way_out = "Move" if entry.proposal.synonym_of else "Accept"
            raise InputError(f'This file cannot hold synonyms. {way_out} or reject "{entry.label}" instead.')
        return Decision("synonym", label, _concept(board, concept, before))
    if before and before.state == "synonym":
        if request.decision == "rename":
            return replace(before, label=label)
        before = None
    target = before.target if before else None
    if request.parent in board.entries:
        target = Reference(board.entry(request.parent).id, "", None)
    elif request.parent:
        target = _concept(board, request.parent, before)
    if target and target.id == board.origin(entry.id):
        target = None
    return Decision("rejected" if request.decision == "reject" else "accepted", label, target)


def _concept(board: Board, reference: str, before: Decision | None) -> Reference:
    id = board.taxonomy.resolve(reference)
    if before and before.target and board.locate(before.target) == id:
        return before.target
    return Reference(id, board.taxonomy.label(id), board.snapshot())


def _misfits(board: Board, decisions: dict[str, Decision], entries: dict[str, Entry]) -> dict[str, str]:
    changed = (id for id, decision in decisions.items() if decision != board.decisions.get(id))
    return {id: cause for id in changed if (cause := _misfit(board, entries[id], decisions[id]))}


def _misfit(board: Board, entry: Entry, decision: Decision) -> str | None:
    as_validated = entry.proposal.passed and not decision.label and not decision.target
    if decision.state == "rejected" or as_validated:
        return None
    name = f'"{entry.label}"'
    if entry.in_file_as:
        there = PATH_SEPARATOR.join(board.taxonomy.path_labels(entry.in_file_as))
        return f"{name} is in the file already, as {there}. Rename or reject it."
    if decision.state == "synonym":
        return None
    if entry.twin_of:
        return f"Another proposal is accepted as {name} there. Rename or reject this one."
    if entry.parent_id is None and decision.target and decision.target.id in board.entries:
        return f"{name} cannot be moved below itself. Choose another parent."
    if board.label_is_identity and board.is_taken(entry.label):
        return f"The file has a concept {name}, and its labels are its ids. Use another name."
    return None

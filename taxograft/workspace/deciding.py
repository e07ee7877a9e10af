"""Check what a reviewer asks for, and record it as one step."""

import hashlib
from collections.abc import Callable, Container, Mapping
from dataclasses import replace

from taxograft.errors import InputError
from taxograft.taxonomy import Evidence, Proposal
from taxograft.taxonomy.details import overlaid
from taxograft.taxonomy.hierarchy import PATH_SEPARATOR
from taxograft.taxonomy.labels import exact_key
from taxograft.workspace.answers import Answer, DecisionRequest
from taxograft.workspace.board import Board, Entry, shown_score
from taxograft.workspace.described import edits_of
from taxograft.workspace.entries import OWN
from taxograft.workspace.event_log import Decision, Reference, Statement
from taxograft.workspace.misfits import misfits

__all__ = ["Answer", "ConflictError", "DecisionRequest", "decide", "own_id"]


class ConflictError(InputError):
    """Someone has decided otherwise since the reviewer last looked."""


def own_id(parent_id: str, label: str) -> str:
    """That of a reviewer's own concept under this parent, or own synonym of this concept."""
    return OWN + hashlib.sha256(f"{parent_id}\n{exact_key(label)}".encode()).hexdigest()[:14]


def _refuse_all(id: str, error: InputError) -> None:
    raise error


def decide(
    board: Board,
    answer: Answer,
    *,
    place: str = "graph",
    among: Container[str] | None = None,
    rows: Mapping[str, str] | None = None,
    on_misfit: Callable[[str, InputError], None] = _refuse_all,
) -> int:
    """Record the answer as one step, and return how many decisions it holds.

    If a decision does not fit, nothing is recorded; with `on_misfit`, that is told and the rest is recorded.
    `among` limits the proposals that `accept_above` reaches. `rows` has a digest of each row of a sheet.
    Its author cannot be asked, so a conflict with it is recorded, and not refused.
    """
    board.refresh()
    became = dict(_what_became(board, old, new) for old, new in answer.became.items())
    blank = Statement(
        None, place, board.log.version + 1, board.log.version if answer.seen is None else answer.seen
    )
    draft: dict[str, Statement] = {}
    for request in answer.decisions:
        if not _is_own(board, request) and request.id not in board.entries:
            raise InputError(f"There is no proposal {request.id!r} in this workspace.")
        try:
            id, said = _statement(board, request, blank, draft)
            draft[id] = replace(said, row=rows.get(request.id, "")) if rows else said
        except InputError as error:
            on_misfit(request.id, error)
    rivals = {id: rival for id, said in draft.items() if (rival := _unseen(board, id, said))}
    if rivals and rows is None:
        id, rival = next(iter(rivals.items()))
        message = f'"{board.entries[id].proposal.label}" was {rival} meanwhile. Look at it, and decide again.'
        raise ConflictError(message)
    contested = {id: draft.pop(id) for id in rivals}
    while draft and (causes := misfits(board, draft)):
        for id, cause in causes.items():
            on_misfit(id, InputError(cause))
            del draft[id]
    if answer.accept_above is not None:
        entries = board.arranged(draft) if draft else board.entries
        for id in _above(entries, answer.accept_above, among):
            concept = entries[id].synonym_of
            decision = (
                Decision("synonym", None, _concept(board, concept)) if concept else Decision("accepted")
            )
            draft[id] = replace(blank, decision=decision, seen=board.log.version)
    draft = {id: said for id, said in draft.items() if said.row or _changes(board.entries.get(id), said)}
    if draft or contested or became:
        board.log.record(place, draft | contested, became)
        board.refresh()
    return len(draft) + len(contested) + len(became)


def _above(entries: dict[str, Entry], score: float, among: Container[str] | None) -> list[str]:
    """Undecided proposals that show at least this score, unless a proposed parent would stay unaccepted."""
    chosen: dict[str, None] = {}
    for entry in sorted(entries.values(), key=lambda entry: entry.level):
        reached = float(shown_score(entry.proposal.score) or 0) >= score and (
            among is None or entry.id in among
        )
        if reached and entry.shown and entry.state == "undecided" and entry.parent_id and not entry.lost:
            parent = entries.get(entry.parent_id)
            if parent is None or parent.id in chosen or (parent.state == "accepted" and not parent.conflict):
                chosen[entry.id] = None
    return list(chosen)


def _changes(entry: Entry | None, said: Statement) -> bool:
    return entry is None or said.decision != entry.decision or said.again or bool(entry.conflict)


def _unseen(board: Board, id: str, said: Statement) -> Statement | None:
    """Another's decision that this one would overrule unknowingly."""
    standing = board.entries[id].statements if id in board.entries else ()
    unseen = (other for other in standing if other.decision and not said.replaces(other))
    return next((other for other in unseen if said.contradicts(other)), None)


def _is_own(board: Board, request: DecisionRequest) -> bool:
    """Whether it adds a concept of the reviewer's own, or rejects a name that nothing has proposed yet."""
    is_named = (
        request.label and request.parent and request.id.startswith(OWN) and request.id not in board.entries
    )
    return request.decision == "add" or (request.decision == "reject" and bool(is_named))


def _statement(
    board: Board, request: DecisionRequest, said: Statement, draft: Mapping[str, Statement]
) -> tuple[str, Statement]:
    said = said if request.seen is None else replace(said, seen=request.seen)
    if _is_own(board, request):
        proposal = _own_proposal(board, request, draft)
        concept = _concept(board, proposal.synonym_of) if proposal.synonym_of else None
        if known := board.entries.get(proposal.id):
            state = "in the file" if known.in_file_as else known.state
            raise InputError(f'"{proposal.label}" was added there before, and is {state} as "{known.label}".')
        edits = tuple(edits_of(request.texts, board.taxonomy.language))
        decision = Decision("synonym" if concept else "accepted", None, concept, edits)
        decision = Decision("rejected") if request.decision == "reject" else decision
        return proposal.id, replace(said, decision=decision, proposal=proposal.to_json())
    entry = board.entry(request.id)
    if request.decision == "undo":
        return entry.id, said
    if request.decision in ("keep", "take"):
        if not entry.conflict:
            raise InputError(f'There is no conflict about "{entry.label}" any more.')
        return entry.id, replace(said, decision=entry.sides[0 if request.decision == "keep" else -1].decision)
    before = draft[entry.id].decision if entry.id in draft else entry.decision
    decision = _decision(board, entry, before, request, draft)
    asks_again = bool(entry.removed or entry.unsure) and said.seen >= entry.written_at
    again = asks_again or any(old.again and old.number > entry.written_at for old in entry.statements)
    return entry.id, replace(said, decision=decision, again=again and decision.state != "rejected")


def _own_proposal(board: Board, request: DecisionRequest, draft: Mapping[str, Statement]) -> Proposal:
    label, taxonomy = str(request.label), board.taxonomy
    if request.synonym_of and not board.holds_synonyms:
        raise InputError(f'This file cannot hold synonyms, such as "{label}".')
    parent = (
        _concept(board, request.synonym_of)
        if request.synonym_of
        else _parent(board, str(request.parent), draft)
    )
    if parent.id in board.entries:
        path = [*board.path(board.entries[parent.id]), board.label(parent.id)]
    elif parent.id in draft and (above := draft[parent.id].proposal):
        path = [*above["path"], above["label"]]
    else:
        path = taxonomy.path_labels(parent.id)
    return Proposal(
        parent.id,
        path,
        label,
        evidence=(Evidence("suggestion", "the reviewer"),),
        language=taxonomy.language or "",
        synonym_of=parent.id if request.synonym_of else None,
        run_id=OWN + board.snapshot(),
        id=own_id(parent.id, label),
    )


def _decision(
    board: Board, entry: Entry, before: Decision | None, request: DecisionRequest, draft: Container[str]
) -> Decision:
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
        return Decision("synonym", label, _as_before(board, _concept(board, concept), before))
    if before and before.state == "synonym":
        if request.decision == "rename":
            return replace(before, label=label)
        before = None
    target = before.target if before else None
    if request.parent:
        target = _as_before(board, _parent(board, request.parent, draft), before)
    if target and board.locate(target) == entry.origin is not None:
        target = None
    edits = overlaid(before.details if before else (), list(edits_of(request.texts, board.taxonomy.language)))
    return Decision("rejected" if request.decision == "reject" else "accepted", label, target, edits)


def _parent(board: Board, reference: str, draft: Container[str]) -> Reference:
    if reference in board.entries:
        return Reference(board.entry(reference).id, board.entry(reference).label, None)
    if reference in draft:
        return Reference(reference, "", None)
    if reference.startswith(OWN):
        raise InputError("Its parent could not be added.")
    return _concept(board, reference)


def _concept(board: Board, reference: str) -> Reference:
    id = board.taxonomy.resolve(reference)
    return Reference(id, board.taxonomy.label(id), board.snapshot())


def _as_before(board: Board, target: Reference, before: Decision | None) -> Reference:
    """So that saying the same again is no change, though the file has changed."""
    return before.target if before and before.target and board.locate(before.target) == target.id else target


def _what_became(board: Board, old: str, new: str | None) -> tuple[Reference, Reference | None]:
    def names(key: str, concept: Reference, path: list[str]) -> set[str]:
        ends = (PATH_SEPARATOR.join(path[start:]) for start in range(len(path)))
        return {name.casefold() for name in (key, concept.id, *ends)}

    lost = board.lost()
    found = [each for each in lost if old.strip().casefold() in names(each.key, each.reference, each.path)]
    if len(found) != 1:
        choices = "; ".join(each.key for each in (found or lost)[:8]) or "none"
        raise InputError(f'"{old}" is not one concept that cannot be found. Those are: {choices}.')
    return found[0].reference, _concept(board, new) if new else None

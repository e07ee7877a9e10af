"""What the owner's items and the references say of a name that came from elsewhere."""

from taxograft.engine.run import ActiveRun
from taxograft.engine.state import Task
from taxograft.filing.drawing import drawn_by
from taxograft.settings import ExpandSettings
from taxograft.sources import items, references
from taxograft.taxonomy import Proposal, Reason


def with_backing(run: ActiveRun, task: Task) -> Task:
    settings = run.settings
    assert isinstance(settings, ExpandSettings)
    if not task["candidates"] or not (settings.items or settings.reference):
        return task
    proposals = list(map(Proposal.from_json, task["candidates"]))
    passed = [proposal for proposal in proposals if proposal.passed]
    if settings.reference and task["payload"]["source"] != "reference":
        for proposal in passed:
            _look_up(run, proposal)
    if settings.items and task["payload"]["source"] != "items" and passed:
        _file_with(run, passed)
    return task | {"candidates": [proposal.to_json() for proposal in proposals]}


def _look_up(run: ActiveRun, proposal: Proposal) -> None:
    """A reference may have the name in the same place, or know it for a concept that the owner has."""
    for number, reference in enumerate(run.part(references.references_of)):
        if twin := reference.ours_called(proposal.label):
            proposal.drop(Reason.SYNONYM, f"of {run.seed.label(twin)}", twin)
        elif same := reference.child_called(proposal.parent_id, proposal.label):
            references.cite(run, proposal, number, same)


def _file_with(run: ActiveRun, proposals: list[Proposal]) -> None:
    stock, parent = run.part(items.stock_of), proposals[0].parent_id
    if parent in stock.piles:
        names = [proposal.label for proposal in proposals]
        for proposal, rows in zip(proposals, drawn_by(stock, run.taxonomy, parent, names), strict=True):
            if len(rows):
                proposal.add_evidence(items.evidence_of(stock, rows))

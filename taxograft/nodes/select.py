"""Keep the best of what passed: each name once, at most k under a parent, and no more than the limit."""

from collections import Counter

from taxograft.engine.run import ActiveRun
from taxograft.engine.state import Update, WaveState
from taxograft.taxonomy import Proposal, Reason


def select(run: ActiveRun, state: WaveState) -> Update:
    tasks, settings = state["tasks"], run.settings
    families = [
        _best_first([] if t["error"] else list(map(Proposal.from_json, t["candidates"]))) for t in tasks
    ]
    chosen: dict[object, Proposal] = {}
    added: Counter[str] = Counter()
    # So that a name offered under two parents goes to the one that scored it higher.
    for proposal in _best_first([proposal for family in families for proposal in family if proposal.passed]):
        claims = (
            proposal.id,
            run.admission.duplicates.claim("" if proposal.synonym_of else proposal.parent_id, proposal.label),
        )
        if twin := next(filter(None, map(chosen.get, claims)), None):
            proposal.drop(Reason.DUPLICATE, f"of {twin.label}", twin.id)
        elif proposal.synonym_of:
            chosen |= dict.fromkeys(claims, proposal)
        elif added[proposal.parent_id] == settings.k:
            proposal.drop(Reason.OUTRANKED, f"not among the best {settings.k}")
        elif added.total() == run.room:
            proposal.drop(Reason.OVER_THE_LIMIT, f"of {settings.max_new} additions")
        else:
            added[proposal.parent_id] += 1
            chosen |= dict.fromkeys(claims, proposal)
    selected = ([proposal.to_json() for proposal in family] for family in families)
    return {"tasks": [task | {"candidates": family} for task, family in zip(tasks, selected, strict=True)]}


def _best_first(proposals: list[Proposal]) -> list[Proposal]:
    """What would hold most of the owner's items; then by score."""
    return sorted(proposals, key=lambda p: (-p.weight, -(p.passed if p.score is None else p.score)))

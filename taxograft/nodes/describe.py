"""Draft for each selected concept what most of its neighbours have: definitions, synonyms, translations."""

from collections import Counter

from taxograft.describing.choosing import drafter_for
from taxograft.describing.drafting import Drafter
from taxograft.describing.terms import in_words, left_empty, term_for
from taxograft.engine.run import ActiveRun
from taxograft.engine.state import Update, WaveState
from taxograft.taxonomy import Proposal
from taxograft.taxonomy.neighbours import Neighbours


def describe(run: ActiveRun, state: WaveState) -> Update:
    if not run.settings.describe:
        return {}
    families = [list(map(Proposal.from_json, task["candidates"])) for task in state["tasks"]]
    asked = []
    for proposal in (p for family in families for p in family if p.passed and not p.synonym_of):
        anchor = next(id for id in reversed(run.taxonomy.path(proposal.parent_id)) if id in run.seed)
        about = proposal.path, proposal.label, proposal.details, proposal.evidence
        if term := term_for(run.part(_neighbours), anchor, *about):
            asked.append((proposal, term))
    if not asked:
        return {}
    found = run.part(_drafter).draft([term for _, term in asked])
    for (proposal, _), drafted in zip(asked, found, strict=True):
        proposal.details += tuple(drafted.details)
    run.part(_empty).update(left_empty(found))
    described = ([proposal.to_json() for proposal in family] for family in families)
    return {
        "tasks": [task | {"candidates": own} for task, own in zip(state["tasks"], described, strict=True)]
    }


def tell_what_is_empty(run: ActiveRun) -> None:
    if lines := in_words(run.part(_empty)):
        advice = "After review, `taxograft describe` with a strong --model asks for the accepted ones."
        run.resources.tell("\n".join([*lines, advice]))


def _neighbours(run: ActiveRun) -> Neighbours:
    return Neighbours(run.seed, bool(run.stored.settings.get("holds_synonyms")))


def _drafter(run: ActiveRun) -> Drafter:
    drafter = drafter_for(run.validation, run.part(_neighbours))
    for proposal in run.store.proposals(run.id, passed_only=True):
        drafter.checks.claim(proposal.label, proposal.details)
    return drafter


def _empty(run: ActiveRun) -> Counter[tuple[str, str]]:
    return Counter()

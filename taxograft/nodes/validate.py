"""Score the wave's candidates, and drop those that fall short."""

from taxograft.engine.run import ActiveRun
from taxograft.engine.state import Task, Update, WaveState
from taxograft.models.cached import never_failing_from_cache
from taxograft.taxonomy import Evidence, Proposal, Reason
from taxograft.taxonomy.hierarchy import PATH_SEPARATOR
from taxograft.validators.protocol import Assessment, validate_proposals


def validate(run: ActiveRun, state: WaveState) -> Update:
    def judged(tasks: list[Task]) -> list[Task]:
        families = [list(map(Proposal.from_json, task["candidates"])) for task in tasks]
        asked = [[p for p in family if p.passed and not p.synonym_of] for family in families]
        everything = [proposal for family in asked for proposal in family]
        if not everything:
            return tasks
        validator, sees = run.validation.validator, run.validation.name == "family"
        found = iter(
            validate_proposals(validator, run.taxonomy, everything, state["threshold"], sees_evidence=sees)
        )
        return [
            task
            | {"error": _settle(run, own, [next(found) for _ in own], state["threshold"]) or task["error"]}
            | {"candidates": [proposal.to_json() for proposal in family]}
            for task, family, own in zip(tasks, families, asked, strict=True)
        ]

    return {"tasks": never_failing_from_cache(judged, state["tasks"], lambda task: task["error"])}


def _settle(run: ActiveRun, proposals: list[Proposal], found: list[Assessment], threshold: float) -> str:
    """Follow a judge's advice on one task's proposals. Returns why the task has failed, if it has."""
    for proposal, one in zip(proposals, found, strict=True):
        # Only a believed judge says how sure it is of an objection.
        if (sure := one.signals.get("judge")) is not None and sure >= threshold:
            if one.belongs_under is not None and run.may_grow(one.belongs_under):
                _move(run, proposal, one.belongs_under, sure)
            elif one.objection is Reason.SYNONYM and one.duplicate_of is not None:
                run.admission.as_synonym(proposal, one.duplicate_of, sure)
    if found and all(one.objection is Reason.UNREADABLE_VERDICT and not one.error for one in found):
        return proposals[0].reason
    return next((one.error for one in found if one.error), "")


def _move(run: ActiveRun, proposal: Proposal, parent: str, score: float) -> None:
    by = ", ".join(proposal.made_by)
    proposal.add_evidence(Evidence("runner-up", by, PATH_SEPARATOR.join(proposal.path), proposal.parent_id))
    proposal.parent_id, proposal.path = parent, run.taxonomy.path_labels(parent)
    proposal.level = run.level_under(parent)
    proposal.verdict, proposal.reason, proposal.score = "passed", "", score
    run.admission.admit(run.taxonomy, proposal, "owner")

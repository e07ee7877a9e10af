"""Score the wave's candidates, and drop those that fall short."""

from taxograft.engine.run import ActiveRun
from taxograft.engine.state import Task, Update, WaveState
from taxograft.models.cached import never_failing_from_cache
from taxograft.taxonomy import Proposal, Reason
from taxograft.validators.protocol import validate_proposals


def validate(run: ActiveRun, state: WaveState) -> Update:
    def judged(tasks: list[Task]) -> list[Task]:
        families = [list(map(Proposal.from_json, task["candidates"])) for task in tasks]
        passed = [proposal for family in families for proposal in family if proposal.passed]
        if not passed:
            return tasks
        errors = validate_proposals(run.validation.validator, run.taxonomy, passed, state["threshold"])
        return [_judged(task, family, errors) for task, family in zip(tasks, families, strict=True)]

    return {"tasks": never_failing_from_cache(judged, state["tasks"], lambda task: task["error"])}


def _judged(task: Task, family: list[Proposal], errors: dict[str, str]) -> Task:
    error = task["error"] or next((errors[p.id] for p in family if p.id in errors), "")
    asked = [p for p, before in zip(family, task["candidates"], strict=True) if before["verdict"] == "passed"]
    if asked and all(proposal.cause is Reason.UNREADABLE_VERDICT for proposal in asked):
        error = error or asked[0].reason
    return task | {"candidates": [proposal.to_json() for proposal in family], "error": error}

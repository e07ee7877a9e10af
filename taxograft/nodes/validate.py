"""Score the wave's candidates, and drop those that fall short."""

from typing import Any

from taxograft.models.cached import never_failing_from_cache
from taxograft.nodes.expansion import expansion_of
from taxograft.nodes.state import ExpandState, Task
from taxograft.nodes.toolkit import Toolkit
from taxograft.validators.judge import UNREADABLE
from taxograft.validators.protocol import Assessment, Candidate


def validate(state: ExpandState, toolkit: Toolkit) -> dict[str, Any]:
    expansion = expansion_of(state, toolkit)

    def judged(tasks: list[Task]) -> list[Task]:
        candidates = [
            Candidate(candidate["parent_id"], candidate["label"], candidate["logprob"])
            for task in tasks
            for candidate in task["candidates"]
            if candidate["verdict"] == "passed"
        ]
        found = expansion.checker.validator.assess(expansion.taxonomy, candidates) if candidates else []
        by_edge = {(c.parent, c.label): a for c, a in zip(candidates, found, strict=True)}
        return [_judged(task, by_edge, state["threshold"]) for task in tasks]

    return {"tasks": never_failing_from_cache(judged, state["tasks"], lambda task: task["error"])}


def _judged(task: Task, assessments: dict[tuple[str, str], Assessment], threshold: float) -> Task:
    candidates, error = [], task["error"]
    reasons = []
    for candidate in task["candidates"]:
        if assessment := assessments.get((candidate["parent_id"], candidate["label"])):
            error = error or assessment.error
            reason = assessment.reason_to_drop(threshold)
            reasons.append(reason)
            candidate = candidate | {
                "score": round(assessment.score, 4),
                "verdict": "dropped" if reason else "passed",
                "reason": reason,
                "duplicate_of": assessment.duplicate_of,
                "nearest": assessment.nearest,
            }
        candidates.append(candidate)
    if reasons and all(reason.startswith(UNREADABLE) for reason in reasons):
        error = error or reasons[0]
    return task | {"candidates": candidates, "error": error}

"""Find a parent for each name that came without one."""

from dataclasses import replace

from taxograft.engine.run import ActiveRun
from taxograft.engine.state import Task, Update, WaveState
from taxograft.taxonomy import Evidence, Proposal, Reason
from taxograft.taxonomy.hierarchy import PATH_SEPARATOR
from taxograft.validators.placer import Placer, Ranking

_NEAREST_SHOWN = 3


def choose_parent(run: ActiveRun, state: WaveState) -> Update:
    waiting = [task for task in state["tasks"] if lacks_parent(task)]
    rankings = run.part(_placer).rank([task["candidates"][0]["label"] for task in waiting])
    placed = {
        task["item"]: _placed(run, task, ranking) for task, ranking in zip(waiting, rankings, strict=True)
    }
    return {"tasks": [placed.get(task["item"], task) for task in state["tasks"]]}


def lacks_parent(task: Task) -> bool:
    """Such a name has a task of its own."""
    return any(not candidate["parent_id"] for candidate in task["candidates"])


def _placer(run: ActiveRun) -> Placer:
    run.resources.say("Learning how the taxonomy files its concepts")
    embedder = run.resources.placement_embedder(run.settings, run.seed.language)
    return Placer(run.seed, embedder, lambda: run.model, run.settings.seed)


def _placed(run: ActiveRun, task: Task, ranking: Ranking) -> Task:
    """Under the best parent, even where it fits nowhere, so that a reviewer may rescue it."""
    if ranking.error:
        return task | {"error": ranking.error, "candidates": []}
    seed, payload = run.seed, task["payload"]
    forbidden = set(seed.walk(payload.get("not_under", ())))
    allowed = [choice for choice in ranking.parents if choice.parent not in forbidden]
    best, *others = allowed or ranking.parents
    proposal = replace(
        Proposal.from_json(task["candidates"][0]),
        parent_id=best.parent,
        path=seed.path_labels(best.parent),
        score=best.chance,
        signals=best.signals,
        nearest=seed.labels(ranking.neighbours[:_NEAREST_SHOWN]),
    )
    by = run.settings.model
    proposal.add_evidence(Evidence("placement", by))
    for other in others[: run.settings.runners_up]:
        path = PATH_SEPARATOR.join(seed.path_labels(other.parent))
        proposal.add_evidence(Evidence("runner-up", by, path, other.parent, round(other.chance, 3)))
    if not ranking.fits or not allowed:
        proposal.drop(Reason.FITS_NOWHERE)
    elif best.chance < payload.get("least_chance", 0):
        proposal.drop(Reason.UNSURE, "the text gives no parent, and none is likely")
    elif run.settings.validator == "none" and best.chance < (run.settings.threshold or 0):
        proposal.drop(Reason.LOW_SCORE, f"under the threshold of {run.settings.threshold:.2f}")
    return task | {"candidates": [proposal.to_json()]}

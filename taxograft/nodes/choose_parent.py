"""Find a parent for each name that came without one."""

from dataclasses import replace

from taxograft.engine.run import ActiveRun
from taxograft.engine.state import Task, Update, WaveState
from taxograft.models.protocol import ScoringModel
from taxograft.taxonomy import Evidence, Proposal, Reason
from taxograft.validators.chooser import Chooser
from taxograft.validators.kind_placer import KindPlacer
from taxograft.validators.placer import Placer
from taxograft.validators.protocol import Ranking

_NEAREST_SHOWN = 3
_LONGEST_NOTE = 300


def choose_parent(run: ActiveRun, state: WaveState) -> Update:
    waiting = [task for task in state["tasks"] if lacks_parent(task)]
    placed = {}
    for by_kind in (False, True):
        if tasks := [task for task in waiting if _needs_proof_of_kind(run, task) == by_kind]:
            for task, ranking in zip(tasks, _rankings(run, tasks, by_kind), strict=True):
                placed[task["item"]] = _placed(run, task, ranking)
    return {"tasks": [placed.get(task["item"], task) for task in state["tasks"]]}


def lacks_parent(task: Task) -> bool:
    """Such a name has a task of its own."""
    return any(not candidate["parent_id"] for candidate in task["candidates"])


def _needs_proof_of_kind(run: ActiveRun, task: Task) -> bool:
    """A document's term does. A chat model cannot give it, but may place the few that stand in a link."""
    payload = task["payload"]
    return bool(payload.get("least_chance")) and (
        isinstance(run.model, ScoringModel) or not payload.get("is_linked")
    )


def _rankings(run: ActiveRun, tasks: list[Task], by_kind: bool) -> list[Ranking]:
    terms = [task["candidates"][0]["label"] for task in tasks]
    if run.validation.believes_judge:
        return run.part(_chooser).rank(terms, dict(zip(terms, map(_note, tasks), strict=True)))
    if not by_kind:
        return run.part(_placer).rank(terms)
    heads = [task["payload"]["added_heads"] for task in tasks]
    return KindPlacer(run.part(_placer), run.model, run.taxonomy, run.admission.style).rank(terms, heads)


def _note(task: Task) -> str:
    quotes = (evidence.get("text", "") for evidence in task["candidates"][0]["evidence"])
    return str(task["payload"].get("definition") or next(quotes, ""))[:_LONGEST_NOTE]


def _chooser(run: ActiveRun) -> Chooser:
    return Chooser(run.models.judge, run.validation.briefing(run.models.judge), run.validation.index)


def _placer(run: ActiveRun) -> Placer:
    def report(done: int, total: int) -> None:
        run.resources.say(f"Learning how the taxonomy files its concepts, {done:,} of {total:,}")

    embedder = run.resources.placement_embedder(run.settings, run.seed.language)
    return Placer(run.seed, embedder, lambda: run.model, run.settings.seed, report)


def _placed(run: ActiveRun, task: Task, ranking: Ranking) -> Task:
    """Under the best parent, even where it fits nowhere, so that a reviewer may rescue it."""
    if ranking.error:
        return task | {"error": ranking.error, "candidates": []}
    seed, grown, payload = run.seed, run.taxonomy, task["payload"]
    forbidden = set(grown.walk(payload.get("not_under", ())))
    allowed = [choice for choice in ranking.parents if choice.parent not in forbidden]
    best, *others = allowed or ranking.parents
    proposal = replace(
        Proposal.from_json(task["candidates"][0]),
        parent_id=best.parent,
        path=grown.path_labels(best.parent),
        level=run.level_under(best.parent),
        score=best.chance,
        signals=best.signals,
        nearest=seed.labels(ranking.neighbours[:_NEAREST_SHOWN]),
    )
    by, chance = (
        run.models.judge.name if run.validation.believes_judge else run.settings.model,
        best.chance or 0,
    )
    proposal.add_evidence(Evidence("placement", by, ranking.reason))
    for other in others[: run.settings.runners_up]:
        path = grown.path_text(other.parent)
        proposal.add_evidence(
            Evidence("runner-up", by, path, other.parent, other.chance and round(other.chance, 3))
        )
    if not ranking.fits or not allowed:
        proposal.drop(Reason.FITS_NOWHERE)
    elif ranking.same_as is not None:
        proposal.drop(Reason.SYNONYM, f"of {seed.label(ranking.same_as)}", ranking.same_as)
        run.admission.as_synonym(proposal, ranking.same_as, chance)
    elif run.validation.name == "none" and (threshold := run.settings.threshold) is not None:
        if chance < threshold:
            proposal.drop(Reason.LOW_SCORE, f"under the threshold of {threshold:.2f}")
    elif chance < payload.get("least_chance", 0):
        proposal.drop(Reason.UNSURE, "the text gives no parent, and none is likely")
    return task | {"candidates": [proposal.to_json()]}

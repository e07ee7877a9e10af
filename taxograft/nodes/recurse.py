"""ReLTEx's m/δ rule (section 4.3): whether a concept's new children are expanded in turn."""

from dataclasses import replace
from statistics import fmean
from typing import Any

from taxograft.engine.run import ActiveRun, concept_of
from taxograft.engine.state import RunState, Update
from taxograft.settings import DEFAULT_DEPTH, ExpandSettings
from taxograft.workspace.store import Item

_ROUNDING = 1e-9


def recurse(run: ActiveRun, state: RunState) -> Update:
    run.refresh()
    settled: list[Item] = []
    frontier: list[Item] = []
    branches = []
    for item in list(run.to_recurse.values()):
        concept = concept_of(item)
        children = _children(concept, item.result)
        stop = _reason_to_stop(run, item, children)
        settled.append(replace(item, result={"mean": _mean(children), "stop": stop}))
        added = [child["label"] for child in children]
        branches.append({"concept": run.taxonomy.label(concept), "added": added, "stop": stop or None})
        # After all shallower work; or, as in the paper, straight after their parent.
        depth_first = run.settings.preset == "paper" and run.room is None
        position = item.position if depth_first else f"~{item.position}"
        for rank, child in enumerate(() if stop else children):
            payload = item.payload | {"level": child["level"] + 1}
            if "concept" in payload:
                # Its source goes on from what spoke for the child.
                payload |= {"concept": child["id"], "evidence": child["evidence"]}
            frontier.append(Item(_id_for(item, child["id"]), f"{position}.{rank:02}", payload))
    return {"branches": branches} | run.save(state | {"commits": run.commits}, settled, new_items=frontier)


def _reason_to_stop(run: ActiveRun, item: Item, children: list[dict[str, Any]]) -> str:
    settings, taxonomy = run.settings, run.taxonomy
    assert isinstance(settings, ExpandSettings)
    if not children:
        return "nothing passed"
    if settings.depth is None and settings.preset == "paper":
        if len(taxonomy.path(concept_of(item))) >= run.part(_seed_depth):
            return "depth reached"
    elif item.payload["level"] >= (settings.depth or DEFAULT_DEPTH):
        return "depth reached"
    if len(children) < settings.min_accepted:
        return f"too few passed: {len(children)}, where m is {settings.min_accepted}"
    parent = taxonomy.main_parent(concept_of(item)) or ""
    result = run.results.get(_id_for(item, parent), {})
    mean, above = _mean(children), result.get("mean", _mean(_children(parent, result)))
    if mean is not None and above is not None and mean < above - settings.max_drop - _ROUNDING:
        return f"confidence fell: from {above:.2f} to {mean:.2f}, where δ is {settings.max_drop}"
    return ""


def _id_for(item: Item, concept: str) -> str:
    """That of the same source's item for another concept."""
    return item.id.removesuffix(concept_of(item)) + concept


def _children(concept: str, result: dict[str, Any]) -> list[dict[str, Any]]:
    passed = (outcome for outcome in result.get("outcomes", ()) if outcome["verdict"] == "passed")
    return [outcome for outcome in passed if outcome["parent_id"] == concept and not outcome["synonym_of"]]


def _mean(children: list[dict[str, Any]]) -> float | None:
    scores = [child["score"] for child in children if child["score"] is not None]
    return fmean(scores) if scores else None


def _seed_depth(run: ActiveRun) -> int:
    return run.seed.depth()

"""Keep the best of each concept's candidates, decide where to recurse, and record the wave."""

from collections import Counter
from collections.abc import Callable
from statistics import fmean
from typing import Any

from taxograft.nodes.expansion import UNSETTLED, Expansion, expansion_of
from taxograft.nodes.normalize import drop_if_taken
from taxograft.nodes.progress import report
from taxograft.nodes.state import ExpandState, Task
from taxograft.nodes.toolkit import Toolkit
from taxograft.taxonomy import Proposal
from taxograft.workspace.store import Item

StoppingRule = Callable[[Expansion, str, int, list[float]], str]
"""From a concept, its new children's level and their scores: why they are not expanded, or nothing."""


def commit(state: ExpandState, toolkit: Toolkit, stopping_rule: StoppingRule) -> dict[str, Any]:
    expansion = expansion_of(state, toolkit)
    if expansion.wave != state["wave"]:
        expansion.catch_up()
    else:
        _record(expansion, state["tasks"], stopping_rule)
    return {"wave": expansion.wave, "concepts_left": expansion.concepts_left, "tasks": []}


def _record(expansion: Expansion, tasks: list[Task], stopping_rule: StoppingRule) -> None:
    wave, expansion.wave = expansion.wave, UNSETTLED
    proposals = {
        task["concept"]: sorted(map(Proposal.from_json, task["candidates"]), key=lambda p: -p.score)
        for task in tasks
        if not task["error"]
    }
    everything = [proposal for group in proposals.values() for proposal in group]
    _admit(expansion, everything)
    finished: list[Item] = []
    frontier: list[Item] = []
    for task in tasks:
        concept = task["concept"]
        if task["error"]:
            finished.append(Item(concept, task["position"], status="failed", result={"error": task["error"]}))
            continue
        passed = [proposal for proposal in proposals[concept] if proposal.passed]
        scores = [proposal.score for proposal in passed]
        stop = stopping_rule(expansion, concept, task["level"], scores)
        result = {"mean": fmean(scores) if scores else None, "stop": stop}
        finished.append(Item(concept, task["position"], status="done", result=result))
        expansion.note(finished[-1:], ())
        if not stop:
            frontier += _children_as_items(task, passed, after_seed=expansion.room is not None)
    if not expansion.store.commit_wave(expansion.run_id, wave, finished, everything, frontier):
        expansion.catch_up()
        return
    expansion.pending += len(frontier) - len(tasks)
    if expansion.pending <= expansion.settings.wave_size or not tasks:
        # Another process may have put failed items back.
        expansion.pending = expansion.store.count(expansion.run_id, "pending")
    expansion.wave = wave + 1
    expansion.pace.end_wave(len(tasks))
    expansion.failed += len(tasks) - len(proposals)
    passed_now = [proposal.to_json() for proposal in everything if proposal.passed]
    report(
        "progress",
        done=expansion.done,
        left=expansion.concepts_left,
        passed=passed_now,
        failed=expansion.failed,
    )


def _admit(expansion: Expansion, proposals: list[Proposal]) -> None:
    """Best first, so that a name offered under two parents goes to the one that scored it higher."""
    added: Counter[str] = Counter()
    for proposal in sorted((p for p in proposals if p.passed), key=lambda p: -p.score):
        drop_if_taken(expansion, proposal)
        if not proposal.passed:
            continue
        if added[proposal.parent_id] == expansion.settings.k:
            proposal.drop(f"outranked: not among the best {expansion.settings.k}")
        elif expansion.room == 0:
            proposal.drop(f"over the limit: of {expansion.settings.max_new} additions")
        else:
            added[proposal.parent_id] += 1
            expansion.note((), [proposal])


def _children_as_items(task: Task, passed: list[Proposal], *, after_seed: bool) -> list[Item]:
    """Straight after their parent, which is depth first; or, under a budget, after all shallower work."""
    position = f"~{task['position']}" if after_seed else task["position"]
    return [Item(p.id, f"{position}.{rank:02}", {"level": p.level + 1}) for rank, p in enumerate(passed)]

"""Record the wave, in one transaction."""

from typing import Any

from taxograft.engine.run import ActiveRun, finished_item
from taxograft.engine.state import Update, WaveState
from taxograft.taxonomy import Proposal

_OF_ADDITION = ("id", "parent_id", "label", "level", "score", "verdict", "synonym_of")


def commit(run: ActiveRun, state: WaveState) -> Update:
    finished = []
    for task in state["tasks"]:
        # Later steps ask what an item added or, where it is a single name, what became of it.
        outcomes = [c for c in task["candidates"] if c["verdict"] == "passed" or len(task["candidates"]) == 1]
        finished.append(
            finished_item(task, outcomes=[_brief(c, "level" in task["payload"]) for c in outcomes])
        )
    proposals = [Proposal.from_json(candidate) for task in state["tasks"] for candidate in task["candidates"]]
    return run.save(state, finished, proposals)


def _brief(candidate: dict[str, Any], recurses: bool) -> dict[str, Any]:
    """A large expansion saves these by the hundred thousand, and `recurse` needs little of them."""
    if not recurses:
        return candidate | {"signals": {}}
    evidence = [found for found in candidate["evidence"] if found["kind"] != "suggestion"]
    return {key: candidate[key] for key in _OF_ADDITION} | {"evidence": evidence}

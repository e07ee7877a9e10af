"""Record the wave, in one transaction."""

from taxograft.engine.run import ActiveRun, finished_item
from taxograft.engine.state import Update, WaveState
from taxograft.taxonomy import Proposal

_OUTCOME = (
    "id",
    "parent_id",
    "path",
    "label",
    "level",
    "score",
    "verdict",
    "reason",
    "evidence",
    "synonym_of",
    "duplicate_of",
)


def commit(run: ActiveRun, state: WaveState) -> Update:
    finished = []
    for task in state["tasks"]:
        # Later steps ask what an item added or, where it is a single name, what became of it.
        outcomes = [c for c in task["candidates"] if c["verdict"] == "passed" or len(task["candidates"]) == 1]
        finished.append(finished_item(task, outcomes=[{key: c[key] for key in _OUTCOME} for c in outcomes]))
    proposals = [Proposal.from_json(candidate) for task in state["tasks"] for candidate in task["candidates"]]
    return run.save(state, finished, proposals)

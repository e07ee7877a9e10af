"""Gather a run's output from the workspace."""

from taxograft.nodes.expansion import expansion_of
from taxograft.nodes.sessions import end_session
from taxograft.nodes.state import ExpandState, RunOutput
from taxograft.nodes.toolkit import Toolkit
from taxograft.workspace.decisions import with_decisions
from taxograft.workspace.store import Item


def finish(state: ExpandState, toolkit: Toolkit) -> RunOutput:
    expansion = expansion_of(state, toolkit)
    store, run_id = expansion.store, expansion.run_id
    if expansion.wave != store.run(run_id).waves:
        expansion.catch_up()
    end_session(state["session"])

    def about(item: Item) -> dict[str, str]:
        return {"concept_id": item.id, "concept": expansion.taxonomy.label(item.id)}

    stops = [about(i) | {"reason": i.result["stop"]} for i in store.items(run_id, "done") if i.result["stop"]]
    if expansion.room == 0:
        stops += [about(item) | {"reason": "limit of additions"} for item in store.items(run_id, "pending")]
    return {
        "proposals": with_decisions(store, store.proposals(run_id)),
        "stops": stops,
        "failures": [about(item) | {"error": item.result["error"]} for item in store.items(run_id, "failed")],
        "run_id": run_id,
    }

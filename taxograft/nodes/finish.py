"""Gather a run's output from the workspace."""

from typing import Any

from taxograft.nodes.expansion import Expansion, expansion_of
from taxograft.nodes.sessions import end_session
from taxograft.nodes.state import ExpandState, RunOutput
from taxograft.nodes.toolkit import Toolkit
from taxograft.workspace.decisions import with_decisions
from taxograft.workspace.store import Item, Store


def finish(state: ExpandState, toolkit: Toolkit) -> RunOutput:
    stops, failures = _stops_and_failures(expansion_of(state, toolkit))
    # Before the proposals are read, so that a large run does not hold both.
    end_session(state["session"])
    store, run_id = Store(state["workspace"]), state["run_id"]
    proposals = with_decisions(store, store.proposals(run_id))
    return {"proposals": proposals, "stops": stops, "failures": failures, "run_id": run_id}


def _stops_and_failures(expansion: Expansion) -> tuple[list[dict[str, Any]], list[dict[str, Any]]]:
    store, run_id = expansion.store, expansion.run_id
    if expansion.wave != store.run(run_id).waves:
        expansion.catch_up()

    def about(item: Item) -> dict[str, str]:
        return {"concept_id": item.id, "concept": expansion.taxonomy.label(item.id)}

    stops = [about(i) | {"reason": i.result["stop"]} for i in store.items(run_id, "done") if i.result["stop"]]
    if expansion.room == 0:
        stops += [about(item) | {"reason": "limit of additions"} for item in store.items(run_id, "pending")]
    return stops, [about(item) | {"error": item.result["error"]} for item in store.items(run_id, "failed")]

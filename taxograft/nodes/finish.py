"""Gather a run's output from the workspace."""

from collections.abc import Callable
from dataclasses import asdict

from taxograft.engine.resources import Resources
from taxograft.engine.run import ActiveRun
from taxograft.engine.state import RunState, Update
from taxograft.nodes.describe import tell_what_is_empty
from taxograft.sources import agent, documents, memory, terms
from taxograft.workspace.decisions import with_decisions

_OUTPUTS: dict[str, Callable[[ActiveRun], Update]] = {
    "expand": memory.output,
    "extract": documents.output,
    "place": terms.output,
    "suggest": agent.output,
}


def finish(state: RunState, resources: Resources) -> Update:
    run = ActiveRun.of(state, resources)
    run.refresh()
    tell_what_is_empty(run)
    store = run.store
    output: Update = {"run_id": run.id, "stops": []} | _OUTPUTS[run.stored.kind](run)
    output["usage"] = asdict(run.models.usage)
    if run.items_left and not run.allowance.room(1):
        output["stops"].append({"reason": f"limit of tokens: {run.items_left:,} left to do"})
    # Before the proposals are read, so that a large run does not hold both.
    del run, resources.sessions[state["session"]]
    return output | {"proposals": with_decisions(store, store.proposals(state["run_id"]))}

"""Record a wave, and gather a run's output from the workspace."""

from collections import defaultdict
from typing import Any

from taxograft.llms4ol.records import submission
from taxograft.nodes.extraction.extraction import Extraction
from taxograft.nodes.extraction.state import ExtractOutput, ExtractState, Task
from taxograft.nodes.sessions import end_session
from taxograft.nodes.toolkit import Toolkit
from taxograft.taxonomy.triples import Edge, Triple
from taxograft.workspace.decisions import with_decisions
from taxograft.workspace.store import Item, Status


def commit(state: ExtractState, toolkit: Toolkit) -> dict[str, Any]:
    return Extraction.of(state, toolkit).record(state["wave"], [_finished(task) for task in state["tasks"]])


def finish(state: ExtractState, toolkit: Toolkit) -> ExtractOutput:
    extraction = Extraction.of(state, toolkit)
    store, run_id = extraction.store, extraction.run_id
    end_session(state["session"])
    triples = extraction.triples()
    kept = [triple for triple in triples if not triple.reason]
    failed = dict.fromkeys(
        (item.payload["id"], item.result["error"]) for item in store.items(run_id, "failed")
    )
    return {
        "triples": [triple.to_json() for triple in kept],
        "dropped": [triple.to_json() for triple in triples if triple.reason],
        "submission": _submission(extraction, kept) if extraction.challenge_task else None,
        "proposals": with_decisions(store, store.proposals(run_id)),
        "stops": [],
        "failures": [
            *({"document": document, "error": error} for document, error in failed),
            *(extraction.plan.failures if extraction.plan else ()),
        ],
        "run_id": run_id,
    }


def _finished(task: Task) -> Item:
    """A passage that the model failed on keeps what was found without it."""
    result = {"triples": task["triples"], "error": task["error"]}
    return Item(task["item"], task["position"], status="failed" if task["error"] else "done", result=result)


def _submission(extraction: Extraction, kept: list[Triple]) -> list[dict[str, Any]]:
    """Every record is in it, in the order given; an unfinished one has no triples."""
    statuses: tuple[Status, ...] = ("done", "failed", "pending")
    items = [item for status in statuses for item in extraction.store.items(extraction.run_id, status)]
    edges: dict[str, list[Edge]] = defaultdict(list)
    for triple in kept:
        edges[triple.document].append(triple.edge)
    ids = (item.payload["id"] for item in sorted(items, key=lambda item: item.id))
    return submission(extraction.challenge_task, ids, edges)

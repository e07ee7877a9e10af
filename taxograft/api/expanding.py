"""`taxograft.expand`."""

from contextlib import nullcontext
from pathlib import Path
from typing import Any

from taxograft import formats
from taxograft.api.running import Graph, Listener, Result, run_graph, writing_on_interrupt
from taxograft.errors import InputError
from taxograft.graph import build_expansion_graph
from taxograft.models.loading import ModelLike
from taxograft.models.protocol import Embedder
from taxograft.taxonomy import Proposal, Taxonomy
from taxograft.workspace.decisions import standing_additions
from taxograft.workspace.event_log import EventLog
from taxograft.workspace.location import cached_workspace
from taxograft.workspace.store import Store


def expand(
    taxonomy: Path | str | Taxonomy | dict[str, Any] | list[Any],
    *,
    out: Path | str | None = None,
    id_range: str | None = None,
    model: ModelLike | None = None,
    judge_model: ModelLike | None = None,
    embedder: Embedder | str | None = None,
    workspace: Path | str | None = None,
    listener: Listener | None = None,
    **settings: Any,
) -> Result:
    """Propose new concepts. `settings` are the fields of `ExpandSettings`.

    With `out`, the file plus the passed proposals is written there. Calling again with the same
    input and settings goes on where the last call stopped. Ctrl-C writes what is done to `out`.
    """
    if isinstance(embedder, str):
        settings["embedder"], embedder = embedder, None
    graph = build_expansion_graph(model, judge=judge_model, embedder=embedder)
    inputs = {"taxonomy": taxonomy, "settings": settings}
    return Result(**propose(graph, inputs, out, id_range, workspace, listener))


def propose(
    graph: Graph,
    inputs: dict[str, Any],
    out: Path | str | None,
    id_range: str | None,
    workspace: Path | str | None,
    listener: Listener | None,
) -> dict[str, Any]:
    """Run a graph that adds to a taxonomy, and write the file plus what passed to `out`, if that is given."""
    source, settings = None, inputs["settings"]
    if out is not None:
        if not isinstance(inputs["taxonomy"], Path | str):
            raise InputError("Only a taxonomy that comes from a file can be written. Give its path.")
        source = formats.read(
            inputs["taxonomy"], language=settings.get("language"), columns=settings.get("columns")
        )
        formats.check_output(source, out, id_range)
        inputs, workspace = inputs | {"taxonomy": source.taxonomy}, workspace or cached_workspace(source.path)
    inputs = inputs | {"settings": settings | {"workspace": workspace and str(workspace)}}
    with writing_on_interrupt(out, source.path) if source else nullcontext():
        output = run_graph(graph, inputs, listener)
        proposals = output["proposals"]
        # In place, so that a large run's proposals are never held twice.
        for index, data in enumerate(proposals):
            proposals[index] = Proposal.from_json(data)
        if source and out and workspace:
            write_expanded(source, Store(workspace), output["run_id"], Path(out), id_range)
    return output


def write_expanded(
    source: formats.Source, store: Store, run_id: str, out: Path, id_range: str | None = None
) -> list[str]:
    """Write the source plus what the run has passed so far. Returns notes for the user."""
    if EventLog(store).current():
        proposals = store.proposals(run_id)
        additions = standing_additions(store, source.taxonomy, proposals, source.label_is_identity)
    else:
        # The same, without the review's view of every proposal, which for a large run takes gigabytes.
        proposals = sorted(store.proposals(run_id, passed_only=True), key=lambda proposal: proposal.level)
        additions = [proposal.addition() for proposal in proposals if not proposal.synonym_of]
    del proposals
    return formats.write(source, additions, out, id_range=id_range)

"""`taxograft.place`."""

from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from taxograft import formats
from taxograft.api.expanding import write_expanded
from taxograft.api.running import Listener, Result, run_graph, writing_on_interrupt
from taxograft.errors import InputError
from taxograft.graph import build_placement_graph
from taxograft.models.loading import ModelLike
from taxograft.models.protocol import Embedder
from taxograft.taxonomy import Proposal, Taxonomy
from taxograft.workspace.location import cached_workspace
from taxograft.workspace.store import Store


@dataclass(frozen=True)
class Placed(Result):
    placements: list[dict[str, Any]]
    """For each term: its "outcome" (placed, exists, fits nowhere or dropped), "parent" and "runners_up"."""


def place(
    taxonomy: Path | str | Taxonomy | dict[str, Any] | list[Any],
    terms: Path | str | Sequence[str],
    *,
    out: Path | str | None = None,
    id_range: str | None = None,
    model: ModelLike | None = None,
    embedder: Embedder | str | None = None,
    workspace: Path | str | None = None,
    listener: Listener | None = None,
    **settings: Any,
) -> Placed:
    """Propose a parent for each term of a list or a file. `settings` are the fields of `PlaceSettings`.

    With `out`, the taxonomy's file plus the placed terms is written there.
    """
    source = None
    if out is not None:
        if not isinstance(taxonomy, Path | str):
            raise InputError("Only a taxonomy that comes from a file can be written. Give its path.")
        source = formats.read(taxonomy, language=settings.get("language"), columns=settings.get("columns"))
        formats.check_output(source, out, id_range)
        keep_terms_file(terms, out)
        workspace = workspace or cached_workspace(source.path)
    if isinstance(embedder, str):
        settings["embedder"], embedder = embedder, None
    inputs = {
        "taxonomy": taxonomy,
        "terms": terms,
        "settings": settings | {"workspace": workspace and str(workspace)},
    }
    with writing_on_interrupt(out, source.path) if source else nullcontext():
        output = run_graph(build_placement_graph(model, embedder=embedder), inputs, listener)
        output["proposals"] = [Proposal.from_json(data) for data in output["proposals"]]
        result = Placed(**output)
        if source and out and workspace:
            write_expanded(source, Store(workspace), result.run_id, Path(out), id_range)
    return result


def keep_terms_file(terms: object, out: Path | str | None) -> None:
    if out and isinstance(terms, Path | str) and Path(out).resolve() == Path(terms).resolve():
        raise InputError(f"{out} holds the terms, and would be replaced. Name another output.")

"""`taxograft.place`."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from taxograft.api.expanding import propose
from taxograft.api.running import Listener, Result
from taxograft.errors import InputError
from taxograft.graph import build_placement_graph
from taxograft.models.loading import ModelLike
from taxograft.models.protocol import Embedder
from taxograft.taxonomy import Taxonomy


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
    keep_terms_file(terms, out)
    if isinstance(embedder, str):
        settings["embedder"], embedder = embedder, None
    inputs = {"taxonomy": taxonomy, "terms": terms, "settings": settings}
    graph = build_placement_graph(model, embedder=embedder)
    return Placed(**propose(graph, inputs, out, id_range, workspace, listener))


def keep_terms_file(terms: object, out: Path | str | None) -> None:
    if out and isinstance(terms, Path | str) and Path(out).resolve() == Path(terms).resolve():
        raise InputError(f"{out} holds the terms, and would be replaced. Name another output.")

"""The compiled graphs, their builders, and nodes that nest them in another graph."""

from collections.abc import Callable
from functools import partial

from langgraph.types import Checkpointer

from taxograft.engine.access import Access
from taxograft.engine.resources import Resources
from taxograft.graph import expand, extract, place, refile
from taxograft.graph.nesting import RECURSION_LIMIT, Graph, as_node
from taxograft.graph.wiring import Drawing
from taxograft.models.loading import ModelLike
from taxograft.models.protocol import Embedder


def _build(
    draw: Callable[[Resources], Drawing],
    model: ModelLike | None = None,
    *,
    judge: ModelLike | None = None,
    embedder: Embedder | None = None,
    access: Access | None = None,
    checkpointer: Checkpointer = None,
) -> Graph:
    """`model` and `judge` take a spec or any `BaseChatModel`, in place of those that the settings name."""
    graph = draw(Resources(model, judge, embedder, access)).compile(checkpointer, name=draw.__name__)
    return graph.with_config(recursion_limit=RECURSION_LIMIT)


build_expansion_graph = partial(_build, expand.expand)
build_extraction_graph = partial(_build, extract.extract)
build_placement_graph = partial(_build, place.place)
build_refiling_graph = partial(_build, refile.refile)

expansion_graph = build_expansion_graph()
expansion_node = as_node(expansion_graph)
extraction_graph = build_extraction_graph()
extraction_node = as_node(extraction_graph)
placement_graph = build_placement_graph()
placement_node = as_node(placement_graph)

__all__ = [
    "Access",
    "as_node",
    "build_expansion_graph",
    "build_extraction_graph",
    "build_placement_graph",
    "build_refiling_graph",
    "expansion_graph",
    "expansion_node",
    "extraction_graph",
    "extraction_node",
    "placement_graph",
    "placement_node",
]

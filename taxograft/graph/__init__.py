"""The compiled graphs, their builders, and nodes that embed them in another graph."""

from taxograft.graph.embedding import as_node
from taxograft.graph.expand import build_expansion_graph
from taxograft.nodes.toolkit import Access

expansion_graph = build_expansion_graph()
expansion_node = as_node(expansion_graph)

__all__ = [
    "Access",
    "as_node",
    "build_expansion_graph",
    "expansion_graph",
    "expansion_node",
]

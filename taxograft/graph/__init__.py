"""The compiled graphs, their builders, and nodes that embed them in another graph."""

from taxograft.graph.embedding import as_node
from taxograft.graph.expand import build_expansion_graph
from taxograft.graph.extract import build_extraction_graph
from taxograft.graph.place import build_placement_graph
from taxograft.nodes.toolkit import Access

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
    "expansion_graph",
    "expansion_node",
    "extraction_graph",
    "extraction_node",
    "placement_graph",
    "placement_node",
]

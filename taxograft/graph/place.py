"""The placement graph.

load -> look_up -> rank -> commit -> finish
           ^                 |
           +--- terms left --+
"""

from functools import partial
from itertools import pairwise
from typing import Any, Literal

from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.types import Checkpointer

from taxograft.graph.embedding import RECURSION_LIMIT
from taxograft.models.loading import ModelLike
from taxograft.models.protocol import Embedder
from taxograft.nodes.placement.state import PlaceInput, PlaceOutput, PlaceState
from taxograft.nodes.placement.steps import commit, finish, load, look_up, rank
from taxograft.nodes.toolkit import Access, Toolkit


def next_wave_or_stop(state: PlaceState) -> Literal["look_up", "finish"]:
    return "look_up" if state["items_left"] else "finish"


def build_placement_graph(
    model: ModelLike | None = None,
    *,
    embedder: Embedder | None = None,
    access: Access | None = None,
    checkpointer: Checkpointer = None,
) -> CompiledStateGraph[Any, Any, Any, Any]:
    """`model` takes a spec or any `BaseChatModel`, in place of the one that the settings name."""
    toolkit = Toolkit(model, embedder=embedder, access=access)
    graph = StateGraph(PlaceState, input_schema=PlaceInput, output_schema=PlaceOutput)
    for step in (load, look_up, rank, commit, finish):
        graph.add_node(step.__name__, partial(step, toolkit=toolkit))

    graph.add_edge(START, "load")
    graph.add_conditional_edges("load", next_wave_or_stop)
    for before, after in pairwise(("look_up", "rank", "commit")):
        graph.add_edge(before, after)
    graph.add_conditional_edges("commit", next_wave_or_stop)
    graph.add_edge("finish", END)
    return graph.compile(checkpointer, name="place").with_config(recursion_limit=RECURSION_LIMIT)

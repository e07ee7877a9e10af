"""The extraction graph.

load -> match_patterns -> retrieve -> build_prompt -> generate -> parse -> filter -> commit
              ^                                                                        |
              +----------------------------- passages left ----------------------------+-> [propose] -> finish

The patterns come first, so that the model reads only what they leave open.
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
from taxograft.nodes.extraction.asking import build_prompt, generate, retrieve
from taxograft.nodes.extraction.filtering import filter_triples
from taxograft.nodes.extraction.load import load
from taxograft.nodes.extraction.match_patterns import match_patterns
from taxograft.nodes.extraction.parsing import parse
from taxograft.nodes.extraction.proposing import propose
from taxograft.nodes.extraction.recording import commit, finish
from taxograft.nodes.extraction.state import ExtractInput, ExtractOutput, ExtractState
from taxograft.nodes.toolkit import Access, Toolkit

_WAVE = {
    "match_patterns": match_patterns,
    "retrieve": retrieve,
    "build_prompt": build_prompt,
    "generate": generate,
    "parse": parse,
    "filter": filter_triples,
    "commit": commit,
}


def next_wave_or_stop(state: ExtractState) -> Literal["match_patterns", "propose", "finish"]:
    return "match_patterns" if state["items_left"] else propose_or_stop(state)


def propose_or_stop(state: ExtractState) -> Literal["propose", "finish"]:
    return "propose" if state["names_left"] else "finish"


def build_extraction_graph(
    model: ModelLike | None = None,
    *,
    embedder: Embedder | None = None,
    access: Access | None = None,
    checkpointer: Checkpointer = None,
) -> CompiledStateGraph[Any, Any, Any, Any]:
    """`model` takes a spec or any `BaseChatModel`, in place of the one that the settings name."""
    toolkit = Toolkit(model, embedder=embedder, access=access)
    graph = StateGraph(ExtractState, input_schema=ExtractInput, output_schema=ExtractOutput)
    for name, step in {"load": load, **_WAVE, "propose": propose, "finish": finish}.items():
        graph.add_node(name, partial(step, toolkit=toolkit))

    graph.add_edge(START, "load")
    graph.add_conditional_edges("load", next_wave_or_stop)
    for before, after in pairwise(_WAVE):
        graph.add_edge(before, after)
    graph.add_conditional_edges("commit", next_wave_or_stop)
    graph.add_conditional_edges("propose", propose_or_stop)
    graph.add_edge("finish", END)
    return graph.compile(checkpointer, name="extract").with_config(recursion_limit=RECURSION_LIMIT)

"""The expansion graph.

load -> calibrate -> build_context -> generate -> normalize -> validate_* -> commit -> [review] -> finish
                          ^                                                    |
                          +-------- concepts left, under the m/δ rule ---------+
"""

from functools import partial
from typing import Any, Literal

from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.types import Checkpointer

from taxograft.graph.embedding import RECURSION_LIMIT
from taxograft.graph.stopping import reason_to_stop
from taxograft.models.loading import ModelLike
from taxograft.models.protocol import Embedder
from taxograft.nodes.build_context import build_context
from taxograft.nodes.calibrate import calibrate
from taxograft.nodes.commit import commit
from taxograft.nodes.finish import finish
from taxograft.nodes.generate import generate
from taxograft.nodes.load import load
from taxograft.nodes.normalize import normalize
from taxograft.nodes.review import review
from taxograft.nodes.state import ExpandInput, ExpandState, RunOutput
from taxograft.nodes.toolkit import Access, Toolkit
from taxograft.nodes.validate import validate

Validation = Literal[
    "validate_ranker", "validate_classifier", "validate_judge", "validate_semantic", "commit"
]

_VALIDATION: dict[str, Validation] = {
    "ranker": "validate_ranker",
    "classifier": "validate_classifier",
    "judge": "validate_judge",
    "semantic-v1": "validate_semantic",
    "semantic-v2": "validate_semantic",
    "none": "commit",
}


def choose_validator(state: ExpandState) -> Validation:
    return _VALIDATION[state["resolved"]["validator"]]


def recurse_or_stop(state: ExpandState) -> Literal["build_context", "review", "finish"]:
    if state["concepts_left"]:
        return "build_context"
    return "review" if state["resolved"]["review"] else "finish"


def build_expansion_graph(
    model: ModelLike | None = None,
    *,
    judge: ModelLike | None = None,
    embedder: Embedder | None = None,
    access: Access | None = None,
    checkpointer: Checkpointer = None,
) -> CompiledStateGraph[Any, Any, Any, Any]:
    """`model` and `judge` take a spec or any `BaseChatModel`, in place of those that the settings name."""
    toolkit = Toolkit(model, judge, embedder, access)
    graph = StateGraph(ExpandState, input_schema=ExpandInput, output_schema=RunOutput)
    for step in (load, calibrate, build_context, generate, normalize, finish):
        graph.add_node(step.__name__, partial(step, toolkit=toolkit))
    graph.add_node("commit", partial(commit, toolkit=toolkit, stopping_rule=reason_to_stop))
    graph.add_node("review", review, input_schema=ExpandState)
    for name in sorted(set(_VALIDATION.values()) - {"commit"}):
        graph.add_node(name, partial(validate, toolkit=toolkit))
        graph.add_edge(name, "commit")

    graph.add_edge(START, "load")
    graph.add_edge("load", "calibrate")
    graph.add_conditional_edges("calibrate", recurse_or_stop)
    graph.add_edge("build_context", "generate")
    graph.add_edge("generate", "normalize")
    graph.add_conditional_edges("normalize", choose_validator)
    graph.add_conditional_edges("commit", recurse_or_stop)
    graph.add_edge("review", "finish")
    graph.add_edge("finish", END)
    return graph.compile(checkpointer, name="expand").with_config(recursion_limit=RECURSION_LIMIT)

"""The refiling graph: one step, which says where each item belongs and writes nothing."""

from functools import partial
from typing import Annotated, Any, NotRequired

from langgraph.graph import END, START, StateGraph
from pydantic import Field
from typing_extensions import TypedDict

from taxograft.engine.resources import Resources
from taxograft.engine.state import TaxonomyInput
from taxograft.graph.wiring import Drawing
from taxograft.nodes.refile import refile_items
from taxograft.settings import RunSettings


class RefileInput(TypedDict):
    taxonomy: TaxonomyInput
    items: Annotated[str, Field(description="The path of a file of items.")]
    settings: NotRequired[RunSettings]


class RefileOutput(TypedDict):
    moved: list[dict[str, Any]]
    misfiled: list[dict[str, Any]]
    unfiled: list[dict[str, Any]]
    notes: list[str]


class RefileState(RefileInput, RefileOutput):
    pass


def refile(resources: Resources) -> Drawing:
    graph: Drawing = StateGraph(RefileState, input_schema=RefileInput, output_schema=RefileOutput)
    graph.add_node("refile", partial(refile_items, resources=resources))
    return graph.add_edge(START, "refile").add_edge("refile", END)

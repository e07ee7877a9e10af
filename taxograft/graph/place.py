"""The placement graph.

load -> calibrate -> look_up -> vet -> [review] -> finish
                        ^        |
                        +-- terms left
"""

from typing import Annotated, Any, NotRequired

from pydantic import Field
from typing_extensions import TypedDict

from taxograft.engine.resources import Resources
from taxograft.engine.state import RunOutput, TaxonomyInput
from taxograft.graph.wiring import Drawing, add_steps, loop, outline
from taxograft.nodes.load import load_terms
from taxograft.nodes.suggest import look_up
from taxograft.settings import PlaceSettings


class PlaceInput(TypedDict):
    taxonomy: TaxonomyInput
    terms: Annotated[str | list[str], Field(description="The terms, or the path of a file of them.")]
    settings: NotRequired[PlaceSettings]


class PlaceOutput(RunOutput):
    placements: list[dict[str, Any]]


def place(resources: Resources) -> Drawing:
    graph = outline(PlaceInput, PlaceOutput, load_terms, resources)
    add_steps(graph, resources, look_up=look_up, then="vet")
    loop(graph, ("calibrate", "vet"), {"terms": "look_up"})
    return graph

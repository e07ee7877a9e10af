"""The expansion graph.

load -> calibrate -> build_context -> generate -> vet -> recurse -> [review] -> finish
                          ^                                 |
                          +-- concepts left, by the m/δ rule
"""

from typing import NotRequired

from typing_extensions import TypedDict

from taxograft.engine.resources import Resources
from taxograft.engine.state import RunOutput, TaxonomyInput
from taxograft.graph.wiring import Drawing, add_steps, loop, outline
from taxograft.nodes.build_context import build_context
from taxograft.nodes.generate import generate
from taxograft.nodes.load import load_concepts
from taxograft.nodes.recurse import recurse
from taxograft.settings import ExpandSettings


class ExpandInput(TypedDict):
    taxonomy: TaxonomyInput
    settings: NotRequired[ExpandSettings]


def expand(resources: Resources) -> Drawing:
    graph = outline(ExpandInput, RunOutput, load_concepts, resources)
    add_steps(graph, resources, build_context=build_context, generate=generate, then="vet")
    add_steps(graph, resources, recurse=recurse)
    loop(graph, ("calibrate", "recurse"), {"memory": "build_context"})
    return graph.add_edge("vet", "recurse")

"""The expansion graph.

                              group_items -> name_groups
load -> survey -> calibrate ->      consult_reference     -> back_up -> vet -> recurse -> [review] -> finish
                              build_context -> generate                           |
                                          ^                                       |
                                          +------ concepts left, by the m/δ rule -+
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
from taxograft.nodes.survey import back_up, consult_reference, group_items, name_groups, survey
from taxograft.settings import ExpandSettings

_FIRST_STEPS = {"items": "group_items", "reference": "consult_reference", "memory": "build_context"}


class ExpandInput(TypedDict):
    taxonomy: TaxonomyInput
    settings: NotRequired[ExpandSettings]


def expand(resources: Resources) -> Drawing:
    graph = outline(ExpandInput, RunOutput, load_concepts, resources, survey=survey)
    add_steps(graph, resources, group_items=group_items, name_groups=name_groups, then="back_up")
    add_steps(graph, resources, consult_reference=consult_reference, then="back_up")
    add_steps(graph, resources, build_context=build_context, generate=generate, back_up=back_up, then="vet")
    add_steps(graph, resources, recurse=recurse)
    loop(graph, ("calibrate", "recurse"), _FIRST_STEPS)
    return graph.add_edge("vet", "recurse")

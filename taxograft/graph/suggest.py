"""The graph behind an agent's own suggestions: load -> calibrate -> take -> vet -> finish."""

from typing import NotRequired

from typing_extensions import TypedDict

from taxograft.engine.resources import Resources
from taxograft.engine.state import RunOutput, TaxonomyInput
from taxograft.graph.wiring import Drawing, add_steps, loop, outline
from taxograft.nodes.load import load_suggestions
from taxograft.nodes.suggest import take
from taxograft.settings import ProposalSettings


class SuggestInput(TypedDict):
    taxonomy: TaxonomyInput
    concepts: list[dict[str, str]]
    settings: NotRequired[ProposalSettings]


def suggest(resources: Resources) -> Drawing:
    graph = outline(SuggestInput, RunOutput, load_suggestions, resources)
    add_steps(graph, resources, take=take, then="vet")
    loop(graph, ("calibrate", "vet"), {"agent": "take"})
    return graph

"""The extraction graph.

load -> calibrate -> match_patterns -> find_terms -> retrieve -> build_prompt -> generate -> parse -> filter
     -> record_triples -> collect_names -> [propose -> vet | connect] -> [review] -> finish

The patterns come first, so that a small model reads only what they leave open, and a good one can veto them.
"""

from typing import Annotated, Any, NotRequired

from pydantic import Field
from typing_extensions import TypedDict

from taxograft.engine.resources import Resources
from taxograft.engine.state import RunOutput, TaxonomyInput
from taxograft.graph.wiring import Drawing, add_steps, loop, outline
from taxograft.nodes import read
from taxograft.nodes.load import load_documents
from taxograft.nodes.suggest import collect_names, connect, propose
from taxograft.settings import ExtractSettings


class ExtractInput(TypedDict):
    documents: Annotated[
        str | list[str | dict[str, Any]],
        Field(description='Paths, objects such as {"id": "a", "text": "..."}, or LLMs4OL records.'),
    ]
    taxonomy: NotRequired[TaxonomyInput]
    settings: NotRequired[ExtractSettings]


class ExtractOutput(RunOutput):
    triples: list[dict[str, Any]]
    dropped: list[dict[str, Any]]
    terms: list[dict[str, Any]]
    submission: list[dict[str, Any]] | None
    """The challenge's JSON, where the documents were its records."""


def extract(resources: Resources) -> Drawing:
    graph = outline(ExtractInput, ExtractOutput, load_documents, resources)
    asking = {
        step.__name__: step
        for step in (read.match_patterns, read.find_terms, read.retrieve, read.build_prompt, read.generate)
    }
    add_steps(graph, resources, then="parse", **asking)
    add_steps(
        graph, resources, parse=read.parse, filter=read.filter_triples, record_triples=read.record_triples
    )
    add_steps(graph, resources, collect_names=collect_names)
    add_steps(graph, resources, connect=connect)
    add_steps(graph, resources, propose=propose, then="vet")
    loop(graph, ("calibrate", "record_triples"), {"documents": "match_patterns"}, then="collect_names")
    loop(graph, ("collect_names", "vet", "connect"), {"mentions": "propose", "tops": "connect"})
    return graph

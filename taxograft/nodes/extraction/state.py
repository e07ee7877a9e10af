"""The state of the extraction graph: small plain JSON. All that grows is in the workspace."""

from typing import Annotated, Any, NotRequired

from pydantic import Field
from typing_extensions import TypedDict

from taxograft.nodes.state import RunOutput, TaxonomyInput
from taxograft.settings import ExtractSettings

DocumentsInput = Annotated[
    str | list[str | dict[str, Any]],
    Field(description='Paths, objects such as {"id": "a", "text": "..."}, or LLMs4OL records.'),
]


class ExtractInput(TypedDict):
    documents: DocumentsInput
    taxonomy: NotRequired[TaxonomyInput]
    settings: NotRequired[ExtractSettings]


class ExtractOutput(RunOutput):
    triples: list[dict[str, Any]]
    dropped: list[dict[str, Any]]
    submission: list[dict[str, Any]] | None
    """The challenge's JSON, where the documents were its records."""


class Task(TypedDict):
    """One passage of the current wave."""

    item: str
    position: str
    record: dict[str, Any]
    """The text, with its document's id and any supplied names."""
    triples: list[dict[str, Any]]
    excerpts: list[tuple[str, list[str]]]
    """What the model is to read, each with the relations to look for."""
    demonstrations: NotRequired[list[str]]
    prompts: NotRequired[list[dict[str, Any]]]
    replies: NotRequired[list[tuple[str, bool]]]
    """Each with whether it is complete."""
    error: NotRequired[str]


class ExtractState(ExtractOutput):
    documents: DocumentsInput
    taxonomy: TaxonomyInput
    settings: ExtractSettings
    resolved: dict[str, Any]
    workspace: str
    session: str
    wave: int
    items_left: int
    names_left: bool
    """Whether new names may still await their place in the taxonomy."""
    tasks: list[Task]

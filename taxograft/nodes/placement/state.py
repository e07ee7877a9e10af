"""The state of the placement graph."""

from typing import Annotated, Any, NotRequired

from pydantic import Field
from typing_extensions import TypedDict

from taxograft.nodes.state import RunOutput, TaxonomyInput
from taxograft.settings import PlaceSettings

TermsInput = Annotated[
    str | list[str], Field(description="The terms, or the path of a file that has one on each line.")
]


class PlaceInput(TypedDict):
    taxonomy: TaxonomyInput
    terms: TermsInput
    settings: NotRequired[PlaceSettings]


class PlaceOutput(RunOutput):
    placements: list[dict[str, Any]]


class PlaceState(PlaceOutput):
    taxonomy: TaxonomyInput
    terms: TermsInput
    settings: PlaceSettings
    resolved: dict[str, Any]
    workspace: str
    session: str
    wave: int
    items_left: int
    tasks: list[dict[str, Any]]
    """This wave's terms, each with what is known of it so far."""

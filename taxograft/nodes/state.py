"""The state of the expansion graph: small plain JSON. All that grows is in the workspace."""

from typing import Annotated, Any, NotRequired

from pydantic import Field
from typing_extensions import TypedDict

from taxograft.settings import ExpandSettings

TaxonomyInput = Annotated[
    str | dict[str, Any] | list[Any],
    Field(description="The path of a file, or the taxonomy itself: nested JSON, or 'A > B > C' lines."),
]


class ExpandInput(TypedDict):
    taxonomy: TaxonomyInput
    settings: NotRequired[ExpandSettings]


class RunOutput(TypedDict):
    proposals: list[dict[str, Any]]
    stops: list[dict[str, Any]]
    failures: list[dict[str, Any]]
    run_id: str


class Task(TypedDict):
    """One concept of the current wave."""

    concept: str
    position: str
    level: int
    """The level that its new children will have."""
    context: NotRequired[dict[str, Any]]
    names: NotRequired[list[tuple[str, float | None]]]
    """What the model wrote, each with its log-probability where that is known."""
    candidates: NotRequired[list[dict[str, Any]]]
    error: NotRequired[str]


class ExpandState(RunOutput):
    taxonomy: TaxonomyInput
    settings: ExpandSettings
    resolved: dict[str, Any]
    """The settings with the preset's values filled in."""
    workspace: str
    session: str
    """Names what this invocation keeps in memory, which any process can rebuild from the workspace."""
    wave: int
    threshold: float
    concepts_left: int
    tasks: list[Task]

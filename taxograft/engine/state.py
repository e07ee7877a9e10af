"""The graphs' state: small plain JSON that tells one wave's story. All that grows is in the workspace."""

from typing import Annotated, Any, Literal, NotRequired

from pydantic import Field
from typing_extensions import TypedDict

Update = dict[str, Any]
TaxonomyInput = Annotated[
    str | dict[str, Any] | list[Any],
    Field(description="The path of a file, or the taxonomy itself: nested JSON, or 'A > B > C' lines."),
]
Wording = Literal["reply", "continuation", "quote", "reference", "agent", "owner"]
"""Whose words a name is in, which says how far it may be cleaned and restyled."""


class Task(TypedDict):
    """One item of the current wave: a concept, a passage or a name."""

    item: str
    position: str
    payload: dict[str, Any]
    """What the item's source needs to know of it."""
    candidates: list[dict[str, Any]]
    """Proposals, as far as the steps have taken them. One without a `parent_id` has yet to be placed."""
    result: dict[str, Any]
    """What else is to be recorded."""
    error: str
    wording: NotRequired[Wording]


class WaveOutput(TypedDict):
    tasks: list[Task]
    commits: int
    """How often the run has been saved. A step that is run twice saves once."""
    items_left: int
    next_source: str
    """Whose wave comes next; empty where the run is over."""


class WaveState(WaveOutput):
    run_id: str
    workspace: str
    session: str
    """Names what this invocation keeps in memory, which any process can rebuild from the workspace."""
    resolved: dict[str, Any]
    """The settings with the preset's values filled in."""
    validator: str
    threshold: float


class RunOutput(TypedDict):
    proposals: list[dict[str, Any]]
    stops: list[dict[str, Any]]
    failures: list[dict[str, Any]]
    run_id: str


class RunState(WaveState, RunOutput):
    usage: dict[str, int]
    """The calls and tokens of this invocation."""
    branches: list[dict[str, Any]]
    """For each concept of this wave: whether its additions are expanded in turn, or why not."""

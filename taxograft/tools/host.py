"""What an agent's host allows its tools, whose arguments a model chooses."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import wraps
from pathlib import Path
from typing import Any

from langchain_core.tools import BaseTool, StructuredTool, ToolException

from taxograft.engine.access import Access
from taxograft.engine.resources import Given, Resources
from taxograft.errors import InputError, TaxograftError
from taxograft.models.loading import ModelLike
from taxograft.models.protocol import Embedder
from taxograft.settings import DEFAULT_MODEL, ExpandSettings, RunSettings
from taxograft.workspace.store import Store


@dataclass(frozen=True)
class Host:
    """No tool has an argument for the model, the server or the workspace: only the host names them."""

    folders: Sequence[Path | str] = (".",)
    """Where files may be read. A relative path starts at the first."""
    model: ModelLike = DEFAULT_MODEL
    embedder: Embedder | None = None
    max_new: int = 50
    """The most concepts that one call adds."""
    settings: Mapping[str, Any] = field(default_factory=dict)
    """Further settings of expansion and validation, such as `validator` or `workspace`."""
    can_decide: bool = False
    """Whether the agent may accept and reject, which otherwise only a person does."""
    can_apply: bool = False

    @property
    def access(self) -> Access:
        return Access(self.folders, models=(), own_settings=self.settings)

    def resources(self) -> Resources:
        return Resources(self.model, embedder=self.embedder, access=self.access)

    def settings_of(self, kind: type[RunSettings]) -> dict[str, Any]:
        return {name: value for name, value in self.settings.items() if name in kind.model_fields}

    def run_settings(self) -> ExpandSettings:
        return ExpandSettings.parse(self.resources().permitted(dict(self.settings)))

    def read(self, taxonomy: str) -> Given:
        return self.resources().read(taxonomy, self.run_settings())

    def store_of(self, owner: Path | str) -> Store:
        return self.resources().store(owner, self.run_settings())

    def require(self, permission: str) -> None:
        if not getattr(self, permission):
            raise InputError(f"This tool needs a Host with {permission}=True.")


def is_addition(proposal: Mapping[str, Any]) -> bool:
    """Whether a proposal in a graph's output is a new concept that passed, and that nobody turned down."""
    is_new = proposal["verdict"] == "passed" and not proposal["synonym_of"]
    return is_new and proposal["decision"] in (None, "accepted")


def as_tool(function: Callable[..., Any]) -> BaseTool:
    """A tool described by the function's docstring, which hands foreseeable errors to the agent as text."""

    @wraps(function)
    def run(**arguments: Any) -> Any:
        try:
            return function(**arguments)
        except TaxograftError as error:
            raise ToolException(str(error)) from error

    return StructuredTool.from_function(run, parse_docstring=True, handle_tool_error=True)

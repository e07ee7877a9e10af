"""What an agent's host allows its tools, whose arguments a model chooses."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import wraps
from pathlib import Path
from typing import Any

from langchain_core.tools import BaseTool, StructuredTool, ToolException

from taxograft.engine.resources import Access, Resources
from taxograft.errors import TaxograftError
from taxograft.models.loading import ModelLike
from taxograft.models.protocol import Embedder
from taxograft.settings import DEFAULT_MODEL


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

    def resources(self) -> Resources:
        named = [self.settings[name] for name in ("judge_model", "embedder") if name in self.settings]
        return Resources(self.model, embedder=self.embedder, access=Access(self.folders, named))


def as_tool(function: Callable[..., Any]) -> BaseTool:
    """A tool described by the function's docstring, which hands foreseeable errors to the agent as text."""

    @wraps(function)
    def run(**arguments: Any) -> Any:
        try:
            return function(**arguments)
        except TaxograftError as error:
            raise ToolException(str(error)) from error

    return StructuredTool.from_function(run, parse_docstring=True, handle_tool_error=True)

"""Grow a taxonomy with language models."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from taxograft.api.applying import apply
    from taxograft.api.describing import describe
    from taxograft.api.loading import load
    from taxograft.api.proposing import expand, extract, place
    from taxograft.api.refiling import refile

__all__ = ["apply", "describe", "expand", "extract", "load", "place", "refile"]

# Imported on first use, so that reading a file loads neither LangGraph nor torch.
_MODULES = {
    "apply": "applying",
    "describe": "describing",
    "expand": "proposing",
    "extract": "proposing",
    "load": "loading",
    "place": "proposing",
    "refile": "refiling",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'taxograft' has no attribute {name!r}")
    return getattr(import_module(f"taxograft.api.{_MODULES[name]}"), name)

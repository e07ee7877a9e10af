"""Run a compiled graph to its end."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from langgraph.graph.state import CompiledStateGraph

from taxograft.errors import InputError
from taxograft.graph.embedding import RECURSION_LIMIT
from taxograft.taxonomy import Proposal

Listener = Callable[[dict[str, Any]], None]
"""Hears a run's progress events."""


@dataclass(frozen=True)
class Result:
    run_id: str
    proposals: list[Proposal]
    """Passed and dropped alike, parents before their children."""
    stops: list[dict[str, Any]]
    failures: list[dict[str, Any]]
    """Items that the model failed on. The same call again retries them."""

    @property
    def passed(self) -> list[Proposal]:
        return [proposal for proposal in self.proposals if proposal.passed]


def run_graph(
    graph: CompiledStateGraph[Any, Any, Any, Any], inputs: dict[str, Any], listener: Listener | None = None
) -> dict[str, Any]:
    """The graph's output."""
    if inputs["settings"].get("review"):
        raise InputError("Only a graph with a checkpointer can pause for review. Use taxograft.graph.")
    output: dict[str, Any] = {}
    for mode, event in graph.stream(
        inputs, {"recursion_limit": RECURSION_LIMIT}, stream_mode=["custom", "updates"]
    ):
        assert isinstance(event, dict)
        if mode == "updates":
            output = event.get("finish", output)
        elif listener:
            listener(event)
    return output

"""Get names from the model for the whole wave at once."""

from typing import Any

from taxograft.nodes.expansion import expansion_of
from taxograft.nodes.generators import generator_for
from taxograft.nodes.state import ExpandState, Task
from taxograft.nodes.toolkit import Toolkit
from taxograft.prompts.context import Context


def generate(state: ExpandState, toolkit: Toolkit) -> dict[str, Any]:
    expansion = expansion_of(state, toolkit)
    generator = generator_for(expansion.model, expansion.settings, expansion.seed.language)
    found = generator.generate([Context(**task["context"]) for task in state["tasks"]])
    tasks = [
        Task(concept=t["concept"], position=t["position"], level=t["level"], names=n.names, error=n.error)
        for t, n in zip(state["tasks"], found, strict=True)
    ]
    return {"tasks": tasks}

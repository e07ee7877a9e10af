"""Get names from the model for the whole wave at once."""

from typing import Any

from taxograft.models.cached import never_failing_from_cache
from taxograft.nodes.expansion import expansion_of
from taxograft.nodes.generators import Names, generator_for
from taxograft.nodes.state import ExpandState, Task
from taxograft.nodes.toolkit import Toolkit
from taxograft.prompts.context import Context
from taxograft.taxonomy.cleaning import clean_label, flaw


def generate(state: ExpandState, toolkit: Toolkit) -> dict[str, Any]:
    expansion = expansion_of(state, toolkit)
    generator = generator_for(expansion.model, expansion.settings)

    def names_for(contexts: list[Context]) -> list[Names]:
        return [_unless_garbage(*pair) for pair in zip(generator.generate(contexts), contexts, strict=True)]

    contexts = [Context(**task["context"]) for task in state["tasks"]]
    found = never_failing_from_cache(names_for, contexts, lambda names: names.error)
    tasks = [
        Task(concept=t["concept"], position=t["position"], level=t["level"], names=n.names, error=n.error)
        for t, n in zip(state["tasks"], found, strict=True)
    ]
    return {"tasks": tasks}


def _unless_garbage(found: Names, context: Context) -> Names:
    """A chat reply of which no line could be a name has failed; it has not found nothing."""
    examples = [*context.children, context.label]
    if not found.names or any(
        logprob is not None or flaw(clean_label(text, examples), examples) in ("", "a filler")
        for text, logprob in found.names
    ):
        return found
    return Names(error=f"the reply holds no names: {found.names[0][0][:80]!r}")

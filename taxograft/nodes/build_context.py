"""Take the next wave of concepts, each with what the model will see of it."""

from dataclasses import asdict
from typing import Any

from taxograft.nodes.expansion import expansion_of
from taxograft.nodes.generators import generator_for
from taxograft.nodes.state import ExpandState, Task
from taxograft.nodes.toolkit import Toolkit
from taxograft.prompts.context import context_of, fitted


def build_context(state: ExpandState, toolkit: Toolkit) -> dict[str, Any]:
    expansion = expansion_of(state, toolkit)
    settings = expansion.settings
    generator = generator_for(expansion.model, settings)
    if settings.validator == "judge":
        expansion.checker.validator  # noqa: B018  A missing judge should fail before anything is generated.
    expansion.pace.start_wave(expansion.model.usage)
    items = expansion.store.items(expansion.run_id, "pending", settings.wave_size)
    if any(item.id not in expansion.taxonomy for item in items):
        expansion.catch_up()
    tasks = [
        Task(
            concept=item.id,
            position=item.position,
            level=item.payload["level"],
            context=asdict(fitted(context_of(expansion.taxonomy, item.id, settings.context), generator.fits)),
        )
        for item in items
    ]
    return {"tasks": tasks}

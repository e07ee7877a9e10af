"""A language model's memory: it continues a concept's list of children, or is asked for them."""

from taxograft.engine.run import ActiveRun, concept_of
from taxograft.engine.state import Update
from taxograft.models.protocol import ScoringModel
from taxograft.settings import ExpandSettings
from taxograft.sources.asking import ChatGenerator, EditorGenerator
from taxograft.sources.listing import ListGenerator
from taxograft.taxonomy import Taxonomy
from taxograft.taxonomy.scope import concepts_in_scope
from taxograft.workspace.store import Item

AT_LIMIT = "limit of additions"
"""Why a concept was not expanded at all."""


def generator_for(run: ActiveRun) -> ListGenerator | ChatGenerator:
    model, settings = run.model, run.settings
    assert isinstance(settings, ExpandSettings)
    if settings.generator == "list" and run.validation.believes_generator:
        return EditorGenerator(run, settings)
    if settings.generator == "list" and isinstance(model, ScoringModel):
        return ListGenerator(run, model, settings)
    return ChatGenerator(model, settings)


def items(taxonomy: Taxonomy, settings: ExpandSettings) -> list[Item]:
    scope = concepts_in_scope(taxonomy, settings.under, settings.only, expand_root=settings.expand_root)
    if settings.preset != "paper":
        # The upper levels fill first, and siblings, whose prompts begin alike, come together.
        scope.sort(key=taxonomy.depths().__getitem__)
    asked = scope if settings.memory else []
    return [Item(id, f"{number:08}", {"source": "memory", "level": 1}) for number, id in enumerate(asked)]


def output(run: ActiveRun) -> Update:
    def about(item: Item, **more: str) -> dict[str, str]:
        return {"concept_id": concept_of(item), "concept": run.taxonomy.label(concept_of(item))} | more

    stops = [
        about(i, reason=i.result["stop"]) for i in run.store.items(run.id, "done") if i.result.get("stop")
    ]
    if run.room == 0:
        stops += [about(item, reason=AT_LIMIT) for item in run.store.items(run.id, "pending")]
    return {
        "stops": stops,
        "failures": [about(i, error=i.result["error"]) for i in run.store.items(run.id, "failed")],
    }

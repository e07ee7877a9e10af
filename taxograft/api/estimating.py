"""What an expansion would cost, without loading a model or writing a file."""

from dataclasses import dataclass
from math import ceil
from pathlib import Path

from taxograft.engine.defaults import suited
from taxograft.engine.identity import last_run
from taxograft.engine.pace import Pace
from taxograft.engine.resources import Resources
from taxograft.models.loading import parse_spec
from taxograft.models.protocol import ChatPrompt, guess_tokens
from taxograft.prompts.briefing import Briefing
from taxograft.prompts.context import context_of
from taxograft.prompts.editing import family_verdicts, missing_children
from taxograft.prompts.expansion import pool_prompt
from taxograft.settings import DEFAULT_DEPTH, ExpandSettings
from taxograft.sources import memory
from taxograft.taxonomy import Taxonomy
from taxograft.validators import trust
from taxograft.workspace.store import Item, Store

_ASSUMED_WINDOW = 32_768
_SAMPLE = 30
_NAME_TOKENS, _JUDGED_NAME_TOKENS = 12, 120


@dataclass(frozen=True)
class Estimate:
    concepts: int
    """In scope and not yet done."""
    fewest_calls: int
    most_calls: int
    """One call generates one concept's candidates. The most is where every branch recurses in full."""
    seconds_each: float | None
    """From earlier runs with this model and validator on this machine."""
    judged: bool
    tokens_each: int
    """Read and written for one concept, its judging included, but no thinking."""

    @property
    def test_calls(self) -> int:
        return trust.CALLS if self.judged and self.concepts else 0

    def tokens(self, concepts: int) -> int:
        return self.tokens_each * (concepts + self.test_calls // 2)


def estimate(file: Path, settings: ExpandSettings, workspace: Path | None = None) -> Estimate:
    parse_spec(settings.model)
    taxonomy = Resources().read(file, settings).taxonomy
    settings = suited(settings, taxonomy)
    items = memory.items(taxonomy, settings)
    room = settings.max_new
    if workspace is not None:
        store = Store(workspace)
        if run := last_run(store, settings, taxonomy):
            items = store.items(run.id, "pending") + store.items(run.id, "failed")
            room = room and room - sum(not p.synonym_of for p in store.proposals(run.id, passed_only=True))
    if room == 0:
        items = []
    depth = taxonomy.depth()

    def levels_below(item: Item) -> int:
        if settings.depth is None and settings.preset == "paper":
            return depth - (len(taxonomy.path(item.id)) if item.id in taxonomy else depth - 1)
        return int((settings.depth or DEFAULT_DEPTH) - item.payload["level"])

    recursions = sum(settings.k**level for item in items for level in range(1, levels_below(item) + 1))
    fewest = len(items)
    if room is not None:
        waves = ceil(room / settings.k / settings.wave_size)
        fewest, recursions = min(fewest, waves * settings.wave_size), min(recursions, room)
    judged = settings.validator == "family" or (
        settings.validator == "auto" and Resources().models(settings).can_judge
    )
    tokens = _tokens_each(taxonomy, settings, [item.id for item in items if item.id in taxonomy], judged)
    return Estimate(len(items), fewest, len(items) + recursions, Pace(settings).seconds(), judged, tokens)


def _tokens_each(taxonomy: Taxonomy, settings: ExpandSettings, ids: list[str], judged: bool) -> int:
    briefing = Briefing(taxonomy, _ASSUMED_WINDOW, settings.guidance)

    def prompts(id: str) -> list[ChatPrompt]:
        if not judged:
            return [pool_prompt(context_of(taxonomy, id, settings.context), settings.k)]
        family = briefing.family(taxonomy, id)
        return [
            missing_children(briefing.overview, family, settings.k),
            family_verdicts(briefing.overview, family, []),
        ]

    sample = ids[:: len(ids) // _SAMPLE + 1]
    read = sum(
        guess_tokens(turn["content"]) for id in sample for prompt in prompts(id) for turn in prompt.messages()
    )
    return read // max(1, len(sample)) + settings.k * (_JUDGED_NAME_TOKENS if judged else _NAME_TOKENS)

"""What an expansion would cost, without loading a model or writing a file."""

from dataclasses import dataclass
from math import ceil
from pathlib import Path

from taxograft.engine.identity import last_identity
from taxograft.engine.pace import Pace
from taxograft.engine.resources import Resources
from taxograft.models.loading import parse_spec
from taxograft.settings import DEFAULT_DEPTH, ExpandSettings
from taxograft.sources import memory
from taxograft.workspace.store import Item, Store, run_id_of


@dataclass(frozen=True)
class Estimate:
    concepts: int
    """In scope and not yet done."""
    fewest_calls: int
    most_calls: int
    """One call generates one concept's candidates. The most is where every branch recurses in full."""
    seconds_each: float | None
    """From earlier runs with this model and validator on this machine."""


def estimate(file: Path, settings: ExpandSettings, workspace: Path | None = None) -> Estimate:
    parse_spec(settings.model)
    taxonomy = Resources().read(file, settings).taxonomy
    items = memory.items(taxonomy, settings)
    room = settings.max_new
    if workspace is not None:
        store = Store(workspace)
        run_id = run_id_of(
            "expand",
            settings.essentials() | {"identity": last_identity(store, settings)},
            taxonomy.fingerprint(),
            items,
        )
        if any(run.id == run_id for run in store.runs()):
            items = store.items(run_id, "pending") + store.items(run_id, "failed")
            room = room and room - len(store.proposals(run_id, passed_only=True))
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
    return Estimate(len(items), fewest, len(items) + recursions, Pace(settings).seconds())

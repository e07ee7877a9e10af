"""Work through a run's items in waves: what the extraction and placement graphs share."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar, Self
from uuid import uuid4

from taxograft.models.protocol import LanguageModel
from taxograft.nodes.progress import report
from taxograft.nodes.sessions import in_session
from taxograft.nodes.toolkit import Toolkit
from taxograft.settings import ExtractSettings, PlaceSettings, RunSettings
from taxograft.taxonomy import Proposal, Taxonomy
from taxograft.workspace.store import Item, Status, Store


def open_run(
    kind: str,
    settings: RunSettings,
    taxonomy: Taxonomy | None,
    items: Sequence[Item],
    workspace: Path,
    **identity: Any,
) -> dict[str, Any]:
    """The state after `load`. `identity` is whatever else tells this run from others."""
    store = Store(workspace)
    earlier = {run.id for run in store.runs() if run.kind == kind and run.waves}
    run = store.open_run(kind, settings.essentials() | identity, taxonomy, items)
    changed = bool(earlier) and run.id not in earlier
    report("plan", run_id=run.id, concepts=len(items), resumed=run.waves > 0, changed=changed)
    return {
        "run_id": run.id,
        "workspace": str(workspace.resolve()),
        "session": uuid4().hex,
        "resolved": settings.model_dump(mode="json"),
        "wave": run.waves,
        "items_left": store.count(run.id, "pending"),
        "tasks": [],
    }


class Waves:
    """A run's working memory, which any process can rebuild from the workspace."""

    settings_class: ClassVar[type[ExtractSettings | PlaceSettings]]

    def __init__(self, state: Mapping[str, Any], toolkit: Toolkit) -> None:
        self.toolkit = toolkit
        self.settings: Any = self.settings_class.parse(state["resolved"])
        self.store = Store(state["workspace"])
        self.run_id: str = state["run_id"]
        self._counts: dict[Status, int] = {}
        self._counted_wave = -1

    @classmethod
    def of(cls, state: Mapping[str, Any], toolkit: Toolkit) -> Self:
        return in_session(state["session"], toolkit, lambda: cls(state, toolkit))

    @cached_property
    def taxonomy(self) -> Taxonomy:
        """Empty where the run has none."""
        snapshot = self.store.run(self.run_id).snapshot
        return self.store.snapshot(snapshot) if snapshot else Taxonomy()

    @cached_property
    def model(self) -> LanguageModel:
        return self.toolkit.language_model(self.settings)

    def next_items(self) -> list[Item]:
        return self.store.items(self.run_id, "pending", self.settings.wave_size)

    def record(
        self, wave: int, finished: Sequence[Item], proposals: Sequence[Proposal] = ()
    ) -> dict[str, Any]:
        """Commit a wave, unless it is there already, and give the state for the next."""
        recorded = self.store.commit_wave(self.run_id, wave, finished, proposals)
        counts = self._counts
        # Counting afresh at every wave would make a long run quadratic.
        if recorded and wave == self._counted_wave and counts["pending"] > len(finished) > 0:
            counts["pending"] -= len(finished)
            for item in finished:
                counts[item.status] += 1
        else:
            for status in ("pending", "done", "failed"):
                counts[status] = self.store.count(self.run_id, status)
        self._counted_wave = self.store.run(self.run_id).waves
        if finished:
            passed = [proposal.to_json() for proposal in proposals if proposal.passed]
            report(
                "progress",
                done=counts["done"],
                left=counts["pending"],
                failed=counts["failed"],
                passed=passed,
            )
        return {"wave": self._counted_wave, "items_left": counts["pending"], "tasks": []}

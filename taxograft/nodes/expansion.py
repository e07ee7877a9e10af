"""A run's working memory, rebuilt from the workspace whenever a process lacks it."""

from collections.abc import Iterable
from functools import cached_property

from taxograft.models.protocol import LanguageModel
from taxograft.nodes.pace import Pace
from taxograft.nodes.progress import report_status
from taxograft.nodes.sessions import in_session
from taxograft.nodes.state import ExpandState
from taxograft.nodes.toolkit import Toolkit
from taxograft.settings import ExpandSettings
from taxograft.taxonomy import Concept, Proposal
from taxograft.taxonomy.duplicates import Duplicates
from taxograft.taxonomy.scope import concepts_in_scope
from taxograft.taxonomy.style import Style
from taxograft.validators.choosing import Checker
from taxograft.workspace.decisions import Rejections
from taxograft.workspace.store import Item, Store

UNSETTLED = -1
"""The wave while memory differs from the workspace, so that whatever breaks off then causes a rebuild."""


class Expansion:
    def __init__(self, toolkit: Toolkit, workspace: str, run_id: str, settings: ExpandSettings) -> None:
        self._toolkit = toolkit
        self.store = Store(workspace)
        run = self.store.run(run_id)
        assert run.snapshot
        self.run_id = run_id
        self.settings = settings
        self.seed = self.store.snapshot(run.snapshot)
        self.seed_depth = self.seed.depth()
        self.pace = Pace(settings)
        self.catch_up()

    def catch_up(self) -> None:
        """Take on what the workspace holds, which another process may have added to."""
        self.wave = UNSETTLED
        wave = self.store.run(self.run_id).waves
        self.taxonomy = self.seed.copy()
        """The seed plus this run's passed proposals."""
        self.mean_scores: dict[str, float] = {}
        self.done = 0
        self.note(self.store.items(self.run_id, "done"), self.store.proposals(self.run_id, passed_only=True))
        self.pending = self.store.count(self.run_id, "pending")
        self.failed = self.store.count(self.run_id, "failed")
        self.wave = wave

    def note(self, finished: Iterable[Item], passed: Iterable[Proposal]) -> None:
        for item in finished:
            self.done += 1
            if item.result.get("mean") is not None:
                self.mean_scores[item.id] = item.result["mean"]
        for proposal in passed:
            if proposal.id not in self.taxonomy:
                self.taxonomy.add(Concept(proposal.id, proposal.label), proposal.parent_id)

    @property
    def room(self) -> int | None:
        """How many more additions `max_new` allows."""
        limit = self.settings.max_new
        return None if limit is None else limit - (len(self.taxonomy) - len(self.seed))

    @property
    def concepts_left(self) -> int:
        return 0 if self.room == 0 else self.pending

    @cached_property
    def model(self) -> LanguageModel:
        return self._toolkit.language_model(self.settings)

    @cached_property
    def checker(self) -> Checker:
        settings = self.settings
        scope = concepts_in_scope(self.seed, settings.under, settings.only, expand_root=True)
        return self._toolkit.checker(self.seed, settings, scope, report_status)

    @cached_property
    def style(self) -> Style:
        return Style(concept.label for concept in self.seed)

    @cached_property
    def duplicates(self) -> Duplicates:
        return Duplicates(self.seed, variants=self.settings.dedup == "taxonomy")

    @cached_property
    def rejections(self) -> Rejections:
        return Rejections(self.store, self.seed)


def expansion_of(state: ExpandState, toolkit: Toolkit) -> Expansion:
    def rebuild() -> Expansion:
        return Expansion(
            toolkit, state["workspace"], state["run_id"], ExpandSettings.parse(state["resolved"])
        )

    expansion = in_session(state["session"], toolkit, rebuild)
    if expansion.wave < state["wave"]:
        expansion.catch_up()
    return expansion

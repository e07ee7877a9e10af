"""A run's working memory, which any process can rebuild from the workspace."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, partial
from itertools import takewhile
from typing import Any, TypeVar

from taxograft.engine.admission import Admission
from taxograft.engine.allowance import Allowance
from taxograft.engine.pace import Pace
from taxograft.engine.precedents import precedents
from taxograft.engine.resources import Resources
from taxograft.engine.state import Task, Update, WaveState
from taxograft.models.protocol import LanguageModel
from taxograft.settings import SETTINGS, ProposalSettings
from taxograft.taxonomy import Concept, Evidence, Proposal, Taxonomy
from taxograft.taxonomy.scope import concepts_in_scope
from taxograft.validators.choosing import Validation
from taxograft.workspace.decisions import Rejections
from taxograft.workspace.store import Item, Status, Store

Part = TypeVar("Part")

_STALE = -1
_STATUSES: tuple[Status, ...] = ("pending", "done", "failed")
# Only an invocation that broke off, or waits for a reviewer, leaves its memory behind.
_MOST_SESSIONS = 16


class ActiveRun:
    def __init__(self, state: WaveState, resources: Resources) -> None:
        self.resources = resources
        self.store = Store(state["workspace"])
        self.id = state["run_id"]
        self.stored = self.store.run(self.id)
        self.settings: ProposalSettings = SETTINGS[self.stored.kind].parse(state["resolved"])
        self.seed = self.store.snapshot(self.stored.snapshot) if self.stored.snapshot else Taxonomy()
        self.pace = Pace(self.settings)
        self.models = resources.models(self.settings)
        self.allowance = Allowance(self.settings.max_tokens, self.models)
        self._parts: dict[Any, Any] = {}
        self._catch_up()

    @classmethod
    def of(cls, state: WaveState, resources: Resources) -> "ActiveRun":
        sessions = resources.sessions
        run: ActiveRun = sessions.pop(state["session"], None) or cls(state, resources)
        sessions[state["session"]] = run
        for oldest in list(sessions)[:-_MOST_SESSIONS]:
            sessions.pop(oldest, None)
        if run.commits < state["commits"]:
            run._catch_up()
        return run

    def part(self, make: Callable[["ActiveRun"], Part]) -> Part:
        """What a source or a step keeps between waves, made on first use."""
        if make not in self._parts:
            self._parts[make] = make(self)
        part: Part = self._parts[make]
        return part

    @property
    def model(self) -> LanguageModel:
        return self.models.generator

    @cached_property
    def scope(self) -> list[str]:
        under, only = (getattr(self.settings, name, ()) for name in ("under", "only"))
        return concepts_in_scope(self.seed, under, only, expand_root=True)

    @cached_property
    def validation(self) -> Validation:
        return self.resources.validation(
            self.seed,
            self.settings,
            models=self.models,
            scope=self.scope,
            precedents=partial(precedents, self.store, self.seed),
            settled=self.store.recall(f"validation:{self.id}") or {},
        )

    @cached_property
    def admission(self) -> Admission:
        return Admission(
            self.seed,
            Rejections(self.store, self.seed),
            self.settings,
            self.stored.settings,
            judged=self.validation.name == "family",
            by_agent=self.stored.kind == "suggest",
        )

    def may_grow(self, id: str) -> bool:
        """Whether the user's choice of concepts, and of depth, allows an addition under this one."""
        return id in self.part(_growing) or id in self._expanded

    @property
    def room(self) -> int | None:
        """How many more additions `max_new` allows."""
        limit = self.settings.max_new
        return None if limit is None else limit - (len(self.taxonomy) - self._size_at_start)

    def suggest(self, name: str, parent: str, *evidence: Evidence, **details: Any) -> dict[str, Any]:
        """A candidate for a task. With an empty `parent`, one will be chosen."""
        details = {"path": []} | details
        if parent in self.taxonomy:
            details |= {"path": self.taxonomy.path_labels(parent), "level": self.level_under(parent)}
        details |= {"evidence": evidence, "language": self.seed.language or "", "run_id": self.id}
        return Proposal(parent, label=name, **details).to_json()

    def level_under(self, parent: str) -> int:
        return 1 + sum(id not in self.seed for id in self.taxonomy.path(parent))

    def next_wave(self, source: str) -> list[Task]:
        """Empty if another source's items come first, or the last wave has yet to be recursed on."""
        self.allowance.start_wave(source)
        items = self.store.items(self.id, "pending", self.allowance.room(self.settings.wave_size))
        if self.refresh():
            return self.next_wave(source)
        return [
            Task(
                item=item.id, position=item.position, payload=item.payload, candidates=[], result={}, error=""
            )
            for item in takewhile(
                lambda item: item.payload["source"] == source and not self.to_recurse, items
            )
        ]

    def refresh(self) -> bool:
        """Take on what another process has saved. True if there was anything."""
        if behind := self.commits != self.store.run(self.id).waves:
            self._catch_up()
        return behind

    def save(
        self,
        state: WaveState,
        finished: Sequence[Item],
        proposals: Sequence[Proposal] = (),
        new_items: Sequence[Item] = (),
    ) -> Update:
        """Record a step in one transaction, unless it is there already, and say where the run stands."""
        if not finished and not new_items:
            return self.standing()
        commits = state["commits"]
        if not self.store.commit_wave(self.id, commits, finished, proposals, new_items):
            self._catch_up()
            return self.standing()
        # Whatever breaks off from here on causes a rebuild.
        self.commits = _STALE
        fresh = Counter(item.status for item in finished if item.id not in self.results)
        self._note(finished, (proposal for proposal in proposals if proposal.passed))
        # Counting afresh at every wave would make a long run quadratic.
        self.counts.update(fresh, pending=len(new_items) - fresh.total())
        if self.counts["pending"] <= self.settings.wave_size or not finished:
            self._count()
        self.commits = commits + 1
        self.pace.end_wave(fresh.total())
        self.allowance.end_wave(fresh.total())
        return self.standing()

    def standing(self) -> Update:
        first = self.store.items(self.id, "pending", self.allowance.room(1)) if self.items_left else []
        upcoming = next((item.payload["source"] for item in (*first, *self.to_recurse.values())), "")
        return {"commits": self.commits, "items_left": self.items_left, "next_source": upcoming}

    @property
    def items_left(self) -> int:
        """At its limit an expansion ends. Names that were given are still listed, as over the limit."""
        return 0 if self.room == 0 and self.stored.kind == "expand" else self.counts["pending"]

    def report_progress(self, tasks: Sequence[Task] = ()) -> None:
        passed = [found for task in tasks for found in task["candidates"] if found["verdict"] == "passed"]
        done, failed = self.counts["done"], self.counts["failed"]
        self.resources.report("progress", done=done, left=self.items_left, failed=failed, passed=passed)

    def _catch_up(self) -> None:
        self.commits = _STALE
        commits = self.store.run(self.id).waves
        self.taxonomy = self.seed.copy()
        """The seed, the proposals of earlier runs that this one builds on, and its own additions."""
        for id, label, parent in self.stored.settings.get("earlier_proposals", ()):
            self.taxonomy.add(Concept(id, label), parent)
        self._size_at_start = len(self.taxonomy)
        self.results: dict[str, dict[str, Any]] = {}
        """Of the items that are done."""
        self._expanded: set[str] = set()
        self.to_recurse: dict[str, Item] = {}
        """Expanded concepts to which the m/δ rule has not been applied."""
        self._note(self.store.items(self.id, "done"), self.store.proposals(self.id, passed_only=True))
        self._count()
        self.commits = commits

    def _count(self) -> None:
        self.counts = Counter({status: self.store.count(self.id, status) for status in _STATUSES})

    def _note(self, finished: Iterable[Item], passed: Iterable[Proposal]) -> None:
        for item in finished:
            if item.status == "done":
                self.results[item.id] = item.result
                self.to_recurse.pop(item.id, None)
                if self.stored.kind == "expand" and "stop" not in item.result:
                    self.to_recurse[item.id] = item
                self._expanded.add(concept_of(item))
        for proposal in passed:
            if proposal.id not in self.taxonomy and not proposal.synonym_of:
                self.taxonomy.add(Concept(proposal.id, proposal.label), proposal.parent_id)


def _growing(run: ActiveRun) -> set[str]:
    return set(run.scope)


def concept_of(item: Item) -> str:
    """In an expansion. Each source has an item of its own for a concept, whose id ends in the concept's."""
    return str(item.payload.get("concept", item.id))


def finished_item(task: Task, **result: Any) -> Item:
    result = task["result"] | result | ({"error": task["error"]} if task["error"] else {})
    return Item(
        task["item"], task["position"], task["payload"], "failed" if task["error"] else "done", result
    )

"""Every proposal of a workspace, placed in today's taxonomy with the decisions made so far."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Literal

from taxograft.taxonomy import Proposal, Taxonomy
from taxograft.taxonomy.labels import exact_key, name_key
from taxograft.workspace.event_log import Decision, EventLog, Reference
from taxograft.workspace.relocation import Relocation
from taxograft.workspace.store import Store, merged

State = Literal["undecided", "accepted", "rejected", "synonym", "dropped"]
STATES: tuple[State, ...] = ("undecided", "accepted", "synonym", "rejected", "dropped")
# Of two proposals for one name in one place, the lower number stands for both.
_PRECEDENCE = {"accepted": 0, "synonym": 1, "rejected": 2, "undecided": 3, "dropped": 4}


@dataclass(slots=True)
class Entry:
    """A proposal as its reviewer left it."""

    proposal: Proposal
    decision: Decision | None
    label: str
    state: State
    parent_id: str | None = None
    """A concept's or an entry's id; None if the parent is no longer in the file."""
    synonym_of: str | None = None
    level: int = 1
    rejected_above: bool = False
    in_file_as: str | None = None
    """The concept that already has this name here."""
    twin_of: str | None = None
    """The entry that stands for this one, having the same name and place."""
    foreign: bool = False
    """Its language is not the one that the file is read in."""

    @property
    def id(self) -> str:
        return self.proposal.id

    @property
    def shown(self) -> bool:
        return not (self.twin_of or self.foreign) and (self.in_file_as is None or self.state == "dropped")


class Board:
    def __init__(
        self,
        store: Store,
        taxonomy: Taxonomy,
        *,
        holds_synonyms: bool = True,
        label_is_identity: bool | None = None,
        preferred: Iterable[Proposal] = (),
    ) -> None:
        """Where runs share a proposal, `preferred` has the version to use; else the newest passed one."""
        self.store = store
        self.taxonomy = taxonomy
        self.log = EventLog(store)
        self.holds_synonyms = holds_synonyms
        if label_is_identity is None:
            label_is_identity = any(taxonomy.edges()) and all(c.id == c.label for c in taxonomy)
        self.label_is_identity = label_is_identity
        self._snapshots = {run.id: run.snapshot for run in store.runs()}
        self._is_foreign = cache(self._other_language)
        self._proposals: dict[str, Proposal] = {}
        for proposal in (*store.proposals(), *preferred):
            old = self._proposals.get(proposal.id)
            if old is None or self._is_foreign(old.language) > self._is_foreign(proposal.language):
                self._proposals[proposal.id] = proposal
            elif self._is_foreign(old.language) == self._is_foreign(proposal.language):
                self._proposals[proposal.id] = merged(old, proposal)
        self._relocation = cache(lambda snapshot: Relocation(store.snapshot(snapshot), taxonomy))
        self._origins = {id: self.locate(self._parent_as_proposed(p)) for id, p in self._proposals.items()}
        # Every decision arranges all entries again, so what depends on names alone is remembered.
        self._name_key = cache(name_key)
        self.child_named = cache(self._child_named)
        self.snapshot: Callable[[], str] = cache(lambda: store.keep_snapshot(taxonomy))
        self.decisions, self._version = self.log.current(), self.log.version
        self.entries = self.arranged(self.decisions)

    def refresh(self) -> None:
        """Take in what has been decided since, here or by another process."""
        self.log.refresh()
        if self.log.version != self._version:
            decisions, self._version = self.log.current(), self.log.version
            self.decisions, self.entries = decisions, self.arranged(decisions)

    def entry(self, id: str) -> Entry:
        """The entry that stands for this proposal."""
        entry = self.entries[id]
        return self.entries[entry.twin_of] if entry.twin_of else entry

    def shown(self) -> Iterator[Entry]:
        """Each proposal once, without those that are in the file already."""
        return (entry for entry in self.entries.values() if entry.shown)

    def counts(self) -> dict[State, int]:
        counts = Counter(entry.state for entry in self.shown())
        return {state: counts[state] for state in STATES}

    def origin(self, id: str) -> str | None:
        """The concept or proposal, by today's id, under which this was first proposed."""
        return self._origins[id]

    def label(self, id: str) -> str:
        return self.taxonomy.label(id) if id in self.taxonomy else self.entries[id].label

    def path(self, entry: Entry) -> list[str]:
        """Labels from the root down to the entry's parent."""
        proposed: list[str] = []
        while entry.parent_id in self.entries:
            entry = self.entries[entry.parent_id]
            proposed.insert(0, entry.label)
        above = entry.proposal.path if entry.parent_id is None else self.taxonomy.path_labels(entry.parent_id)
        return [*above, *proposed]

    def goes_by(self, concept_id: str, name: str) -> bool:
        concept = self.taxonomy[concept_id]
        return exact_key(name) in map(exact_key, (concept.label, *concept.synonyms))

    def is_taken(self, label: str) -> bool:
        """Whether any concept of the file has this label."""
        return exact_key(label) in map(exact_key, self.taxonomy.labels(self.taxonomy.named(label)))

    def _child_named(self, parent_id: str, label: str, *, exactly: bool) -> str | None:
        """The concept's child with this name: a variant or a synonym too, unless `exactly`."""
        taxonomy = self.taxonomy
        for id in taxonomy.named(label):
            if parent_id in taxonomy.parents(id) and not (
                exactly and exact_key(taxonomy.label(id)) != exact_key(label)
            ):
                return id
        return None

    def arranged(self, decisions: Mapping[str, Decision]) -> dict[str, Entry]:
        """The entries that these decisions give, in the order proposed."""
        entries = {id: _entry(proposal, decisions.get(id)) for id, proposal in self._proposals.items()}
        waiting: dict[str, list[tuple[int, int, Entry]]] = defaultdict(list)
        ready: list[tuple[int, int, Entry]] = []
        for order, entry in enumerate(entries.values()):
            proposal = entry.proposal
            entry.parent_id, entry.foreign = self._origins[entry.id], self._is_foreign(proposal.language)
            if proposal.synonym_of and entry.state != "accepted":
                run = self._snapshots.get(proposal.run_id)
                entry.synonym_of = run and self._relocation(run).find(proposal.synonym_of)
                if entry.state == "undecided" and not self.holds_synonyms:
                    entry.state = "dropped"
            if entry.decision and entry.decision.target:
                target = self.locate(entry.decision.target)
                if entry.state == "synonym":
                    entry.synonym_of = target
                else:
                    entry.parent_id = target
            queue = waiting[entry.parent_id] if entry.parent_id in entries else ready
            # A decision that stands outranks a new one, so that the new one is the one found not to fit.
            is_new = entry.decision != self.decisions.get(entry.id)
            queue.append((2 * _PRECEDENCE[entry.state] + is_new, order, entry))
        heapq.heapify(ready)
        claims: dict[tuple[str | None, str], str] = {}
        while ready:
            entry = heapq.heappop(ready)[2]
            self._settle(entry, entries, claims)
            for child in waiting.pop(entry.id, ()):
                heapq.heappush(ready, child)
        # What is still waiting was moved below itself.
        for children in waiting.values():
            for _, _, entry in children:
                entry.parent_id = None
        return entries

    def _settle(
        self, entry: Entry, entries: dict[str, Entry], claims: dict[tuple[str | None, str], str]
    ) -> None:
        if entry.parent_id in entries:
            _hang_below(entry, entries[entry.parent_id], entries)
        if entry.synonym_of is not None:
            if self.goes_by(entry.synonym_of, entry.label):
                entry.in_file_as = entry.synonym_of
        elif entry.parent_id in self.taxonomy and entry.state != "synonym":
            # A person who renames or rescues a proposal may well want both "Glass" and "Glasses".
            overruled = entry.label != entry.proposal.label or not entry.proposal.passed
            entry.in_file_as = self.child_named(str(entry.parent_id), entry.label, exactly=overruled)
        if entry.parent_id is not None and not entry.foreign:
            holder = claims.setdefault((entry.parent_id, self._name_key(entry.label)), entry.id)
            if holder != entry.id:
                entry.twin_of = holder
            elif entry.decision:
                claims.setdefault((self._origins[entry.id], self._name_key(entry.proposal.label)), entry.id)

    def _other_language(self, language: str) -> bool:
        """A file that names no language, and has only one, is in whichever the user says."""
        ours = self.taxonomy.language or ""
        if not language or language.casefold() == ours.casefold():
            return False
        return bool(ours) or any(name.language for concept in self.taxonomy for name in concept.names)

    def _parent_as_proposed(self, proposal: Proposal) -> Reference:
        return Reference(proposal.parent_id, proposal.parent, self._snapshots.get(proposal.run_id))

    def locate(self, reference: Reference) -> str | None:
        """Today's id of a concept or proposal."""
        id = reference.id
        if id in self._proposals:
            return id
        if id in self.taxonomy and (reference.snapshot is None or self.taxonomy.label(id) == reference.label):
            return id
        return None if reference.snapshot is None else self._relocation(reference.snapshot).find(id)


def _entry(proposal: Proposal, decision: Decision | None) -> Entry:
    if decision is None:
        return Entry(proposal, None, proposal.label, "undecided" if proposal.passed else "dropped")
    return Entry(proposal, decision, decision.label or proposal.label, decision.state)


def _hang_below(entry: Entry, parent: Entry, entries: dict[str, Entry]) -> None:
    parent = entries[parent.twin_of] if parent.twin_of else parent
    if concept := parent.in_file_as or (parent.synonym_of if parent.state == "synonym" else None):
        entry.parent_id = concept
        return
    entry.parent_id, entry.level = parent.id, parent.level + 1
    if parent.state == "rejected" and entry.state not in ("dropped", "synonym"):
        entry.rejected_above = entry.state != "rejected"
        entry.state = "rejected"

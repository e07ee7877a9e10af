"""Proposals as their reviewers left them, and the tree that they form."""

import heapq
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import dropwhile
from typing import Literal

from taxograft.taxonomy import Concept, Proposal, Taxonomy
from taxograft.taxonomy.labels import exact_key, name_key
from taxograft.workspace.event_log import Decision, Reference, Statement
from taxograft.workspace.store import merged

State = Literal["undecided", "accepted", "rejected", "synonym", "dropped"]
OWN = "own:"
"""The start of the id of a reviewer's own proposal, and of its run's id, which ends with the snapshot."""


@dataclass(slots=True)
class Entry:
    proposal: Proposal
    decision: Decision | None
    label: str
    state: State
    statements: Sequence[Statement] = ()
    """Those that stand, oldest first."""
    origin: str | None = None
    """The concept or proposal, by today's id, under which it was first proposed."""
    parent_id: str | None = None
    """A concept's or an entry's id; None if the parent is no longer in the file."""
    synonym_of: str | None = None
    level: int = 1
    rejected_above: bool = False
    in_file_as: str | None = None
    """The concept that it was written as, or that already has this name here."""
    twin_of: str | None = None
    """The entry that stands for this one, having the same name and place."""
    foreign: bool = False
    """Its language is not the one that the file is read in."""
    written: Reference | None = None
    """The concept that it became, or that it became a name of, in an earlier version of this file."""
    unsure: Reference | None = None
    """The concept that it became in an output, if it is unclear whether this file ever held it."""
    written_at: int = 0
    """The number of either write."""
    removed: bool = False
    """It was written, and is no longer in the file."""
    lost: Reference | None = None
    """Its parent, or what it is a synonym of, if that cannot be found."""

    @property
    def id(self) -> str:
        return self.proposal.id

    @property
    def shown(self) -> bool:
        return not (self.twin_of or self.foreign) and (self.in_file_as is None or self.state == "dropped")

    @property
    def sides(self) -> list[Statement]:
        """The statement whose decision stands, and those that were made against it without seeing it."""
        said = list(dropwhile(lambda statement: statement.decision is None, self.statements))
        return said[:1] + [statement for statement in said[1:] if statement.contradicts(said[0])]

    @property
    def conflict(self) -> str:
        sides = self.sides if len(self.statements) > 1 else ()
        return f"{sides[0]}, but {' and '.join(map(str, sides[1:]))}" if len(sides) > 1 else ""

    @property
    def named_by_hand(self) -> bool:
        """Whoever names or rescues a proposal may well want both "Glass" and "Glasses"."""
        return self.label != self.proposal.label or not self.proposal.passed or self.id.startswith(OWN)


def goes_by(taxonomy: Taxonomy, concept_id: str, name: str) -> bool:
    concept = taxonomy[concept_id]
    return exact_key(name) in map(exact_key, (concept.label, *concept.synonyms))


def has_label(taxonomy: Taxonomy, label: str) -> bool:
    return exact_key(label) in map(exact_key, taxonomy.labels(taxonomy.named(label)))


class Arranger:
    """Hangs each entry below its parent, and finds those that are one and the same."""

    def __init__(self, taxonomy: Taxonomy) -> None:
        self._taxonomy = taxonomy
        # Every decision arranges all entries again, so what depends on names alone is remembered.
        self._name_key = cache(name_key)
        self._family = cache(self._children_by_name)
        self.child_named = cache(self._child_named)

    def arranged(self, unarranged: Callable[[], dict[str, Entry]]) -> dict[str, Entry]:
        """Of twins, the one that was decided last stands for all, even if its parent is reached later."""
        yielding: set[str] = set()
        while True:
            self._arrange(entries := unarranged(), yielding)
            twins = [(entry, entries[entry.twin_of]) for entry in entries.values() if entry.twin_of]
            outranked = {holder.id for twin, holder in twins if _rank(twin) < _rank(holder)}
            if outranked <= yielding:
                break
            yielding |= outranked
        for twin, holder in twins:
            if self._name_key(twin.proposal.label) == self._name_key(holder.proposal.label):
                holder.proposal = merged(holder.proposal, replace(twin.proposal, verdict="dropped"))
        return entries

    def _arrange(self, entries: dict[str, Entry], yielding: set[str]) -> None:
        waiting: dict[str, list[tuple[object, int, Entry]]] = defaultdict(list)
        ready: list[tuple[object, int, Entry]] = []
        for order, entry in enumerate(entries.values()):
            queue = waiting[entry.parent_id] if entry.parent_id in entries else ready
            queue.append(((entry.id in yielding, *_rank(entry)), order, entry))
        heapq.heapify(ready)
        claims: dict[tuple[str, str], list[Entry]] = defaultdict(list)
        while ready:
            entry = heapq.heappop(ready)[2]
            self._settle(entry, entries)
            if not entry.foreign:
                self._claim(entry, entries, claims)
            for child in waiting.pop(entry.id, ()):
                heapq.heappush(ready, child)
        # What is still waiting was moved below itself.
        for children in waiting.values():
            for _, _, entry in children:
                entry.parent_id = None

    def _settle(self, entry: Entry, entries: dict[str, Entry]) -> None:
        if entry.parent_id in entries:
            _hang_below(entry, entries[entry.parent_id], entries)
        if entry.in_file_as is None and entry.synonym_of is not None:
            if goes_by(self._taxonomy, entry.synonym_of, entry.label):
                entry.in_file_as = entry.synonym_of
        elif entry.in_file_as is None and entry.parent_id in self._taxonomy and entry.state != "synonym":
            entry.in_file_as = self.child_named(entry.parent_id, entry.label, exactly=entry.named_by_hand)
        if entry.in_file_as:
            entry.unsure = None
        elif entry.written:
            entry.removed, entry.state = True, "rejected"

    def _claim(
        self, entry: Entry, entries: dict[str, Entry], claims: dict[tuple[str, str], list[Entry]]
    ) -> None:
        if entry.parent_id is not None:
            holders = claims[entry.parent_id, self._name_key(entry.label)]
            if holder := next((holder for holder in holders if _stands_for(holder, entry)), None):
                entry.twin_of = holder.id
                return
            holders.append(entry)
        if entry.decision and entry.origin and (entry.decision.label or entry.decision.target):
            origin = _stand_in(entries[entry.origin], entries) if entry.origin in entries else entry.origin
            claims[origin, self._name_key(entry.proposal.label)].append(entry)

    def _child_named(self, parent_id: str, label: str, *, exactly: bool) -> str | None:
        """The concept's child with this name: a variant or a synonym too, unless `exactly`."""
        for child in self._family(parent_id).get(self._name_key(label), ()):
            if not exactly or exact_key(child.label) == exact_key(label):
                return child.id
        return None

    def _children_by_name(self, parent_id: str) -> dict[str, list[Concept]]:
        """Family by family, since an index of the whole taxonomy takes longer than reading it."""
        found = defaultdict(list)
        for child in map(self._taxonomy.__getitem__, self._taxonomy.children(parent_id)):
            for name in (child.label, *(name.text for name in child.names if name.means_the_same)):
                found[name_key(name)].append(child)
        return found


def _rank(entry: Entry) -> tuple[int, bool, bool]:
    last = entry.statements[-1].number if entry.statements else 0
    return -last, entry.written is None, not entry.proposal.passed


def _stands_for(holder: Entry, entry: Entry) -> bool:
    """Two that were each decided are one only where they have the very same name and place."""
    if not (holder.decision and entry.decision):
        return True
    key = exact_key if holder.named_by_hand or entry.named_by_hand else name_key
    return holder.parent_id == entry.parent_id and key(holder.label) == key(entry.label)


def _stand_in(entry: Entry, entries: dict[str, Entry]) -> str:
    """The concept or entry that takes this entry's children."""
    entry = entries[entry.twin_of] if entry.twin_of else entry
    return entry.in_file_as or (entry.synonym_of if entry.state == "synonym" else None) or entry.id


def _hang_below(entry: Entry, parent: Entry, entries: dict[str, Entry]) -> None:
    entry.parent_id = _stand_in(parent, entries)
    if above := entries.get(entry.parent_id):
        entry.level = above.level + 1
        if above.state == "rejected" and entry.state not in ("dropped", "synonym") and not entry.in_file_as:
            entry.rejected_above = entry.state != "rejected"
            entry.state = "rejected"

"""Every proposal of a workspace, placed in today's taxonomy with what was decided and written so far."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from taxograft.formats.languages import same_language
from taxograft.formats.reading import collector_paused
from taxograft.taxonomy import Detail, Proposal, Taxonomy
from taxograft.taxonomy.neighbours import Neighbours
from taxograft.workspace.described import later_drafts, standing_details
from taxograft.workspace.entries import OWN, Arranger, Entry, State
from taxograft.workspace.event_log import EventLog, Reference, Statement, Step
from taxograft.workspace.lineage import written_to
from taxograft.workspace.relocation import Locator
from taxograft.workspace.store import Store, merged

__all__ = ["STATES", "Board", "Entry", "Lost", "State", "shown_score"]

STATES: tuple[State, ...] = ("undecided", "accepted", "synonym", "rejected", "dropped")


def shown_score(score: float | None) -> str:
    return "" if score is None else f"{score:.2f}"


@dataclass
class Lost:
    """A concept that proposals are about, and of which it is unclear what became."""

    reference: Reference
    path: list[str]
    candidates: list[str]
    proposals: list[str]

    @property
    def key(self) -> str:
        return f"{self.reference.label} ({self.reference.id})"


class Board:
    @collector_paused()
    def __init__(
        self,
        store: Store,
        taxonomy: Taxonomy,
        *,
        path: Path | None = None,
        holds_synonyms: bool = True,
        label_is_identity: bool | None = None,
        preferred: Iterable[Proposal] = (),
    ) -> None:
        """`path` is the taxonomy's file. Where runs share a proposal, `preferred` counts as the newest."""
        self.store = store
        self.taxonomy = taxonomy
        self.log = EventLog(store)
        self.holds_synonyms = holds_synonyms
        if label_is_identity is None:
            label_is_identity = any(taxonomy.edges()) and all(c.id == c.label for c in taxonomy)
        self.label_is_identity = label_is_identity
        self.snapshot: Callable[[], str] = cache(lambda: store.keep_snapshot(taxonomy))
        self._path = path
        self._snapshots = {run.id: run.snapshot for run in store.runs()}
        self._earlier = cache(store.snapshot)
        self._is_foreign = cache(self._other_language)
        self._proposals: dict[str, Proposal] = {}
        for proposal in (*store.proposals(), *preferred):
            old = self._proposals.get(proposal.id)
            if old is None or self._is_foreign(old.language) > self._is_foreign(proposal.language):
                self._proposals[proposal.id] = proposal
            elif self._is_foreign(old.language) == self._is_foreign(proposal.language):
                self._proposals[proposal.id] = merged(old, proposal)
        self.neighbours = Neighbours(taxonomy, holds_synonyms)
        self._arranger = Arranger(taxonomy)
        self.child_named = self._arranger.child_named
        self.locator = Locator(taxonomy, self._earlier, [])
        self._origins: dict[str, tuple[Reference, str | None]] = {}
        self._traced: object = None
        self._replay()

    def refresh(self) -> None:
        """Take in what has been decided or written since, here or by another process."""
        self.log.refresh()
        if len(self.log) != self._events:
            self._replay()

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

    def label(self, id: str) -> str:
        return self.taxonomy.label(id) if id in self.taxonomy else self.entries[id].label

    def path(self, entry: Entry) -> list[str]:
        """Labels from the root down to the entry's parent."""
        proposed: list[str] = []
        while entry.parent_id in self.entries:
            entry = self.entries[entry.parent_id]
            proposed.insert(0, entry.label)
        if entry.parent_id is not None:
            return [*self.taxonomy.path_labels(entry.parent_id), *proposed]
        return [*(self._old_path(entry.lost) if entry.lost else entry.proposal.path), *proposed]

    def anchor(self, entry: Entry) -> str | None:
        """The nearest concept of the file above the entry."""
        while entry.parent_id in self.entries:
            entry = self.entries[entry.parent_id]
        return entry.parent_id

    def details(self, entry: Entry) -> tuple[Detail, ...]:
        """One with an empty text was removed by a reviewer."""
        later = self.drafts.get(entry.id, ())
        if entry.synonym_of or not (
            entry.proposal.details or later or (entry.decision and entry.decision.details)
        ):
            return ()
        return standing_details(entry, self.path(entry), later)

    def describe(self, step: Step) -> str:
        """The step in a few words, such as `accepted "Yogurt" and 2 more`."""
        deeds = [f'said what became of "{old.label}"' for old, _ in step.became]
        for id, said in step.statements.items():
            known = self.entries.get(id)
            label = known.proposal.label if known else (said.proposal or {}).get("label", id)
            deeds.append(f'made "{label}" a synonym' if "synonym" in said.verb else f'{said.verb} "{label}"')
        return deeds[0] + (f" and {len(deeds) - 1:,} more" if len(deeds) > 1 else "")

    def lost(self) -> list[Lost]:
        found: dict[tuple[str, str], Lost] = {}
        for entry in self.shown():
            parent = self.entries.get(entry.parent_id or "")
            # What was written and cannot be found may have been renamed.
            concept = parent.written if parent and parent.removed else entry.lost
            if entry.unsure and not entry.synonym_of:
                concept = entry.unsure
            if concept and concept.snapshot and entry.state != "dropped" and not entry.removed:
                relocation = self.locator.relocation(concept.snapshot)
                if concept.id in relocation.before and not self.locator.is_deleted(concept):
                    if (key := (concept.id, concept.label)) not in found:
                        found[key] = Lost(
                            concept, self._old_path(concept), relocation.candidates(concept.id), []
                        )
                    found[key].proposals.append(entry.id)
        return list(found.values())

    def locate(self, reference: Reference) -> str | None:
        """Today's id of a concept or proposal."""
        if reference.id in self._proposals or reference.id.startswith(OWN):
            return reference.id
        return self.locator.find(reference)

    def parent_as_proposed(self, proposal: Proposal) -> Reference:
        run = proposal.run_id
        snapshot = run.removeprefix(OWN) if run.startswith(OWN) else self._snapshots.get(run)
        return Reference(proposal.parent_id, proposal.parent, snapshot)

    @collector_paused()
    def arranged(self, draft: Mapping[str, Statement]) -> dict[str, Entry]:
        """The entries, in the order proposed, as they would be with these further statements."""
        proposals = self._proposals | self._own | _own_proposals(draft)
        standing = self._standing | {id: [said] for id, said in draft.items()}

        def unarranged() -> dict[str, Entry]:
            entries = {id: self._entry(p, standing.get(id, ())) for id, p in proposals.items()}
            for entry in entries.values():
                # Its parent was a reviewer's own, and has been taken back.
                if entry.parent_id and entry.parent_id.startswith(OWN) and entry.parent_id not in entries:
                    entry.parent_id = None
            return entries

        return self._arranger.arranged(unarranged)

    def _replay(self) -> None:
        steps = self.log.steps("decision")
        if (became := [pair for step in steps for pair in step.became]) != self.locator.became:
            self.locator, self._origins = Locator(self.taxonomy, self._earlier, became), {}
        self._events, self._standing = len(self.log), self.log.standing()
        self._own = {id: own for step in steps for id, own in _own_proposals(step.statements).items()}
        writes = self.log.steps("write")
        if self._traced != (len(writes), became):
            self._traced = len(writes), became
            self._written = written_to(self.store, self._path, self.taxonomy, writes, self.locator)
        self.drafts = later_drafts(self.log)
        self.entries = self.arranged({})

    def _entry(self, proposal: Proposal, statements: Sequence[Statement]) -> Entry:
        """Not yet hung below its parent."""
        decision = next((said.decision for said in statements if said.decision), None) if statements else None
        state = decision.state if decision else "undecided" if proposal.passed else "dropped"
        entry = Entry(proposal, decision, (decision and decision.label) or proposal.label, state, statements)
        entry.foreign = self._is_foreign(proposal.language)
        if proposal.id not in self._origins:
            self._origins[proposal.id] = (parent := self.parent_as_proposed(proposal)), self.locate(parent)
        parent, entry.origin = self._origins[proposal.id]
        entry.parent_id = entry.origin
        if decision and decision.target and state != "synonym":
            parent = decision.target
            entry.parent_id = self.locate(parent)
        entry.lost = None if entry.parent_id else parent
        concept = (
            self._synonym_of(entry, parent.snapshot) if proposal.synonym_of or state == "synonym" else None
        )
        if concept:
            entry.synonym_of = self.locator.find(concept)
            entry.lost = None if entry.synonym_of else concept
        if state == "undecided" and (
            (concept and not self.holds_synonyms) or (entry.lost and self.locator.is_deleted(entry.lost))
        ):
            entry.state = "dropped"
        written = self._written.get(proposal.id)
        entry.written_at = written.at if written else 0
        if not written or any(said.again and said.number > written.at for said in statements):
            return entry
        if not written.sure:
            entry.unsure = written.concept if state in ("accepted", "synonym") else None
        else:
            entry.written = written.concept
            found = self.locator.find(written.concept)
            # A synonym was written as a name of the concept, so finding the concept is not finding it.
            entry.in_file_as = None if concept and found == entry.synonym_of else found
        return entry

    def _synonym_of(self, entry: Entry, snapshot: str | None) -> Reference | None:
        if entry.decision and entry.state != "rejected":
            return entry.decision.target if entry.state == "synonym" else None
        id = entry.proposal.synonym_of
        before = self._earlier(snapshot) if id and snapshot else self.taxonomy
        return Reference(id, before.label(id) if id in before else "", snapshot) if id else None

    def _old_path(self, concept: Reference) -> list[str]:
        before = self._earlier(concept.snapshot) if concept.snapshot else self.taxonomy
        return before.path_labels(concept.id) if concept.id in before else [concept.label]

    def _other_language(self, language: str) -> bool:
        """A file that names no language is in any that it does not have as a second."""
        if not language:
            return False
        if ours := self.taxonomy.language:
            is_regional = "-" in language and "-" in ours
            return language.lower() != ours.lower() if is_regional else not same_language(language, ours)
        return any(same_language(name.language, language) for c in self.taxonomy for name in c.names)


def _own_proposals(statements: Mapping[str, Statement]) -> dict[str, Proposal]:
    return {id: Proposal.from_json(said.proposal) for id, said in statements.items() if said.proposal}

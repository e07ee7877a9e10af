"""Propose the documents' new names for the user's taxonomy, parents before their children."""

from collections import defaultdict, deque
from dataclasses import replace
from graphlib import TopologicalSorter
from typing import Any

from taxograft.nodes.extraction.extraction import Extraction
from taxograft.nodes.extraction.state import ExtractState
from taxograft.nodes.placement.filing import FITS_NOWHERE
from taxograft.nodes.placement.placer import Ranking
from taxograft.nodes.progress import report_status
from taxograft.nodes.toolkit import Toolkit
from taxograft.taxonomy import Proposal
from taxograft.taxonomy.cleaning import flaw
from taxograft.taxonomy.labels import name_key
from taxograft.taxonomy.merging import merge
from taxograft.taxonomy.style import Style
from taxograft.taxonomy.triples import Triple

# For a name that the text mentions without saying anything of its kind.
_LEAST_CHANCE = 0.6
_STYLE_EXAMPLES = 40


def propose(state: ExtractState, toolkit: Toolkit) -> dict[str, Any]:
    extraction = Extraction.of(state, toolkit)
    if extraction.plan is None or extraction.plan.wave != state["wave"]:
        extraction.plan = Plan(extraction)
    plan: Plan = extraction.plan
    plan.wave = -1
    proposals = plan.next_proposals()
    update = extraction.record(state["wave"], [], proposals) if proposals else {}
    plan.wave = state["wave"] + bool(proposals)
    return update | {"names_left": bool(plan.waiting) or update.get("wave", plan.wave) != plan.wave}


class Plan:
    """The new names, by their keys, and the proposals that they have become so far."""

    def __init__(self, extraction: Extraction) -> None:
        self._extraction = extraction
        self._taxonomy = extraction.taxonomy
        self._style = Style(concept.label for concept in self._taxonomy)
        self._made = {name_key(p.label): p for p in extraction.store.proposals(extraction.run_id)}
        self._passed = sum(proposal.passed for proposal in self._made.values())
        self.wave = -1
        self.failures: list[dict[str, str]] = []
        # Merged again, since the paper's preset leaves variants and cycles in.
        triples = merge([replace(triple) for triple in extraction.triples() if not triple.reason])
        self._mentions: dict[str, tuple[str, Triple]] = {}
        self._upward: dict[str, list[Triple]] = defaultdict(list)
        self._known_below: dict[str, set[str]] = defaultdict(set)
        for triple in sorted(triples, key=lambda t: (not t.is_hierarchical, -t.score)):
            if not triple.reason and not triple.inferred:
                self._take(triple)
        above = {key: [name_key(t.object) for t in self._upward.get(key, ())] for key in self._mentions}
        order = TopologicalSorter(above).static_order()
        self.waiting = deque(key for key in order if key in self._mentions and key not in self._made)

    def next_proposals(self) -> list[Proposal]:
        """A wave of names, of which none waits for another."""
        report_status(f"Proposing new names, {len(self.waiting):,} left")
        keys: list[str] = []
        while self.waiting and len(keys) < self._extraction.settings.wave_size:
            if any(name_key(triple.object) in keys for triple in self._upward.get(self.waiting[0], ())):
                break
            keys.append(self.waiting.popleft())
        made = {key: proposal for key in keys if (proposal := self._under_stated_parent(key))}
        if orphans := [key for key in keys if key not in made]:
            rankings = self._extraction.placer.rank([self._mentions[key][0] for key in orphans])
            made |= {key: p for key, r in zip(orphans, rankings, strict=True) if (p := self._placed(key, r))}
        limit = self._extraction.settings.max_new
        for proposal in made.values():
            if proposal.passed and (problem := flaw(proposal.label, proposal.path)):
                proposal.drop(f"malformed: {problem}")
            elif proposal.passed and self._passed == limit:
                proposal.drop(f"over the limit: of {limit} additions")
            self._passed += proposal.passed
        self._made |= made
        return list(made.values())

    def _take(self, triple: Triple) -> None:
        for name, id in ((triple.subject, triple.subject_id), (triple.object, triple.object_id)):
            if id is None:
                self._mentions.setdefault(name_key(name), (name, triple))
        if triple.is_hierarchical:
            self._upward[name_key(triple.subject)].append(triple)
            if triple.subject_id is not None:
                self._known_below[name_key(triple.object)].add(triple.subject_id)

    def _under_stated_parent(self, key: str) -> Proposal | None:
        """The deepest parent that the text gives, among those that have a place."""
        places: list[tuple[list[str], str, Proposal | None, Triple]] = []
        for triple in self._upward.get(key, ()):
            above = self._made.get(name_key(triple.object))
            if triple.object_id is not None:
                places.append((self._taxonomy.path_labels(triple.object_id), triple.object_id, None, triple))
            elif above and above.reason != FITS_NOWHERE:
                places.append(([*above.path, above.label], above.id, above, triple))
        if not places:
            return None
        # A concept of the file, or a proposal that the text itself hangs there, beats a guess.
        path, parent, above, triple = max(
            places,
            key=lambda place: (place[2] is None or (place[2].passed and not place[2].nearest), len(place[0])),
        )
        label = self._styled(key, parent)
        level = above.level + 1 if above else 1
        proposal = self._extraction.proposal(
            parent, path, label, triple.score, level=level, document=triple.document, quote=triple.quote
        )
        if above and not above.passed:
            proposal.drop("parent dropped")
        return proposal

    def _placed(self, key: str, ranking: Ranking) -> Proposal | None:
        name, triple = self._mentions[key]
        if ranking.error:
            self.failures.append({"document": triple.document, "error": f'placing "{name}": {ranking.error}'})
            return None
        # Never below a concept that the text puts below this name.
        below = set(self._taxonomy.walk(self._known_below.get(key, ())))
        allowed = [choice for choice in ranking.parents if choice[0] not in below]
        ranking = replace(ranking, parents=allowed or ranking.parents, fits=ranking.fits and bool(allowed))
        label = self._styled(key, ranking.parents[0][0])
        proposal = self._extraction.placed(label, ranking, document=triple.document, quote=triple.quote)
        if proposal.passed and not triple.is_hierarchical and proposal.score < _LEAST_CHANCE:
            proposal.drop("unsure: the text gives no parent, and none is likely")
        return proposal

    def _styled(self, key: str, parent: str) -> str:
        from taxograft.text.tagging import in_number_of

        taxonomy = self._taxonomy
        siblings = taxonomy.labels(taxonomy.children(parent)[:_STYLE_EXAMPLES])
        name, triple = self._mentions[key]
        models = siblings or [
            concept.label for concept, _ in zip(taxonomy, range(_STYLE_EXAMPLES), strict=False)
        ]
        label = self._style.apply(
            in_number_of(models, name, triple.quote), self._style.case(siblings), keep_capitals=True
        )
        # The key is how a later process knows that this name has been dealt with.
        return label if name_key(label) == key else name

"""A name under one parent, among the concepts that it must be told from."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import exp

from taxograft.models.concept_index import ConceptIndex, LabelVectors, Neighbour
from taxograft.models.protocol import Vectors
from taxograft.taxonomy import Taxonomy
from taxograft.taxonomy.labels import stems
from taxograft.validators.protocol import Candidate

_NEIGHBOURS = 8
_MOST_RELATIVES = 100
_CLOSEST_CHILDREN = 3
_VOTE_SHARPNESS = 12


@dataclass(frozen=True)
class Family:
    """A concept and its children, with their embeddings."""

    label: str
    vector: Vectors
    children: list[str]
    child_labels: list[str]
    child_vectors: Vectors

    @property
    def labels(self) -> list[str]:
        return [*self.child_labels, self.label]

    @cached_property
    def words(self) -> list[tuple[str, ...]]:
        """Each child's."""
        return [words for label in self.child_labels if (words := stems(label))]

    def fit(self, vector: Vectors) -> float:
        """How well a name would sit here: near the concept, and near some of its children."""
        own = float(self.vector.dot(vector))
        if not self.children:
            return own - 0.1
        closest: list[float] = sorted(self.child_vectors.dot(vector).tolist())[-_CLOSEST_CHILDREN:]
        return (own + sum(closest) / len(closest)) / 2


@dataclass(frozen=True)
class Pairing:
    candidate: Candidate
    vector: Vectors
    path: list[str]
    family: Family
    """The proposed parent's."""
    above: Family | None
    """The grandparent's."""
    neighbours: list[Neighbour]
    """The most similar concepts anywhere, best first."""
    rival: Family | None = None
    """The likeliest other parent, leaving the grandparent aside."""

    @property
    def label(self) -> str:
        return self.candidate.label

    @cached_property
    def name(self) -> tuple[str, ...]:
        return stems(self.label) or ("",)

    @cached_property
    def parent(self) -> tuple[str, ...]:
        return stems(self.family.label) or ("",)

    @cached_property
    def new_words(self) -> set[str]:
        return set(self.name) - set(self.parent)

    @property
    def same_heads(self) -> int:
        return sum(child[-1] == self.name[-1] for child in self.family.words)

    @cached_property
    def cosine(self) -> float:
        return float(self.family.vector @ self.vector)

    @cached_property
    def child_cosines(self) -> list[float]:
        """Highest first. A leaf stands in for its children."""
        return sorted((self.family.child_vectors @ self.vector).tolist(), reverse=True) or [self.cosine]

    @cached_property
    def elsewhere(self) -> float:
        """The cosine of the nearest concept outside the family."""
        own = {self.candidate.parent, *self.family.children}
        return next(
            (near.cosine for near in self.neighbours if near.id not in own), self.neighbours[-1].cosine
        )

    def lead_of(self, other: Family | None) -> float:
        return other.fit(self.vector) - self.family.fit(self.vector) if other else 0.0

    def votes(self, ids: Sequence[str]) -> float:
        """These concepts' share of the neighbours, of whom the nearest count most."""
        return sum(self._shares.get(id, 0.0) for id in ids) / sum(self._shares.values())

    @cached_property
    def _shares(self) -> dict[str, float]:
        return {near.id: exp(_VOTE_SHARPNESS * near.cosine) for near in self.neighbours}


def pairings_of(
    taxonomy: Taxonomy, index: ConceptIndex, candidates: Sequence[Candidate], unseen: Sequence[str] = ()
) -> list[Pairing]:
    """`unseen` has, for each candidate, a leaf to treat as absent."""
    labels = [candidate.label for candidate in candidates]
    absent = list(unseen) or [""] * len(candidates)
    found = []
    for candidate, near, gone in zip(candidates, index.nearest(labels, _NEIGHBOURS), absent, strict=True):
        # A name that may stand under several parents is no rival to itself.
        namesakes = {gone, *taxonomy.named(candidate.label)} - set(taxonomy.path(candidate.parent))
        # The index knows neither this run's additions nor which leaves are hidden for calibration.
        found.append([n for n in near if n.id in taxonomy and n.id not in namesakes])
    rivals = [
        {id for n in near for id in (n.id, *taxonomy.parents(n.id)[:3])} - set(taxonomy.path(c.parent)[-2:])
        for c, near in zip(candidates, found, strict=True)
    ]
    wanted = {id for c in candidates for id in taxonomy.path(c.parent)[-2:]}.union(*rivals)
    families = {id: family_of(taxonomy, index, id) for id in sorted(wanted)}
    pairings = []
    for i, (candidate, vector) in enumerate(zip(candidates, index.vectors(labels), strict=True)):
        family, above = families[candidate.parent], taxonomy.main_parent(candidate.parent)
        kin = [Neighbour(candidate.parent, family.label, float(family.vector @ vector))]
        kin += map(Neighbour, family.children, family.child_labels, (family.child_vectors @ vector).tolist())
        neighbours = {near.id: near for near in (*kin, *found[i]) if near.id != absent[i]}
        pairings.append(
            Pairing(
                candidate,
                vector,
                taxonomy.path_labels(candidate.parent),
                family,
                None if above is None else families[above],
                sorted(neighbours.values(), key=lambda n: (-round(n.cosine, 4), n.id))[:_NEIGHBOURS],
                max((families[id] for id in sorted(rivals[i])), key=lambda f: f.fit(vector), default=None),
            )
        )
    return pairings


def family_of(
    taxonomy: Taxonomy, index: LabelVectors, id: str, most: int = _MOST_RELATIVES, without: str | None = None
) -> Family:
    children = [child for child in taxonomy.children(id)[-most:] if child != without]
    label, *child_labels = taxonomy.labels([id, *children])
    vectors = index.vectors([label, *child_labels])
    return Family(label, vectors[0], children, child_labels, vectors[1:])

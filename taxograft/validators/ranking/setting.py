"""A candidate among the concepts that it must be told from."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from taxograft.models.concept_index import ConceptIndex, Neighbour
from taxograft.models.protocol import Vectors
from taxograft.taxonomy import Taxonomy
from taxograft.validators.protocol import Candidate

_NEIGHBOURS = 8
_MOST_RELATIVES = 100
_CLOSEST_CHILDREN = 3


@dataclass(frozen=True)
class Family:
    """A concept and its children, with their embeddings."""

    label: str
    vector: Vectors
    children: list[str]
    child_labels: list[str]
    child_vectors: Vectors

    def fit(self, vector: Vectors) -> float:
        """How well a name would sit here: near the concept, and near some of its children."""
        own = float(self.vector @ vector)
        closest = np.sort(self.child_vectors @ vector)[-_CLOSEST_CHILDREN:]
        return (own + float(closest.mean())) / 2 if len(closest) else own - 0.1


@dataclass(frozen=True)
class Setting:
    candidate: Candidate
    vector: Vectors
    path: list[str]
    family: Family
    """The proposed parent's."""
    above: Family | None
    """The grandparent's."""
    neighbours: list[Neighbour]
    """The most similar concepts anywhere, best first."""
    rival: Family | None
    """The likeliest other parent, leaving the grandparent aside."""

    @property
    def label(self) -> str:
        return self.candidate.label


def settings_of(
    taxonomy: Taxonomy, index: ConceptIndex, candidates: Sequence[Candidate], unseen: Sequence[str] = ()
) -> list[Setting]:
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
    families = {id: _family(taxonomy, index, id) for id in sorted(wanted)}
    settings = []
    for i, (candidate, vector) in enumerate(zip(candidates, index.vectors(labels), strict=True)):
        family, above = families[candidate.parent], taxonomy.main_parent(candidate.parent)
        kin = [Neighbour(candidate.parent, family.label, float(family.vector @ vector))]
        kin += map(Neighbour, family.children, family.child_labels, (family.child_vectors @ vector).tolist())
        neighbours = {near.id: near for near in (*kin, *found[i]) if near.id != absent[i]}
        settings.append(
            Setting(
                candidate,
                vector,
                taxonomy.path_labels(candidate.parent),
                family,
                None if above is None else families[above],
                sorted(neighbours.values(), key=lambda n: (-round(n.cosine, 4), n.id))[:_NEIGHBOURS],
                max((families[id] for id in sorted(rivals[i])), key=lambda f: f.fit(vector), default=None),
            )
        )
    return settings


def _family(taxonomy: Taxonomy, index: ConceptIndex, id: str) -> Family:
    children = list(taxonomy.children(id)[-_MOST_RELATIVES:])
    label, *child_labels = taxonomy.labels([id, *children])
    vectors = index.vectors([label, *child_labels])
    return Family(label, vectors[0], children, child_labels, vectors[1:])

"""The concepts that could be a term's parent."""

from collections.abc import Sequence
from functools import cache, partial

import numpy as np

from taxograft.models.concept_index import LabelVectors, Neighbour
from taxograft.models.protocol import Vectors
from taxograft.taxonomy import Taxonomy
from taxograft.taxonomy.labels import words
from taxograft.validators.pairing import Pairing, family_of
from taxograft.validators.protocol import Candidate

_NEIGHBOURS = 16


class PossibleParents:
    def __init__(self, taxonomy: Taxonomy, index: LabelVectors) -> None:
        self._taxonomy = taxonomy
        self._index = index
        self._ids = [concept.id for concept in taxonomy]
        self._vectors = index.vectors(taxonomy.labels(self._ids))
        self._family = cache(partial(family_of, taxonomy, index, most=len(taxonomy)))

    def of_terms(self, terms: Sequence[str]) -> list[list[Pairing]]:
        return [self._around(*pair) for pair in zip(terms, self._index.vectors(terms), strict=True)]

    def under(self, grown: Taxonomy, id: str, known: Pairing) -> Pairing:
        """The term of a known pairing, under a concept that has been added since."""
        family, path = family_of(grown, self._index, id), grown.path_labels(id)
        return Pairing(Candidate(id, known.label), known.vector, path, family, None, known.neighbours)

    def of_leaf(self, id: str) -> list[Pairing]:
        """As if the taxonomy lacked this leaf."""
        label = self._taxonomy.label(id)
        return self._around(label, self._index.vectors([label])[0], hidden=id)

    def _around(self, term: str, vector: Vectors, hidden: str | None = None) -> list[Pairing]:
        taxonomy, cosines = self._taxonomy, self._vectors @ vector
        best = (
            (self._ids[row], float(cosines[row]))
            for row in np.argsort(-cosines, kind="stable")[: _NEIGHBOURS + 1]
        )
        neighbours = [Neighbour(id, taxonomy.label(id), cosine) for id, cosine in best if id != hidden][
            :_NEIGHBOURS
        ]
        parts = words(term)
        phrases = (" ".join(parts[a:b]) for a in range(len(parts)) for b in range(a + 1, len(parts) + 1))
        named = [id for phrase in phrases for id in taxonomy.named(phrase)[:_NEIGHBOURS] if id != hidden]
        parents = [parent for near in neighbours for parent in taxonomy.parents(near.id)]
        grandparents = [above for id in parents for above in taxonomy.parents(id)]
        pairings = []
        for id in dict.fromkeys([*(near.id for near in neighbours), *named, *parents, *grandparents]):
            family = self._family(id, without=hidden) if hidden in taxonomy.children(id) else self._family(id)
            above = max(
                map(self._family, taxonomy.parents(id)), key=lambda f: float(f.vector @ vector), default=None
            )
            pairings.append(
                Pairing(Candidate(id, term), vector, taxonomy.path_labels(id), family, above, neighbours)
            )
        return pairings

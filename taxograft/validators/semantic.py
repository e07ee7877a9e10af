"""Cosine similarity as a validator (ReLTEx, appendix D)."""

from collections.abc import Sequence

import numpy as np

from taxograft.models.concept_index import ConceptIndex
from taxograft.taxonomy import Taxonomy
from taxograft.taxonomy.labels import readable
from taxograft.validators.protocol import Assessment, Candidate


class Semantic:
    """V1 compares the candidate with its parent.

    The paper gives no formula for V2: ours is the mean of the cosines with the parent, the path and,
    where there are any, the present children.
    """

    def __init__(self, index: ConceptIndex, *, with_context: bool) -> None:
        self._index = index
        self._with_context = with_context

    def assess(self, taxonomy: Taxonomy, candidates: Sequence[Candidate]) -> list[Assessment]:
        references = {parent: self._reference(taxonomy, parent) for parent in {c.parent for c in candidates}}
        vectors = self._index.vectors(candidate.label for candidate in candidates)
        return [
            Assessment(float(np.clip(vector @ references[candidate.parent], 0, 1)))
            for candidate, vector in zip(candidates, vectors, strict=True)
        ]

    def _reference(self, taxonomy: Taxonomy, parent: str) -> np.ndarray:
        groups = [[taxonomy.label(parent)]]
        if self._with_context:
            groups.append([", ".join(map(readable, taxonomy.path_labels(parent)))])
            groups.append(taxonomy.labels(taxonomy.children(parent)))
        return np.mean([self._index.vectors(group).mean(axis=0) for group in groups if group], axis=0)

"""The concepts that could be a term's parent, and what speaks for each."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from taxograft.models.concept_index import ConceptIndex
from taxograft.models.protocol import Vectors
from taxograft.taxonomy import Taxonomy
from taxograft.taxonomy.labels import stems, words

_NEIGHBOURS = 16
_VOTE_SHARPNESS = 12


@dataclass(frozen=True)
class Candidates:
    term: str
    ids: list[str]
    features: NDArray[np.float64]
    """A row for each id."""
    neighbours: list[str]
    """The most similar concepts, best first."""
    familiarity: float
    """The mean cosine of the three nearest concepts; low for a term from another field."""


class Neighbourhoods:
    def __init__(self, taxonomy: Taxonomy, index: ConceptIndex) -> None:
        self.taxonomy = taxonomy
        self._index = index
        self._ids = [concept.id for concept in taxonomy]
        self._rows = {id: row for row, id in enumerate(self._ids)}
        self._vectors = index.vectors(taxonomy.labels(self._ids))

    def of_terms(self, terms: list[str]) -> list[Candidates]:
        return [self._around(*pair) for pair in zip(terms, self._index.vectors(terms), strict=True)]

    def of_leaf(self, id: str) -> Candidates:
        """As if the taxonomy lacked this leaf."""
        return self._around(self.taxonomy.label(id), self._vectors[self._rows[id]], hidden=id)

    def _around(self, term: str, vector: Vectors, hidden: str | None = None) -> Candidates:
        taxonomy = self.taxonomy
        cosines = self._vectors @ vector
        best = [self._ids[row] for row in np.argsort(-cosines, kind="stable")[: _NEIGHBOURS + 1]]
        neighbours = [id for id in best if id != hidden][:_NEIGHBOURS]
        near = cosines[[self._rows[id] for id in neighbours]]
        shares = np.exp(_VOTE_SHARPNESS * near)
        votes = dict(zip(neighbours, shares / shares.sum(), strict=True))
        parts = words(term)
        phrases = (" ".join(parts[a:b]) for a in range(len(parts)) for b in range(a + 1, len(parts) + 1))
        named = [id for phrase in phrases for id in taxonomy.named(phrase)[:_NEIGHBOURS] if id != hidden]
        parents = [parent for id in neighbours for parent in taxonomy.parents(id)]
        grandparents = [above for id in parents for above in taxonomy.parents(id)]
        ids = list(dict.fromkeys([*neighbours, *named, *parents, *grandparents]))
        rows = [
            self._meaning(id, cosines, votes, hidden) + self._wording(id, stems(term), hidden) for id in ids
        ]
        return Candidates(term, ids, np.array(rows, dtype=float), neighbours, float(near[:3].mean()))

    def _meaning(self, id: str, cosines: Vectors, votes: dict[str, float], hidden: str | None) -> list[float]:
        taxonomy, own = self.taxonomy, cosines[self._rows[id]]
        rows = [self._rows[child] for child in taxonomy.children(id) if child != hidden]
        below = np.sort(cosines[rows])[::-1] if rows else np.array([own])
        above = max((cosines[self._rows[parent]] for parent in taxonomy.parents(id)), default=own)
        return [
            5 * own,
            5 * below[0],
            5 * below[:3].mean(),
            5 * below.mean(),
            5 * above,
            2 * votes.get(id, 0.0),
            2 * sum(vote for other, vote in votes.items() if id in taxonomy.parents(other)),
            not rows,
            np.log1p(len(rows)),
            not taxonomy.parents(id),
        ]

    def _wording(self, id: str, term: tuple[str, ...], hidden: str | None) -> list[float]:
        taxonomy = self.taxonomy
        label = stems(taxonomy.label(id)) or ("",)
        children = [stems(taxonomy.label(child)) for child in taxonomy.children(id) if child != hidden]
        inside = set(label) <= set(term)
        return [
            term[-len(label) :] == label,
            inside,
            inside * (len(label) - 1),
            "".join(term).endswith("".join(label)),
            len(set(label) & set(term)) / len(label),
            term[-1:] == label[-1:],
            set(term) <= set(label),
            sum(child[-1:] == term[-1:] for child in children) / (len(children) + 1),
            any(child[:1] == term[:1] for child in children),
            np.log(len(label)),
        ]

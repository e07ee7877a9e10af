"""Find a taxonomy's concepts by the meaning of their names."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from taxograft.models.index import Embeddings, Report, VectorIndex
from taxograft.models.protocol import Embedder, Vectors
from taxograft.taxonomy import Taxonomy
from taxograft.taxonomy.labels import readable


@dataclass(frozen=True)
class Neighbour:
    id: str
    name: str
    """The label or synonym that matched."""
    cosine: float


class LabelVectors:
    """Embeddings of labels, whatever their case and style."""

    def __init__(self, embeddings: Embeddings) -> None:
        self._embeddings = embeddings
        self.embedder = embeddings.embedder

    @classmethod
    def of(cls, embedder: Embedder, labels: Iterable[str], report: Report) -> "LabelVectors":
        return cls(Embeddings(embedder, list(map(_plain, labels)), report))

    def vectors(self, labels: Iterable[str]) -> Vectors:
        return self._embeddings.vectors([_plain(label) for label in labels])


class ConceptIndex(LabelVectors):
    def __init__(
        self,
        embedder: Embedder,
        taxonomy: Taxonomy,
        ids: Iterable[str] | None = None,
        report: Report = lambda *_: None,
    ) -> None:
        """Index the labels and exact synonyms of these concepts; by default, of all."""
        self._owners: dict[str, list[str]] = {}
        self.ids = [concept.id for concept in taxonomy] if ids is None else list(ids)
        for concept in map(taxonomy.__getitem__, self.ids):
            for name in (
                concept.label,
                *(n.text for n in concept.names if n.means_the_same and not n.language),
            ):
                self._owners.setdefault(_plain(name), []).append(concept.id)
        self._index = VectorIndex(embedder, list(self._owners), report)
        super().__init__(self._index)

    def nearest(self, labels: Sequence[str], count: int) -> list[list[Neighbour]]:
        """Up to `count` concepts for each label, the most similar first."""
        lists = []
        for matches in self._index.nearest([_plain(label) for label in labels], count):
            neighbours: dict[str, Neighbour] = {}
            for name, cosine in matches:
                for id in self._owners[name][:count]:
                    neighbours.setdefault(id, Neighbour(id, name, cosine))
            lists.append(list(neighbours.values())[:count])
        return lists


@lru_cache(maxsize=1 << 16)
def _plain(label: str) -> str:
    return readable(label).lower()

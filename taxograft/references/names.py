"""How alike the names of two taxonomies' concepts are."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from taxograft.filing.space import Embed
from taxograft.models.protocol import Vectors
from taxograft.taxonomy import Taxonomy
from taxograft.taxonomy.labels import readable, stems

_CELLS = 8_000_000
_CONJUNCTION = re.compile(r"\s*[,&/]\s*| (?:and|y|et|und) ")


class Names:
    """A concept goes by its label and exact synonyms, and by its label after its parent's: Dog, Collars."""

    def __init__(self, taxonomy: Taxonomy, embed: Embed) -> None:
        self.taxonomy = taxonomy
        texts: list[str] = []
        self._spans: dict[str, range] = {}
        for concept in taxonomy:
            same = (name.text for name in concept.names if name.means_the_same and not name.language)
            own = dict.fromkeys(plain(name) for name in (concept.label, *same))
            self._spans[concept.id] = range(len(texts), len(texts) + len(own))
            texts += own
        self._vectors = embed(texts)
        paths = (taxonomy.path_labels(concept.id)[-3:] for concept in taxonomy)
        self._in_place = dict(
            zip(self._spans, embed([plain(", ".join(path)) for path in paths]), strict=True)
        )

    def likeness(self, ids: Sequence[str], other: "Names", others: Sequence[str]) -> Vectors:
        """Of the best two names of each pair."""
        return np.concatenate(list(self._in_parts(ids, other, others)))

    def nearest(self, ids: Sequence[str], other: "Names", count: int) -> Iterator[dict[str, float]]:
        """For each, the other taxonomy's concepts with the most similar names."""
        others = list(other._spans)
        for part in self._in_parts(ids, other, others):
            for row in part:
                best = np.sort(np.argpartition(-row, min(count, len(row)) - 1)[:count])
                yield {others[at]: float(row[at]) for at in best}

    def place_likeness(self, id: str, other: "Names", other_id: str) -> float:
        """Of the two paths."""
        return float(self._in_place[id] @ other._in_place[other_id])

    def _in_parts(self, ids: Sequence[str], other: "Names", others: Sequence[str]) -> Iterator[Vectors]:
        columns, starts = other._rows(others)
        size = max(1, _CELLS // len(columns))
        for start in range(0, len(ids), size):
            rows, own_starts = self._rows(ids[start : start + size])
            yield np.maximum.reduceat(np.maximum.reduceat(rows @ columns.T, starts, axis=1), own_starts)

    def _rows(self, ids: Sequence[str]) -> tuple[Vectors, list[int]]:
        spans = [self._spans[id] for id in ids]
        starts = np.cumsum([0, *map(len, spans[:-1])]).tolist()
        return self._vectors[[row for span in spans for row in span]], starts


def plain(name: str) -> str:
    return readable(name).lower()


def parts(label: str, implied: set[str]) -> list[str]:
    """What a label lists, without the words that its place implies: under Dog, "Dog Beds & Mats" is two."""
    kept = (
        " ".join(word for word in part.split() if not implied.issuperset(stems(word)))
        for part in _CONJUNCTION.split(plain(label))
    )
    return [part for part in kept if part]

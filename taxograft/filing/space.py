"""How alike two texts are: by their embeddings, and by the words that tell the owner's categories apart."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.preprocessing import normalize

from taxograft.models.protocol import Vectors
from taxograft.taxonomy.labels import readable

Indexes = NDArray[np.intp]
Embed = Callable[[Sequence[str]], Vectors]

_WORD = re.compile(r"[^\W\d_]{3,}")
_ROOT_LETTERS = 5
# With few items their mean says more about them than about the embedder, and counts for less.
_FEW_ITEMS = 20
_EVERYWHERE = 0.13


@dataclass(frozen=True)
class Points:
    meanings: Vectors
    words: sparse.csr_matrix

    def __len__(self) -> int:
        return len(self.meanings)

    def __getitem__(self, rows: Indexes | slice | list[int]) -> "Points":
        return Points(self.meanings[rows], self.words[rows])

    def likeness(self, others: "Points", wordiness: float) -> Vectors:
        """Of each to each. `wordiness` is the share that shared words have in it."""
        likeness = np.zeros((len(self), len(others)), dtype=np.float32)
        if wordiness < 1:
            likeness += (1 - wordiness) * (self.meanings @ others.meanings.T)
        if wordiness > 0:
            likeness += wordiness * (self.words @ others.words.T).toarray()
        return likeness

    def holding(self, names: "Points") -> Vectors:
        """How much of each name's words each of these has."""
        shares: Vectors = (self.words.sign() @ names.words.power(2).T).toarray()
        return shares


class Space:
    def __init__(
        self, texts: Sequence[str], categories: Sequence[str], labels: Sequence[str], embed: Embed
    ) -> None:
        """A word weighs by how surely two items that have it share a category, so a brand that is found
        everywhere weighs nothing. It weighs by its place too, since some languages put the kind first.
        """
        self._embed = embed
        self._vocabulary: dict[str, int] = {}
        self._occurrences(labels, learn=True)
        self._in_labels = len(self._vocabulary)
        rows, words, places = self._occurrences(texts, learn=True)
        kinds = np.unique(["", *categories], return_inverse=True)[1][1:]
        self._weights, emphasis = _learnt(
            kinds[rows], words, places, np.bincount(kinds), len(self._vocabulary)
        )
        shared = (np.bincount(words)[words] > 1) | (words < self._in_labels)
        vectors = embed(texts)
        self._centre = vectors.sum(axis=0) / (len(texts) + _FEW_ITEMS)
        weights = self._weights[words] * emphasis[places] * shared
        self.items = self._points(vectors, rows, words, weights)

    def is_everywhere(self, root: str) -> bool:
        """Like a shop's own brand: in no label, and spread over very many categories."""
        number = self._vocabulary.get(root, 0)
        return number >= self._in_labels > 0 and bool(self._weights[number] < _EVERYWHERE)

    def of(self, names: Sequence[str]) -> Points:
        rows, words, _ = self._occurrences(names, learn=False)
        return self._points(self._embed(names), rows, words, self._weights[words])

    def _points(self, vectors: Vectors, rows: Indexes, words: Indexes, weights: Vectors) -> Points:
        vectors -= self._centre
        shape = len(vectors), len(self._vocabulary) + 1
        matrix = sparse.csr_matrix((weights, (rows, words)), shape, dtype=np.float32)
        return Points(normalize(vectors, copy=False), normalize(matrix))

    def _occurrences(self, texts: Sequence[str], *, learn: bool) -> tuple[Indexes, Indexes, Indexes]:
        """Each word's text, its number, and its place: first, second, inside or last."""
        found: list[int] = []
        vocabulary = self._vocabulary
        for row, text in enumerate(texts):
            own = roots(text)
            for at, root in enumerate(own):
                if learn or root in vocabulary:
                    place = 3 if 0 < at == len(own) - 1 else min(at, 2)
                    found += row, vocabulary.setdefault(root, len(vocabulary)), place
        rows, words, places = np.array(found, dtype=np.intp).reshape(-1, 3).T
        return rows, words, places


def sample(rows: Indexes, most: int) -> Indexes:
    """The same in every run."""
    return rows if len(rows) <= most else np.sort(np.random.default_rng(0).choice(rows, most, replace=False))


def roots(text: str) -> list[str]:
    """The beginnings of its words, which are mostly the same for every form of a word."""
    words = _WORD.findall(readable(text).casefold())
    return list(
        dict.fromkeys((word.removesuffix("s") if len(word) > 3 else word)[:_ROOT_LETTERS] for word in words)
    )


def _learnt(
    kinds: Indexes, words: Indexes, places: Indexes, sizes: Indexes, vocabulary: int
) -> tuple[Vectors, Vectors]:
    """The weights of words and of places. Kind 0 is no category."""
    rarity = 1 / np.log(np.e + np.bincount(words, minlength=vocabulary))
    filed = kinds > 0
    kinds, words, places = kinds[filed], words[filed], places[filed]
    if len(set(kinds)) < 2:
        return rarity, np.ones(4, dtype=np.float32)
    _, pairs, counts = np.unique(kinds * vocabulary + words, return_inverse=True, return_counts=True)
    fellows, uses = counts[pairs] - 1, np.bincount(words, minlength=vocabulary)
    sureness = (np.bincount(words, fellows, vocabulary) / np.maximum(uses - 1, 1) + 0.5) / (uses + 1)
    telling = fellows / np.maximum(sizes[kinds] - 1, 1) * sureness[words]
    by_place = (np.bincount(places, telling, 4) + 0.1) / (np.bincount(places, minlength=4) + 1)
    return np.sqrt(sureness), np.sqrt(by_place / by_place.max())

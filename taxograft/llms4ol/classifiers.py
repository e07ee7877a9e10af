"""Two small classifiers whose weights are plain JSON. Both give log-odds."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from taxograft.text.lattice import Numbers


class Clues:
    """A weight for each named clue, which add up."""

    def __init__(self, weights: Mapping[str, float]) -> None:
        self._weights = weights

    def __call__(self, rows: Iterable[Sequence[str]]) -> Numbers:
        weight = self._weights.get
        return np.array([sum([weight(clue, 0.0) for clue in row]) for row in rows]) + weight("", 0.0)


class Forest:
    """Boosted trees, each a list of [feature, threshold, left, right]; a leaf is [-1, value, 0, 0]."""

    def __init__(self, data: Mapping[str, Any]) -> None:
        trees = data["trees"]
        self._base = data["base"]
        self._roots = np.cumsum([0, *map(len, trees[:-1])])
        nodes = np.array([node for tree in trees for node in tree])
        self._features, self._thresholds = nodes[:, 0].astype(int), nodes[:, 1]
        self._children = nodes[:, 2:].astype(int) + np.repeat(self._roots, list(map(len, trees)))[:, None]

    def __call__(self, rows: Numbers) -> Numbers:
        at = np.tile(self._roots, len(rows))
        owners = np.repeat(np.arange(len(rows)), len(self._roots))
        moving = np.arange(len(at))
        while len(moving := moving[self._features[at[moving]] >= 0]):
            nodes = at[moving]
            right = rows[owners[moving], self._features[nodes]] > self._thresholds[nodes]
            at[moving] = self._children[nodes, right.astype(int)]
        return self._base + np.bincount(owners, self._thresholds[at], len(rows))

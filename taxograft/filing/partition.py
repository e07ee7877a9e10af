"""Part a set of items into groups, given how alike they are."""

from collections.abc import Iterator

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage

from taxograft.filing.space import Indexes
from taxograft.models.protocol import Vectors

_ROUNDS = 15
# Two groups must be no more alike than the items of the whole are: this share of that, plus the margin.
_SHARE_OF_WHOLE, _MARGIN = 0.9, 0.05
_LEAST_LIKENESS = 0.05
_SHARE_OF_GROUP = 0.35


class Parting:
    def __init__(self, likeness: Vectors, groups: Indexes) -> None:
        self.groups = groups
        """A number for each item."""
        self._members = np.eye(groups.max() + 1, dtype=np.float32)[groups]
        self._sizes = sizes = self._members.sum(axis=0)
        sums = (likeness - np.diag(likeness.diagonal())) @ self._members
        self.own_likeness = sums[np.arange(len(groups)), groups] / np.maximum(sizes - 1, 1)[groups]
        """Of each item, to the others of its group."""
        self._means = self._members.T @ sums / np.maximum(np.outer(sizes, sizes) - np.diag(sizes), 1)
        self._whole = float(sums.sum()) / max(1, len(groups) * (len(groups) - 1))
        self._pairs = np.triu_indices(len(sizes), 1)
        self._tightness = np.where(sizes > 1, np.maximum(self._means.diagonal(), 1e-3), 1)

    @property
    def overlaps(self) -> Vectors:
        """For each two groups, the cosine of their centres, were the groups endless."""
        overlaps: Vectors = self._means / np.sqrt(np.outer(self._tightness, self._tightness))
        return overlaps[self._pairs]

    @property
    def floors(self) -> Vectors:
        """For each group, the likeness to it below which an item is a stray."""
        return np.maximum(_LEAST_LIKENESS, _SHARE_OF_GROUP * self._tightness)

    def share_in_groups_of(self, size: float) -> float:
        return float(self._sizes[self._sizes >= size].sum() / len(self.groups))

    def is_distinct(self, overlap: float) -> bool:
        apart = self._means[self._pairs] < _SHARE_OF_WHOLE * self._whole + _MARGIN
        return bool(apart.all() and (self.overlaps < overlap).all())

    def nearest(self, likeness: Vectors) -> tuple[Indexes, Vectors]:
        """For further items, given their likeness to these: each one's group, and its likeness to that."""
        means = likeness @ self._members / self._sizes
        groups = (means / np.sqrt(self._tightness)).argmax(axis=1)
        return groups, means[np.arange(len(means)), groups]


def partitions(likeness: Vectors, most: int) -> Iterator[Parting]:
    """Into one group, two and so on: Ward's method on what sets the items apart, then k-means."""
    yield Parting(likeness, np.zeros(len(likeness), dtype=np.intp))
    if len(likeness) < 3:
        return
    apart = likeness - likeness.mean(axis=0) - likeness.mean(axis=1)[:, None] + likeness.mean()
    lengths = np.sqrt(np.maximum(apart.diagonal(), 1e-9))
    apart /= np.outer(lengths, lengths)
    tree = linkage(np.sqrt(np.maximum(2 - 2 * apart[np.triu_indices(len(apart), 1)], 0)), "ward")
    for count in range(2, min(most, len(apart) - 1) + 1):
        yield Parting(likeness, _settled(apart, fcluster(tree, count, "maxclust")))


def _settled(likeness: Vectors, groups: Indexes) -> Indexes:
    """Each item goes to the group whose centre, without the item itself, is nearest."""
    rows, own = np.arange(len(likeness)), likeness.diagonal()
    for _ in range(_ROUNDS):
        groups = np.unique(groups, return_inverse=True)[1]
        members = np.eye(groups.max() + 1, dtype=np.float32)[groups]
        sums = likeness @ members
        squares = np.tile((members * sums).sum(axis=0), (len(rows), 1))
        squares[rows, groups] += own - 2 * sums[rows, groups]
        sums[rows, groups] -= own
        nearest = (sums / np.sqrt(np.maximum(squares, 1e-6))).argmax(axis=1)
        if (nearest == groups).all():
            break
        groups = nearest
    return np.unique(groups, return_inverse=True)[1]

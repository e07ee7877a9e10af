"""Find the kinds among a concept's items, as fine as the owner's own families are."""

from functools import cached_property
from itertools import combinations, islice

import numpy as np

from taxograft.filing.filer import TOP
from taxograft.filing.partition import Parting, partitions
from taxograft.filing.space import Indexes, Points, sample
from taxograft.taxonomy import Taxonomy

FEWEST_ITEMS = 2

# Groups are found in a sample, and the other items join the nearest, so that the cost is linear.
_SAMPLE = 600
_CHUNK = 4096
_WORDINESS = (0.1, 0.6)
_UNTRIED_WORDINESS = 0.3
_TRIALS = 40
_TRIAL_ITEMS = 50
_MOST_OVERLAP = 0.75
_LEAF_OVERLAP = (0.3, 0.6)
# As shares of the size of the owner's usual leaf.
_SMALLEST_GROUP = 0.25
_SMALLEST_PART_OF_LEAF = 0.7
_LARGEST_PART_OF_LEAF = 0.85
_SHARE_OF_SMALL_LEAF = 0.55
_COVERED = 0.9


class Grouper:
    def __init__(self, taxonomy: Taxonomy, items: Points, piles: dict[str, Indexes]) -> None:
        self._items = items
        leaves = {
            id: rows
            for id, rows in piles.items()
            if id != TOP and taxonomy.parents(id) and not taxonomy.children(id) and len(rows) >= FEWEST_ITEMS
        }
        families: dict[str, list[Indexes]] = {}
        for id, rows in leaves.items():
            families.setdefault(taxonomy.parents(id)[0], []).append(sample(rows, _TRIAL_ITEMS))
        self._families = [family for family in families.values() if len(family) > 1]
        sizes = [len(rows) for rows in leaves.values()]
        # A few large leaves are catch-alls, and show nothing of the size that the owner wants.
        self._usual_size = min(float(np.median(sizes)) if len(sizes) > 4 else np.inf, len(items) ** 0.5)
        self._small_size = min(float(np.quantile(sizes, 0.15)) if len(sizes) > 4 else 0, self._usual_size)

    def groups(self, rows: Indexes, *, of_leaf: bool) -> list[Indexes]:
        """Each with its most typical items first. A leaf is parted only where its kinds are clear."""
        share = _SMALLEST_PART_OF_LEAF if of_leaf else _SMALLEST_GROUP
        fewest = max(FEWEST_ITEMS, int(share * self._usual_size))
        if len(rows) < fewest + of_leaf:
            return []
        shown = sample(rows, _SAMPLE)
        partings = self._partings(shown, self.wordiness, self._leaf_overlap if of_leaf else _MOST_OVERLAP)
        # A pile of several leaves' worth is not cut into groups far smaller than the owner's small leaves.
        wanted = (
            fewest
            if of_leaf
            else _SHARE_OF_SMALL_LEAF * self._small_size * (len(rows) >= 2 * self._small_size)
        )
        least = wanted * len(shown) / len(rows) * (wanted > FEWEST_ITEMS)
        parting = next((one for one in partings if one.share_in_groups_of(least) >= _COVERED), partings[-1])
        found = [group for group in self._joined(rows, shown, parting) if len(group) >= fewest]
        if of_leaf and (max(map(len, found), default=0) > _LARGEST_PART_OF_LEAF * len(rows)):
            return []
        # One kind cut from a large leaf would leave the rest of it without a name.
        return [] if of_leaf and len(found) < 2 and fewest > FEWEST_ITEMS else found

    @cached_property
    def wordiness(self) -> float:
        """The mix of meaning and words that best finds the owner's own leaves again."""
        by_turns = (
            list(islice(combinations(family, min(3, len(family))), _TRIALS)) for family in self._families
        )
        trials = [
            trial for own in by_turns for trial in own[:: max(1, len(own) * len(self._families) // _TRIALS)]
        ]
        trials = trials[:: max(1, len(trials) // _TRIALS)]

        def found_again(wordiness: float) -> float:
            total = 0.0
            for leaves in trials:
                truth = np.repeat(np.arange(len(leaves)), list(map(len, leaves)))
                groups = self._partings(np.concatenate(leaves), wordiness, _MOST_OVERLAP, 5)[0].groups
                shared = np.eye(len(leaves))[truth].T @ np.eye(groups.max() + 1)[groups]
                total += (2 * shared / np.add.outer(shared.sum(axis=1), shared.sum(axis=0))).max(axis=1).sum()
            return total

        return max(_WORDINESS, key=found_again) if len(trials) > 2 else _UNTRIED_WORDINESS

    @cached_property
    def _leaf_overlap(self) -> float:
        """The parts of a leaf must be as distinct as most of the owner's siblings are."""
        overlaps: list[float] = []
        for family in self._families[:_TRIALS]:
            leaves = family[:8]
            items = self._items[np.concatenate(leaves)]
            groups = np.repeat(np.arange(len(leaves)), list(map(len, leaves)))
            overlaps += Parting(items.likeness(items, self.wordiness), groups).overlaps.tolist()
        return (
            float(np.clip(np.quantile(overlaps, 0.6), *_LEAF_OVERLAP)) if len(overlaps) > 9 else _MOST_OVERLAP
        )

    def _partings(self, rows: Indexes, wordiness: float, overlap: float, most: int = 12) -> list[Parting]:
        """Those in which any two groups are distinct, from the finest to the whole."""
        items = self._items[rows]
        return [
            one for one in partitions(items.likeness(items, wordiness), most) if one.is_distinct(overlap)
        ][::-1]

    def _joined(self, rows: Indexes, shown: Indexes, parting: Parting) -> list[Indexes]:
        """Every row in its group, but for those that are not like it."""
        others = np.setdiff1d(rows, shown)
        means, groups = [parting.own_likeness], [parting.groups]
        for start in range(0, len(others), _CHUNK):
            likeness = self._items[others[start : start + _CHUNK]].likeness(
                self._items[shown], self.wordiness
            )
            nearest, mean = parting.nearest(likeness)
            groups.append(nearest)
            means.append(mean)
        order = np.argsort(-np.concatenate(means), kind="stable")
        rows, group = (np.concatenate(parts)[order] for parts in ([shown, others], groups))
        own = np.concatenate(means)[order]
        return [rows[(group == number) & (own > floor)] for number, floor in enumerate(parting.floors)]

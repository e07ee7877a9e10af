"""How full and how fine its owner keeps a taxonomy."""

from statistics import fmean

from taxograft.taxonomy import Taxonomy
from taxograft.validators.weights import Signals

_FULL_FAMILY = 5
_MOST_SIBLINGS = 50


class Shape:
    def __init__(self, seed: Taxonomy) -> None:
        self._seed = seed
        depths = seed.depths()
        sizes = [min(len(children), 2 * _FULL_FAMILY) for id in depths if (children := seed.children(id))]
        self._fullness = min(fmean(sizes or [1]), _FULL_FAMILY)
        self._leaf_depth = fmean([depth for id, depth in depths.items() if not seed.children(id)] or [1])
        self._deepest = max(depths.values(), default=1)

    def signals(self, taxonomy: Taxonomy, parent: str) -> Signals:
        """Of the place below `parent`, which may be an addition. Only the seed sets the measure."""
        seed, path = self._seed, taxonomy.path(parent)
        level = seed.children(path[-2])[:_MOST_SIBLINGS] if len(path) > 1 else ()
        return {
            "fullness": self._fullness,
            "below_usual_leaves": max(-2, min(2, len(path) + 1 - self._leaf_depth)),
            "below_addition": parent not in seed,
            "below_deepest": len(path) >= self._deepest,
            "divided_siblings": sum(bool(seed.children(id)) for id in level) / (len(level) + 0.5),
        }

"""ReLTEx's six kinds of false edge."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from taxograft.taxonomy.hierarchy import Taxonomy

NEGATIVE_KINDS = ("reversed", "sibling", "grandparent", "same-depth", "nearby", "random")
_TRIES = 8
_NEARBY_LIMIT = 200


@dataclass(frozen=True)
class FalseEdge:
    kind: str
    parent: str
    child: str


class Negatives:
    def __init__(self, taxonomy: Taxonomy, seed: int) -> None:
        self._taxonomy = taxonomy
        self._random = random.Random(seed)
        self._depths = taxonomy.depths()
        self._all = list(self._depths)
        self._by_depth: dict[int, list[str]] = {}
        for id, depth in self._depths.items():
            self._by_depth.setdefault(depth, []).append(id)

    def around(self, parent: str, child: str) -> list[FalseEdge]:
        """A false edge of each kind that the neighbourhood of this true edge allows."""
        edges = [FalseEdge("reversed", child, parent)] if self._is_false(child, parent) else []
        grandparents = self._taxonomy.parents(parent)
        pools: dict[str, Sequence[str]] = {
            "sibling": self._taxonomy.children(grandparents[0]) if grandparents else self._by_depth[1],
            "grandparent": grandparents,
            "same-depth": self._by_depth[self._depths[parent]],
            "nearby": self._neighbouring_branches(parent),
            "random": self._all,
        }
        for kind, pool in pools.items():
            drawn = self._random.sample(pool, min(_TRIES, len(pool)))
            if wrong := next((id for id in drawn if self._is_false(id, child)), None):
                edges.append(FalseEdge(kind, wrong, child))
        return edges

    def _neighbouring_branches(self, parent: str) -> list[str]:
        """The parent's nephews and cousins."""
        path = self._taxonomy.path(parent)
        branches = (
            branch
            for above in reversed(path[-3:-1])
            for branch in islice(self._taxonomy.children(above), _NEARBY_LIMIT)
            if branch not in path
        )
        return list(islice((id for b in branches for id in self._taxonomy.children(b)), _NEARBY_LIMIT))

    def _is_false(self, parent: str, child: str) -> bool:
        """By label too: Hats > Women is no false edge just because this Women is that of Shirts."""
        taxonomy = self._taxonomy
        namesakes = {child, *taxonomy.named(taxonomy.label(child))}
        true_parents = {taxonomy.label(p) for id in namesakes for p in taxonomy.parents(id)}
        return parent not in namesakes and taxonomy.label(parent) not in true_parents

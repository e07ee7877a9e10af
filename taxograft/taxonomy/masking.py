"""Hide leaves, to see whether they are found again."""

import random
from collections import Counter
from dataclasses import dataclass

from taxograft.taxonomy.hierarchy import Taxonomy

MAX_HIDDEN_PER_PARENT = 5


@dataclass(frozen=True)
class Mask:
    full: Taxonomy
    visible: Taxonomy
    hidden: list[str]

    def hidden_by_parent(self) -> dict[str, list[str]]:
        """A hidden concept with several parents is listed under each."""
        groups: dict[str, list[str]] = {}
        for id in self.hidden:
            for parent in self.full.parents(id):
                groups.setdefault(parent, []).append(id)
        return groups


def hide_leaves(taxonomy: Taxonomy, seed: int, share: float = 0.2) -> Mask:
    """ReLTEx's mask: at most five leaves of a parent, which keeps a visible child."""
    leaves = _hideable_leaves(taxonomy)
    random.Random(seed).shuffle(leaves)
    quota = int(share * len(taxonomy))
    hidden: list[str] = []
    taken: Counter[str] = Counter()
    for leaf in leaves:
        if len(hidden) >= quota:
            break
        parents = taxonomy.parents(leaf)
        if all(taken[p] < min(MAX_HIDDEN_PER_PARENT, len(taxonomy.children(p)) - 1) for p in parents):
            hidden.append(leaf)
            taken.update(parents)
    return Mask(taxonomy, taxonomy.without(hidden), hidden)


def hide_families(taxonomy: Taxonomy, seed: int, share: float = 0.2) -> Mask:
    """Hide all the children of some parents, which then look like leaves."""
    leaves = {leaf for leaf in _hideable_leaves(taxonomy) if len(taxonomy.parents(leaf)) == 1}
    families = [family for c in taxonomy if (family := taxonomy.children(c.id)) and leaves.issuperset(family)]
    random.Random(seed).shuffle(families)
    quota = int(share * len(taxonomy))
    hidden: list[str] = []
    for family in families:
        if len(family) <= MAX_HIDDEN_PER_PARENT and len(hidden) + len(family) <= quota:
            hidden.extend(family)
    return Mask(taxonomy, taxonomy.without(hidden), hidden)


def _hideable_leaves(taxonomy: Taxonomy) -> list[str]:
    # The benchmark never expands a lone root, so nothing directly below it could be found.
    roots = taxonomy.roots()
    lone_root = roots[0] if len(roots) == 1 else None
    return [
        c.id
        for c in taxonomy
        if not taxonomy.children(c.id) and taxonomy.parents(c.id) and lone_root not in taxonomy.parents(c.id)
    ]

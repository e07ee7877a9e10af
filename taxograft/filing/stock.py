"""All of the owner's items in one taxonomy: where each is, and what piles up where."""

from collections.abc import Sequence
from functools import cache, cached_property
from heapq import nlargest

import numpy as np

from taxograft.filing.filer import ASIDE, TOP, Filer, piles_of
from taxograft.filing.grouping import Grouper
from taxograft.filing.holdings import Holding
from taxograft.filing.search import Search
from taxograft.filing.space import Embed, Indexes, Space, roots, sample
from taxograft.taxonomy import Taxonomy

CERTAINTY = 0.7
"""Of a step down, for an item to take it."""
_LIKELY, _SURE_OF_ROOT, _SURELY = 0.5, 0.8, 0.9
_MANY_TIMES = 10
_MOST_ALONE = 20


class Stock:
    def __init__(self, taxonomy: Taxonomy, holdings: Sequence[Holding], embed: Embed) -> None:
        self.taxonomy, self.holdings = taxonomy, holdings
        self.given = [holding.concept for holding in holdings]
        self.own_piles = piles_of(self.given)
        self.space = Space(
            [holding.text for holding in holdings], self.given, [c.label for c in taxonomy], embed
        )
        self.filer = Filer(taxonomy, self.space, self.starts)

    @cached_property
    def starts(self) -> list[str]:
        """Where each item is; or for a query, where a search for it would find the other items."""
        if all(self.given):
            return self.given
        search = Search(self.taxonomy, self.holdings)
        return [holding.concept or search.concept_of(holding.text) for holding in self.holdings]

    @cached_property
    def filed(self) -> list[str]:
        """Each item's concept, once it has gone as far down as it clearly belongs."""
        return self.filer.filed(self.starts, CERTAINTY)

    @cached_property
    def strays(self) -> dict[int, str]:
        """Items that would surely be filed in another branch than theirs, each with its place there."""
        above = cache(lambda id: {id, *self.taxonomy.ancestors(id)})
        return self._named_beside() | {
            row: new
            for row, (old, new) in enumerate(zip(self.given, self.filer.afresh(_SURELY), strict=True))
            if old and new and old not in above(new) and new not in above(old)
        }

    @cached_property
    def refiled(self) -> list[str]:
        """A stray does not go further down a wrong branch. An item with no category has no place to stay,
        so it must be surer of its root, and then takes any step that is likelier than not, if filed
        items speak for it and not names alone.
        """
        starts = [ASIDE if own else start for own, start in zip(self.given, self.starts, strict=True)]
        unfiled = self.filer.filed(starts, _LIKELY if any(self.given) else CERTAINTY, _SURE_OF_ROOT)
        return [
            own if row in self.strays else self.filed[row] if own else unfiled[row]
            for row, own in enumerate(self.given)
        ]

    @cached_property
    def piles(self) -> dict[str, Indexes]:
        return piles_of(self.filed)

    @cached_property
    def grouper(self) -> Grouper:
        own = self.own_piles
        # Without categories of the owner's, our own filing must show how fine the taxonomy is.
        return Grouper(self.taxonomy, self.space.items, own if len(own) > 1 else self.piles)

    def _named_beside(self) -> dict[int, str]:
        """Items that spell out the name of an empty concept beside their own, as one just made for them."""
        taxonomy = self.taxonomy
        empty: dict[tuple[str | None, str], list[tuple[str, set[str]]]] = {}
        for concept in taxonomy:
            words, parent = roots(concept.label), taxonomy.main_parent(concept.id)
            if words and parent and concept.id not in self.own_piles and not taxonomy.children(concept.id):
                empty.setdefault((parent, words[-1]), []).append((concept.id, set(words)))
        found = {}
        for row, holding in enumerate(self.holdings if empty else ()):
            if id := holding.concept:
                own, parent = roots(holding.text), taxonomy.main_parent(id)
                for other, name in (entry for word in own for entry in empty.get((parent, word), ())):
                    if name.issubset(own) and not name.issubset(roots(taxonomy.label(id))):
                        found[row] = other
        return found

    def nearest_root(self, rows: Indexes) -> str:
        return self.taxonomy.roots()[np.bincount(self.filer.steps(TOP, sample(rows, 100), 0)).argmax()]

    def much_asked_for(self, pile: Indexes, groups: Sequence[Indexes]) -> list[Indexes]:
        """The heaviest items outside the groups that were counted many times, each alone."""
        alone = np.setdiff1d(pile, np.concatenate([pile[:0], *groups]))
        counted = (
            row for row in alone if self.holdings[row].weight >= _MANY_TIMES * self.holdings[row].count
        )
        return [
            np.array([row]) for row in nlargest(_MOST_ALONE, counted, lambda row: self.holdings[row].weight)
        ]

    def by_typicality(self, rows: Indexes) -> Indexes:
        meanings = self.space.items.meanings[rows]
        return rows[np.argsort(-(meanings @ meanings.sum(axis=0)), kind="stable")]

    def weight(self, rows: Indexes) -> float:
        return sum(self.holdings[row].weight for row in rows)

    def texts(self, rows: Indexes) -> list[str]:
        return [self.holdings[row].text for row in rows]

"""Where a search for a few words leads: to a concept of that name, or to the owner's filed items."""

from collections import Counter
from collections.abc import Sequence
from functools import cache

from taxograft.filing.filer import TOP
from taxograft.filing.holdings import Holding
from taxograft.filing.space import roots
from taxograft.taxonomy import Taxonomy

_MOST_WORDS = 3
_MOST_RESULTS = 100
_AGREEMENT = 0.8


class Search:
    def __init__(self, taxonomy: Taxonomy, holdings: Sequence[Holding]) -> None:
        self._taxonomy = taxonomy
        self._path_words = cache(lambda id: frozenset(roots(" ".join(taxonomy.path_labels(id)))))
        self._having: dict[str, list[tuple[str, list[str]]]] = {}
        for holding in holdings:
            if holding.concept:
                entry = holding.concept, roots(holding.text)
                for word in entry[1]:
                    self._having.setdefault(word, []).append(entry)

    def concept_of(self, query: str) -> str:
        """That of nearly all results. An item is found by its own words and those of its path."""
        words = roots(query)
        if len(words) > _MOST_WORDS:
            return TOP
        if len(named := self._named(query.split())) == 1:
            return named[0]
        lists = (self._having.get(word, []) for word in words)
        results = Counter(
            concept
            for entries in lists
            for concept, own in entries[:: len(entries) // _MOST_RESULTS + 1]
            if all(word in own or word in self._path_words(concept) for word in words)
        )
        return next((id for id, count in results.items() if count >= _AGREEMENT * results.total()), TOP)

    def _named(self, words: list[str]) -> list[str]:
        """Concepts that the words name, perhaps after some of their path: "dog lead"."""
        for start in range(min(len(words), _MOST_WORDS)):
            before = set(roots(" ".join(words[:start])))
            named = self._taxonomy.named(" ".join(words[start:]))
            if found := [id for id in named if before <= self._path_words(id)]:
                return found
        return []

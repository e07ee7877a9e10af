"""The existing concepts that a new one should look like."""

from collections import Counter
from collections.abc import Iterable
from functools import cache
from itertools import islice

from taxograft.taxonomy.details import SYNONYM_KINDS, SYNONYMS, Detail, Field, details_of, in_order
from taxograft.taxonomy.hierarchy import Taxonomy
from taxograft.taxonomy.labels import stems

_FEWEST = 8
_MOST = 200


class Neighbours:
    def __init__(self, taxonomy: Taxonomy, holds_synonyms: bool = True) -> None:
        self.taxonomy = taxonomy
        self._holds_synonyms = holds_synonyms
        self.of = cache(self._of)
        self.usual = cache(self._usual)

    def _of(self, parent: str) -> list[str]:
        """The parent's children and itself; where they are few, those of the concepts above it too."""
        found: dict[str, None] = {}
        for above in reversed(self.taxonomy.path(parent)):
            found |= dict.fromkeys([*islice(self.taxonomy.children(above), _MOST), above])
            if len(found) >= _FEWEST:
                break
        return list(found)

    def _usual(self, parent: str) -> list[Field]:
        """What most of them have. Of synonyms, only exact ones in the taxonomy's language are drafted."""
        ids = self.of(parent)
        counts = Counter(field for id in ids for field in self.fields(id))
        return in_order(
            field
            for field, count in counts.items()
            if 2 * count > len(ids)
            and (field.kind not in SYNONYM_KINDS or (field == SYNONYMS and self._holds_synonyms))
        )

    def lacking(self, parent: str, has: Iterable[Detail]) -> list[Field]:
        """Many concepts have no synonym, so to lack those alone is to lack nothing."""
        fields = {detail.field for detail in has}
        lacking = [field for field in self.usual(parent) if field not in fields]
        return [] if lacking == [SYNONYMS] else lacking

    def fields(self, id: str) -> set[Field]:
        return {detail.field for detail in details_of(self.taxonomy[id])}

    def nearest(self, parent: str, label: str, count: int) -> list[str]:
        """The most complete, and of those the ones that share most words with the label."""
        usual, own = set(self.usual(parent)) - {SYNONYMS}, set(stems(label))

        def likeness(id: str) -> tuple[int, int]:
            return len(usual & self.fields(id)), len(own.intersection(stems(self.taxonomy.label(id))))

        return sorted(self.of(parent), key=likeness, reverse=True)[:count]

"""Items whose categories are known, and the taxonomy that they are filed in."""

import random
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal
from zlib import crc32

from taxograft import formats
from taxograft.errors import InputError
from taxograft.filing.holdings import Holding, Shelved
from taxograft.formats.items import ItemsFile
from taxograft.taxonomy import Taxonomy
from taxograft.taxonomy.language import guess_language

Half = Literal["all", "tuning", "test"]
RECOVERED_AT = 0.7
_FEWEST_ITEMS = 5
_MOST_HIDDEN = 3


@dataclass(frozen=True)
class ItemSet:
    taxonomy: Taxonomy
    holdings: list[Holding]

    @classmethod
    def read(cls, items: Path | str, taxonomy: Taxonomy | None = None) -> "ItemSet":
        """Without a taxonomy, the items' paths are it."""
        file = ItemsFile(items)
        if taxonomy is None:
            paths = sorted({row.categories[0] for row in file.rows} - {""})
            taxonomy = formats.from_inline(paths) if paths else Taxonomy()
        taxonomy.language = taxonomy.language or guess_language(taxonomy)
        holdings = [holding for holding in Shelved(file, taxonomy).holdings if holding.concept]
        if not holdings:
            raise InputError(f"No item of {items} has a category to score against. Give a column of paths.")
        return cls(taxonomy, holdings)

    def is_in(self, half: Half, parent: str) -> bool:
        """The shipped weights and limits were set on the families of the tuning half."""
        path = self.taxonomy.path_text(parent)
        return half in ("all", ("tuning", "test")[crc32(path.encode()) % 2])

    def hide(self, seed: int, half: Half) -> dict[str, str]:
        """The parent of each hidden leaf: up to three, never all, of every three or more siblings."""
        taxonomy, sizes = self.taxonomy, Counter(holding.concept for holding in self.holdings)
        draw = random.Random(seed)
        hidden: dict[str, str] = {}
        for concept in taxonomy:
            leaves = [
                id
                for id in taxonomy.children(concept.id)
                if not taxonomy.children(id) and len(taxonomy.parents(id)) == 1 and sizes[id] >= _FEWEST_ITEMS
            ]
            if len(leaves) >= _MOST_HIDDEN and self.is_in(half, concept.id):
                hidden |= dict.fromkeys(draw.sample(leaves, min(_MOST_HIDDEN, len(leaves) - 1)), concept.id)
        return hidden

    def recovered(self, hidden: Iterable[str], groups: Iterable[Sequence[int]]) -> dict[str, int]:
        """For each hidden leaf that some group matches at an F1 of 0.7, that group's number."""
        sizes, wanted = Counter(holding.concept for holding in self.holdings), set(hidden)
        found: dict[str, int] = {}
        for number, rows in enumerate(groups):
            for id, shared in Counter(self.holdings[row].concept for row in rows).items():
                if id in wanted and 2 * shared >= RECOVERED_AT * (sizes[id] + len(rows)):
                    found.setdefault(id, number)
        return found

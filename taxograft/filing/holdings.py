"""The owner's items, with the rows that are one thing in several sizes or spellings taken together."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from taxograft.filing.categories import Categories
from taxograft.formats.items import ItemRow, ItemsFile, means_unfiled
from taxograft.taxonomy import Taxonomy

_LONGEST_TEXT = 500
_LAST_PART = re.compile(r"(.*\S)(?: [-–—|/] |, | \()([^,(]{1,24})")
_SHARED_BY = 3
_SHOWN = 3


@dataclass(slots=True)
class Holding:
    text: str
    concept: str
    """Empty where it has none."""
    file: str
    count: int = 0
    """Of its rows."""
    weight: float = 0
    """What the rows' counts add up to. A row without one counts once."""
    rows: list[int] = field(default_factory=list)

    def to_row(self) -> list[Any]:
        return [self.text, self.concept, self.file, self.count, self.weight]


class Shelved:
    """An items file, read against a taxonomy."""

    def __init__(self, file: ItemsFile, taxonomy: Taxonomy) -> None:
        self.file = file
        cells = zip(*(row.categories for row in file.rows), strict=True)
        self.columns = [Categories(taxonomy, column) for column in cells]
        self.unclear: dict[str, list[ItemRow]] = {}
        """Rows whose category is not one concept of the taxonomy, by the cause."""
        concepts = [self._concept(row) for row in file.rows]
        self.holdings = _together(file, concepts)

    def notes(self, outcome: str) -> list[str]:
        notes = []
        for cause, rows in self.unclear.items():
            firsts = {row.categories: row.line for row in reversed(rows)}
            shown = sorted(firsts.items(), key=lambda first: first[1])[:_SHOWN]
            examples = ", ".join(f'"{" / ".join(cells)[:80]}" (line {line})' for cells, line in shown)
            notes.append(
                f"{self.file.path.name}: the category of {len(rows):,} of its items {cause}: {examples}"
                f"{' and more' * (len(firsts) > _SHOWN)}. {outcome}"
            )
        return notes

    def _concept(self, row: ItemRow) -> str:
        meanings = [
            set(found)
            for column, cell in zip(self.columns, row.categories, strict=True)
            if (found := column.concepts(cell)) or not means_unfiled(cell)
        ]
        if not meanings:
            return ""
        agreed = set.intersection(*meanings)
        if len(agreed) == 1:
            return agreed.pop()
        if agreed:
            cause = "names several concepts, and needs a path or an id"
        else:
            cause = "differs between its columns" if all(meanings) else "is not in the taxonomy"
        self.unclear.setdefault(cause, []).append(row)
        return ""


def _together(file: ItemsFile, concepts: Sequence[str]) -> list[Holding]:
    texts = [row.text[:_LONGEST_TEXT] for row in file.rows]
    endings = _variant_endings(zip(texts, concepts, strict=True))
    holdings: dict[tuple[str, str], Holding] = {}
    for number, (row, text, concept) in enumerate(zip(file.rows, texts, concepts, strict=True)):
        if (parts := _LAST_PART.fullmatch(text)) and parts[2].casefold() in endings:
            text = parts[1]
        holding = holdings.setdefault((text.casefold(), concept), Holding(text, concept, file.path.name))
        holding.count += 1
        holding.weight += 1 if row.count is None else row.count
        holding.rows.append(number)
    return list(holdings.values())


def _variant_endings(items: Iterable[tuple[str, str]]) -> set[str]:
    """Such as "Small" in "Rope Toy - Small": what tells apart the rows of several things, in one category.

    Where the owner files by such an ending, it is no mere variant.
    """
    stems: dict[str, dict[str, str]] = {}
    for text, concept in items:
        if parts := _LAST_PART.fullmatch(text):
            stems.setdefault(parts[1].casefold(), {})[parts[2].casefold()] = concept
    votes: Counter[str] = Counter()
    for variants in stems.values():
        if len(variants) > 1:
            votes.update(dict.fromkeys(variants, 1 if len(set(variants.values())) == 1 else -1))
    return {ending for ending, count in votes.items() if count >= _SHARED_BY}

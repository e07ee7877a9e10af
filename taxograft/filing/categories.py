"""What an item's category cell means, and how to write another concept in the same form."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import Literal

from taxograft.taxonomy import Taxonomy
from taxograft.taxonomy.hierarchy import PATH_SEPARATOR

_SEPARATORS = [re.compile(rf"\s*(?:{mark})\s*") for mark in ("-?>+", "[›»→]", "::", r"\|", "/", r"\\")]


@dataclass(frozen=True)
class Form:
    kind: Literal["id", "notation", "label", "path"] = "path"
    separator: str = PATH_SEPARATOR
    skipped: int = 0
    """How many of the top levels a path leaves out."""


class Categories:
    """Of one column."""

    def __init__(self, taxonomy: Taxonomy, cells: Iterable[str]) -> None:
        self._taxonomy = taxonomy
        self._notations = {concept.notation: concept.id for concept in taxonomy if concept.notation}
        self._read = cache(self._meaning)
        forms: Counter[Form] = Counter()
        for cell, count in Counter(cells).items():
            if form := self._read(cell)[1]:
                forms[form] += count
        self._usual = max(forms, key=forms.__getitem__, default=Form())

    def concepts(self, cell: str) -> list[str]:
        """All that it may mean."""
        return self._read(cell)[0]

    def written(self, id: str, like: str) -> str:
        """In the form of the cell `like`, or else of the column; as a path where that would be unclear."""
        taxonomy, form = self._taxonomy, self._read(like)[1] or self._usual
        path = taxonomy.path_labels(id)
        cell = {
            "id": id,
            "notation": taxonomy[id].notation,
            "label": path[-1],
            "path": form.separator.join(path[form.skipped :]),
        }[form.kind]
        return next((text for text in (cell, PATH_SEPARATOR.join(path)) if self.concepts(text) == [id]), id)

    def _meaning(self, cell: str) -> tuple[list[str], Form | None]:
        taxonomy = self._taxonomy
        if not cell:
            return [], None
        for separator in _SEPARATORS:
            parts = separator.split(cell)
            found = taxonomy.find(PATH_SEPARATOR.join(parts)) if len(parts) > 1 and all(parts) else []
            if found and found[0] not in taxonomy.named(cell):
                skipped = max(0, len(taxonomy.path(found[0])) - len(parts))
                return found, Form("path", separator.findall(cell)[0], skipped)
        if found := taxonomy.find(cell):
            if found == [cell] and taxonomy.label(cell) != cell:
                return found, Form("id")
            # A top concept's label is its path too.
            return found, Form("label") if taxonomy.parents(found[0]) else None
        return ([self._notations[cell]], Form("notation")) if cell in self._notations else ([], None)

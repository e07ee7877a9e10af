"""The layout in which a row's code alone says where it stands."""

import re
from collections.abc import Iterator
from functools import cached_property

from taxograft.formats.builder import Builder
from taxograft.formats.codes import parents_by_code
from taxograft.formats.roles import is_code, plain_name
from taxograft.formats.source import Change
from taxograft.formats.tables.columns import Column, Columns
from taxograft.formats.tables.layout import NAMED, UNNAMED, Filler, Layout, share
from taxograft.formats.tables.links import WithIds


class Codes(WithIds):
    kind, identity = "hierarchical codes", "code"

    @cached_property
    def parents(self) -> dict[str, str]:
        rows = zip(self.roles["code"].cells, self.roles["label"].cells, strict=True)
        return parents_by_code({code: None for code, label in rows if code and label})

    def _read(self, found: Builder) -> None:
        self._read_concepts(found, self.roles["code"], set())
        for code in self.row_of:
            if code in self.parents:
                found.link(self.parents[code], code)

    def fillers(self, change: Change) -> dict[Column, Filler]:
        return {self.roles["code"]: str, self.roles["label"]: change.taxonomy.label}


def codes(table: Columns) -> Iterator[Layout]:
    """Codes that extend one another, unless they only seem to, as 1, 2, ... 10, 11 do."""
    for code in table.used:
        is_coded = (
            10 * len(code.values) >= 9 * table.size * code.filled and share(map(is_code, code.some)) > 0.6
        )
        label = table.label(code)
        if not label or not (
            code.role == "code" or (is_coded and code.role in (None, "id", "label") and not code.is_address)
        ):
            continue
        layout = Codes(table, code=code, label=label)
        linked = len({*layout.parents, *layout.parents.values()}) / table.size
        words = plain_name(code.meaning).split()
        is_named = code.role == "code" or (code.role == "id" and "id" not in words)
        if code.is_given or any(child[0] == parent[0] for child, parent in layout.parents.items()):
            fit = 0.5 + 0.5 * linked if is_named and linked >= 0.4 else linked
            yield layout.scoring((NAMED if is_named else UNNAMED) * fit * _unlike_serials(code, is_named))


def _unlike_serials(column: Column, is_named: bool) -> float:
    cells = list(filter(None, column.cells))
    parts = [re.fullmatch(r"(\D*)([0-9]{1,18})", cell) for cell in cells]
    found = [part.groups() for part in parts if part]
    if 10 * len(found) < 9 * len(cells) or len({prefix for prefix, _ in found}) > 1:
        return 1
    numbers, widths = [int(digits) for _, digits in found], {len(digits) for _, digits in found}
    is_outline = cells == sorted(cells) and numbers != sorted(numbers)
    if is_outline or (len(widths) > 1 and any(re.match(r"0\d", digits) for _, digits in found)):
        return 1
    if 2 * len(numbers) > max(numbers) - min(numbers):
        return 0.3
    return 1 if is_named or min(widths) >= 6 else 0.6

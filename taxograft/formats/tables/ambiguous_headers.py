"""Where a header's words allow two readings, the cells decide between them."""

import re
import shlex
from collections.abc import Sequence

from taxograft.formats.bad_file import BadFileError
from taxograft.formats.builder import clean
from taxograft.formats.roles import plain_name, role_of
from taxograft.formats.tables.layout import Layout, lower_ranks, numbered_levels

_GRANDPARENT = re.compile(r"(great ?)*grand ?parent( \w+)?")


class AmbiguousHeader:
    def __init__(self, rows: Sequence[Sequence[str]], layout: Layout) -> None:
        self._rows, self._layout = rows, layout
        self._header = [] if layout.header is None else rows[layout.header]

    def choose_id(self) -> None:
        """Of columns such as id, code and slug, the one that the parents refer to."""
        columns = self._layout.columns
        rivals = [n for n, name in enumerate(self._header) if role_of(name) == "id"]
        if rivals := [n for n in rivals if n not in columns.values()]:
            parents = set(self._cells(columns["parent_id" if "parent_id" in columns else "parent"])) - {""}
            columns["id"] = max((columns["id"], *rivals), key=lambda n: len(parents & set(self._cells(n))))

    def choose_levels_or_edges(self) -> None:
        """`Category,Subcategory` may head an edge list, and `Grandparent,Parent,Child` level columns."""
        layout = self._layout
        if "id" in layout.columns:
            return
        if layout.kind == "an edge list":
            self._reconsider_edges()
        elif layout.kind != "level columns" or self._take_names_as_level():
            return
        elif len(layout.levels) == 2 and not numbered_levels(self._header) and self._chains(*layout.levels):
            layout.columns["parent"], layout.columns["child"] = layout.levels
            layout.levels = []

    def _reconsider_edges(self) -> None:
        layout = self._layout
        parent, child = layout.column("parent"), layout.column("child", "label")
        if parent is None or child is None:
            return
        above = [n for n, name in enumerate(self._header) if _GRANDPARENT.fullmatch(plain_name(name))]
        above.sort(key=lambda n: -plain_name(self._header[n]).count("great"))
        below = [n for n in lower_ranks(self._header) if n != child]
        levels = [*above, parent, child, *below]
        if len(levels) > 2 and not self._chains(parent, child) and not self._restates_edges(*levels[:3]):
            layout.levels = levels + layout.levels
            layout.columns = {role: n for role, n in layout.columns.items() if n not in layout.levels}
        elif parent < child:
            self._refuse_merged_parents(parent, child)

    def _take_names_as_level(self) -> bool:
        """In `Category,Subcategory,Item`, the names are a level if they alone tell rows apart."""
        layout, levels = self._layout, self._layout.levels
        beside = (n + 1 for n in levels if n + 1 not in levels and n + 1 < len(self._header))
        label = next((n for n in beside if role_of(self._header[n]) == "label"), None)
        if label is None:
            return False
        rows = set(zip(*map(self._cells, (label, *levels)), strict=True))
        named = [row[1:] for row in rows if row[0] and row[0] not in row[1:]]
        if len(set(filter(any, named))) == len(named):
            return False
        levels.insert(levels.index(label - 1) + 1, label)
        layout.columns = {role: n for role, n in layout.columns.items() if n != label}
        return True

    def _refuse_merged_parents(self, parent: int, child: int) -> None:
        """Merged cells leave each parent beside its first child only, and the rest would pass for roots."""
        edges = [edge for edge in zip(self._cells(parent), self._cells(child), strict=True) if edge[1]]
        parents = [above for above, _ in edges if above]
        orphans = [name for above, name in edges if not above]
        is_doubtful = len(orphans) > 1 and len(set(parents)) == len(parents)
        if is_doubtful and edges[0][0] and all(edges[0][0] != name for _, name in edges):
            upper, lower = (clean(self._header[n]) for n in (parent, child))
            raise BadFileError(
                f'"{orphans[0]}" has no parent. If a blank means the parent above, give '
                f"--column {shlex.quote(f'levels={upper},{lower}')}; if it means a root, give "
                f"--column {shlex.quote(f'parent={upper}')}."
            )

    def _chains(self, upper: int, lower: int) -> bool:
        """Whether most names of the upper column stand in the lower too, as an edge list's parents do."""
        pairs = self._pairs(upper, lower)
        parents = {a for a, b in pairs if a and b}
        return 2 * len(parents.intersection(b for _, b in pairs)) > len(parents)

    def _restates_edges(self, upper: int, middle: int, lower: int) -> bool:
        return any(map(all, self._pairs(upper, middle) & self._pairs(middle, lower)))

    def _pairs(self, upper: int, lower: int) -> set[tuple[str, str]]:
        return {(a, b) for a, b in zip(self._cells(upper), self._cells(lower), strict=True) if a != b}

    def _cells(self, column: int) -> list[str]:
        return [row[column].strip() if column < len(row) else "" for row in self._rows[self._layout.start :]]

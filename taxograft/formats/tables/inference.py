"""Find a table's layout from its cells, where its header does not give it."""

import re
import shlex
from collections.abc import Mapping, Sequence
from itertools import pairwise, permutations

from taxograft.formats.bad_file import BadFileError
from taxograft.formats.builder import clean
from taxograft.formats.paths import Separator
from taxograft.formats.roles import means_no_parent
from taxograft.formats.tables.ambiguous_headers import AmbiguousHeader
from taxograft.formats.tables.codes import parents_by_code
from taxograft.formats.tables.layout import Layout, first_wide_row, from_header
from taxograft.formats.tables.options import from_options

_CODE = re.compile(r"[^\s]*\d[^\s]*|[A-Z]{1,3}")
_MAX_COLUMNS = 40
_FEW_ROWS = 10


def find_layout(rows: Sequence[Sequence[str]], options: Mapping[str, str], language: str | None) -> Layout:
    layout = from_options(rows, options, language) if options else from_header(rows, language)
    if layout and layout.kind:
        if (
            layout.kind == "an edge list"
            and "child" not in layout.columns
            and len(rows[layout.start - 1]) > 2
        ):
            _Cells(rows, layout).complete_parent_ids()
        if layout.kind == "parent ids" and "id" not in options:
            AmbiguousHeader(rows, layout).choose_id()
        elif not options:
            AmbiguousHeader(rows, layout).choose_levels_or_edges()
        return layout
    layout = layout or Layout(first_wide_row(rows))
    table = _Cells(rows, layout)
    if layout.header is None and table.has_header():
        layout = Layout(layout.start + 1, layout.start, layout.columns)
        table = _Cells(rows, layout)
    if not table.columns:
        raise BadFileError("there are no concepts in it. Give a taxonomy with at least one.")
    for rule in (
        table.find_paths,
        table.find_parent_ids,
        table.find_codes,
        table.find_depths,
        table.find_levels,
        table.find_edges,
    ):
        rule()
        if layout.kind:
            return layout
    raise _ambiguous(rows[layout.start if layout.header is None else layout.header], layout)


class _Cells:
    """The columns below the header. Each `find_` method adds roles to the layout if it is sure."""

    def __init__(self, rows: Sequence[Sequence[str]], layout: Layout) -> None:
        self.layout = layout
        body = [row for row in rows[layout.start :] if any(map(str.strip, row))]
        width = min(max(map(len, body), default=0), _MAX_COLUMNS)
        columns = {n: [clean(row[n]) if n < len(row) else "" for row in body] for n in range(width)}
        notes = {layout.column(role) for role in ("definition", "synonyms", "deprecated", "status")}
        self.columns = {n: cells for n, cells in columns.items() if any(cells) and n not in notes}
        self.values = {n: set(cells) - {""} for n, cells in self.columns.items()}
        self.codes = [n for n, values in self.values.items() if _most(values, _CODE)]
        self.texts = [n for n in self.columns if n not in self.codes]
        self.size = len(body)

    def has_header(self) -> bool:
        """Words above a column of codes are a header; so is a first row of levels that never recurs."""
        if any(
            not re.search(r"\d|^[A-Z]{0,3}$", self.columns[n][0]) and not self._recurs(n) for n in self.codes
        ):
            return True
        is_full = all(cells[0] for cells in self.columns.values())
        return len(self.texts) > 2 and not self.codes and is_full and not any(map(self._recurs, self.texts))

    def _recurs(self, column: int) -> bool:
        """Whether the first cell of this column stands in another row too."""
        return any(self.columns[column][0] in cells[1:] for cells in self.columns.values())

    def _unique(self, column: int) -> bool:
        return 10 * len(self.values[column]) >= 9 * self.size

    def _id(self) -> int | None:
        return self.layout.columns.get("id", next(filter(self._unique, self.codes), None))

    def _label(self, *taken: int) -> int | None:
        candidates = [n for n in self.texts if n not in taken and 2 * len(self.values[n]) > self.size]
        return self.layout.columns.get("label", next(iter(candidates), None))

    def _assign(self, **roles: int | None) -> None:
        self.layout.columns.update({role: column for role, column in roles.items() if column is not None})

    def complete_parent_ids(self) -> None:
        """The header names the parents, and either the ids or the labels; the other may have any name."""
        parent, id, label = (
            self.layout.column(*roles) for roles in (("parent_id", "parent"), ("id",), ("label",))
        )
        if parent not in self.values:
            return
        if label is None and id is not None:
            self._assign(label=self._label(id, parent))
        elif label in self.values and not self.values[label] & self.values[parent]:
            ids = (n for n in self.columns if n not in (label, parent) and self._refers(parent, n))
            self._assign(id=next(ids, None))

    def _refers(self, parent: int, id: int) -> bool:
        """Whether the one column's values are nearly all among those of the other, which are unique."""
        parents = {value for value in self.values[parent] if not means_no_parent(value)}
        known = len(parents & self.values[id])
        return self._unique(id) and 0 < 4 * len(parents) <= 5 * known and len(parents) < len(self.values[id])

    def find_paths(self) -> None:
        for column in self.texts:
            if Separator.of([cell for cell in self.columns[column][:5000] if cell]) or len(self.columns) == 1:
                self._assign(path=column, id=self._id())
                return

    def find_parent_ids(self) -> None:
        for id, parent in permutations(self.codes, 2):
            if self._refers(parent, id):
                self._assign(id=id, parent_id=parent, label=self._label())
                return

    def find_codes(self) -> None:
        code = self._id()
        if code is None or code not in self.values or self._label(code) is None or self._edge_columns():
            return
        codes = dict.fromkeys(filter(None, self.columns[code]))
        numbers = sorted(int(value) for value in codes if value.isdecimal() and value[0] != "0")
        # In 1, 2, ... 10, 11 the ids only seem to extend one another.
        is_serial = len(numbers) >= len(codes) - 1 and 2 * len(numbers) > max(numbers, default=0)
        parents = parents_by_code(codes)
        extends = any(child.startswith(parent) for child, parent in parents.items())
        if not is_serial and extends and 2 * len(parents) >= len(codes):
            self._assign(code=code, label=self._label(code))

    def find_depths(self) -> None:
        """Rows in the order of an outline, each with the number of its level."""
        column = self.layout.column("depth")
        if (
            column in self.columns
            and self._label() is not None
            and all(map(str.isdecimal, self.columns[column]))
        ):
            depths = list(map(int, self.columns[column]))
            # Sorted by level instead, the rows would not say which parent is whose.
            is_outline = depths != sorted(depths) or len(depths) < _FEW_ROWS
            if is_outline and depths[0] == min(depths) and all(b <= a + 1 for a, b in pairwise(depths)):
                self._assign(outline=column, label=self._label())

    def find_levels(self) -> None:
        """Rows fill from the left with names that repeat, or have one cell each, like a staircase."""
        if len(self.texts) < 2 or self._edge_columns():
            return
        levels = [
            n for n, cells in self.columns.items() if n in self.texts or (n > self.texts[0] and "" in cells)
        ]
        filled = [list(map(bool, row)) for row in zip(*(self.columns[n] for n in levels), strict=True)]
        depths = [len(row) - row[::-1].index(True) if any(row) else 0 for row in filled]
        starts = [row.index(True) if any(row) else 0 for row in filled]
        unbroken = all(all(row[a:b]) for row, a, b in zip(filled, starts, depths, strict=True))
        steps_down = all(start <= depth for start, depth in zip(starts, [0, *depths], strict=False))
        if not (unbroken and steps_down):
            return
        sizes = [len(self.values[n]) for n in levels]
        fans_out = len(sizes) > 2 and sizes[0] < sizes[1] < self.size and sizes[1] <= max(sizes[2:])
        if any(starts) or (len(set(depths)) > 1 and 2 * sizes[0] <= self.size) or fans_out:
            self.layout.levels = levels
            self.layout.columns.pop("label", None)
            self._assign(id=self._id())

    def _edge_columns(self) -> bool:
        """Whether there are just two columns of names, and some name stands in both."""
        if len(self.texts) != 2:
            return False
        pairs = [(a, b) for a, b in zip(*(self.columns[n] for n in self.texts), strict=True) if a != b]
        return bool(({a for a, _ in pairs} & {b for _, b in pairs}) - {""})

    def find_edges(self) -> None:
        """Parents repeat, so theirs is the column with fewer names."""
        pair = self.texts if len(self.texts) == 2 else list(self.columns)
        if len(pair) != 2 or (pair[0] in self.codes) != (pair[1] in self.codes):
            return
        parent, child = sorted(pair, key=lambda n: len(self.values[n]))
        numbered = pair == [1, 2] and self.codes == [0] and self.layout.header is None
        if len(self.values[parent]) == len(self.values[child]):
            if not numbered:
                return
            child, parent = pair
        is_linked = self.values[parent] & self.values[child]
        if not (numbered or is_linked or 4 * len(self.values[parent]) <= 3 * len(self.values[child])):
            return
        # An unknown header cannot be told from an edge that touches no other.
        if self.layout.header is None and not numbered and not any(map(self._recurs, pair)):
            return
        self.layout.columns = {"child": child, "parent": parent}


def _most(values: set[str], pattern: re.Pattern[str]) -> bool:
    return 5 * sum(bool(pattern.fullmatch(value)) for value in values) >= 3 * len(values)


def _ambiguous(first_row: Sequence[str], layout: Layout) -> BadFileError:
    names = [clean(cell) for cell in first_row if clean(cell)]
    a, b, *_ = [*names, "A", "B"]

    def options(**roles: str) -> str:
        return " ".join(f"--column {shlex.quote(f'{role}={name}')}" for role, name in roles.items())

    return BadFileError(
        f"cannot tell how its columns ({', '.join(names[:12])}) give a hierarchy. Name them, as in "
        f"{options(child=a, parent=b)} (or the other way round), {options(levels=','.join(names[:4]))}, or "
        "the roles id, label and parent_id, code or path. Without a header, give column numbers."
    )

"""Read the hierarchy from a table's rows, for each layout."""

import re
from collections import Counter
from functools import partial

from taxograft.formats.bad_file import BadFileError
from taxograft.formats.builder import Builder, clean
from taxograft.formats.conventions import sample
from taxograft.formats.details import Details
from taxograft.formats.paths import Separator, place_all
from taxograft.formats.roles import FILLERS, means_no_parent, split_list
from taxograft.formats.source import Identity
from taxograft.formats.tables.codes import parents_by_code
from taxograft.formats.tables.grid import Grid
from taxograft.formats.tables.layout import Layout
from taxograft.taxonomy.problems import Problem

_REMARK = re.compile(
    r"(grand |sub)?totals?:?|(sources?|notes?):.*|(last )?(updated|exported|generated|printed)\b.*\d.*",
    re.IGNORECASE,
)
_PATH_MARKS = (" > ", " / ", ">", "/")


class Rows:
    """The rows of concepts, and what was found in them."""

    def __init__(self, grid: Grid, layout: Layout) -> None:
        self.grid, self.layout = grid, layout
        header = None if layout.header is None else grid.rows[layout.header]
        self.numbers = [
            number
            for number, row in enumerate(grid.rows[layout.start :], layout.start)
            if "".join(row).strip()
            and not _is_comment(row)
            and not (header and len(row) > 1 and row == header[: len(row)])
        ]
        self.found = Builder()
        self.row_of: dict[str, int] = {}
        self.identity: Identity = "id"
        self.parent_ids_in: int | None = None
        self.separator = Separator()
        self.leaves_blanks = False
        """Whether a row leaves out the levels that it shares with the row above."""
        self.parents_are_paths = False
        self.columns_read: set[int | None] = set()
        self._leave_out_remarks()
        if header:
            self._check_widths(len(header))
        {
            "an edge list": self._read_edges,
            "parent ids": self._read_parent_ids,
            "hierarchical codes": self._read_codes,
            "a path column": self._read_paths,
            "level columns": self._read_levels,
            "level numbers": self._read_depths,
        }[str(layout.kind)]()
        self._read_details()

    def cell(self, number: int, column: int | None) -> str:
        row = self.grid.rows[number]
        return row[column] if column is not None and column < len(row) else ""

    def cells(self, column: int | None) -> list[str]:
        if column is None:
            return [""] * len(self.numbers)
        rows = self.grid.rows
        return [clean(rows[n][column]) if column < len(rows[n]) else "" for n in self.numbers]

    def repeats_labels(self, column: int | None) -> bool:
        """Whether the column names each row's concept, rather than, say, a product in it."""
        concepts = self.found.concepts
        rows = sample([(id, number) for id, number in self.row_of.items() if id in concepts])
        return 2 * sum(clean(self.cell(n, column)) == concepts[id].label for id, n in rows) > len(rows)

    def _take(self, column: int | None) -> list[str]:
        self.columns_read.add(column)
        return self.cells(column)

    def _leave_out_remarks(self) -> None:
        """Where a name alone makes a root, so would a total or a note below the table."""
        layout, rows = self.layout, self.grid.rows
        by_kind: dict[str | None, list[int | None]] = {
            "an edge list": [layout.column("parent", "parent_id"), layout.column("child", "label", "id")],
            "a path column": [layout.column("path")],
            "level columns": list(layout.levels),
        }
        columns = by_kind.get(layout.kind, [])
        remarks = {
            number: rows[number][0].strip()
            for number in (self.numbers if 0 in columns else ())
            if _REMARK.fullmatch(rows[number][0].strip())
            and not any(self.cell(number, column).strip() for column in columns if column)
        }
        if not remarks:
            return
        tops = {n: self.cell(n, columns[0]).strip() for n in self.numbers if n not in remarks}
        # A root may be called "Total" too. Then it begins other rows, or a staircase goes down from it.
        roots = {name for name in set(remarks.values()) if any(top.startswith(name) for top in tops.values())}
        self.numbers = [
            number
            for number in self.numbers
            if number in tops or remarks[number] in roots or (layout.levels and tops.get(number + 1) == "")
        ]

    def _check_widths(self, width: int) -> None:
        for number in self.numbers if self.grid.inserts_in_place else ():
            if len(row := self.grid.rows[number]) > width and "".join(row[width:]).strip():
                raise BadFileError(
                    f"this row has {len(row)} cells and the header {width}. "
                    "Put quotation marks around a label that contains the separator.",
                    self.grid.line_of(number),
                )

    def _read_edges(self) -> None:
        self.identity = "label"
        children = self._take(self.layout.column("child", "label", "id"))
        parents = self._take(self.layout.column("parent", "parent_id"))
        # With no row of their own, "Root" and "NA" are still names, and so is 0 among numbers.
        blanks = {
            parent: ""
            for parent in set(parents) - set(children)
            if means_no_parent(parent)
            and parent.lower() not in ("root", "top", "na")
            and not (parent == "0" and any(map(str.isdecimal, children)))
        }
        parents = self._by_last_name([blanks.get(parent, parent) for parent in parents], children)
        for number, child, parent in zip(self.numbers, children, parents, strict=True):
            for name in (parent, child):
                if name and name not in self.found.concepts:
                    self.found.add(name, name)
            if child:
                self.row_of.setdefault(child, number)
                if parent:
                    self.found.link(parent, child)

    def _by_last_name(self, parents: list[str], labels: list[str]) -> list[str]:
        """A parent may be given by its path, as in "All / Office"."""
        unknown = set(parents).difference(labels)
        for mark in _PATH_MARKS:
            paths = {parent: parent.rpartition(mark)[::2] for parent in unknown if mark in parent}
            edges = set(zip(parents, labels, strict=True)) if paths else set()
            if names := {parent: edge[1] for parent, edge in paths.items() if edge in edges}:
                self.separator, self.parents_are_paths = Separator(mark), True
                return [names.get(parent, parent) for parent in parents]
        return parents

    def _read_concepts(self, ids: list[str]) -> list[str]:
        """A row with only an id or only a label is a note or a total, unless it is someone's parent."""
        labels = self._take(self.layout.column("label", "child"))
        parents = set(self.cells(self.layout.column("parent_id", "parent")))
        for number, id, label in zip(self.numbers, ids, labels, strict=True):
            if label and not id and sum(map(bool, self.grid.rows[number])) > 1:
                raise BadFileError(f'"{label}" has no id. Give it one.', self.grid.line_of(number))
            if id and (label or id in parents):
                self.found.add(id, label or id)
                self.row_of.setdefault(id, number)
            if id and not label and " " not in id:
                message = f"{id} on line {self.grid.line_of(number)} has no label"
                self.found.problems.append(Problem("no label", message, (id,)))
        return labels

    def _read_parent_ids(self) -> None:
        ids = self._take(self.layout.column("id"))
        labels = self._read_concepts(ids)
        column = self.layout.column("parent_id", "parent")
        parents = self._take(column)
        parent_labels = self._take(
            self.layout.column("parent") if "parent_id" in self.layout.columns else None
        )
        if len(set(parents) & set(labels) - {""}) > len(set(parents) & set(ids) - {""}):
            self._link_by_label(ids, labels, self._by_last_name(parents, labels))
            return
        self.parent_ids_in = column
        # A spreadsheet turns 01 into 1, and a data frame 1 into 1.0.
        as_numbers = {id.lstrip("0"): id for id in ids if id.isdecimal()}
        for id, cell, parent_label in zip(ids, parents, parent_labels, strict=True):
            for parent in [cell] if cell in self.found else split_list(cell.replace(",", ";")):
                if parent not in self.found:
                    if means_no_parent(parent):
                        continue
                    parent = as_numbers.get(parent.removesuffix(".0").lstrip("0"), parent)
                if parent_label and parent not in self.found:
                    self.found.add(parent, parent_label)
                if parent != id and id in self.row_of:
                    self.found.link(parent, id)

    def _link_by_label(self, ids: list[str], labels: list[str], parents: list[str]) -> None:
        """A repeated label means the nearest row above that has it."""
        by_label = dict(zip(reversed(labels), reversed(ids), strict=True))
        for id, label, parent in zip(ids, labels, parents, strict=True):
            if parent and (parent in by_label or not means_no_parent(parent)) and by_label.get(parent) != id:
                if parent not in by_label:
                    self.found.add(parent, parent)
                self.found.link(by_label.get(parent, parent), id)
            by_label[label] = id

    def _read_codes(self) -> None:
        self.identity = "code"
        self._read_concepts(self._take(self.layout.column("code")))
        parents = parents_by_code(self.row_of)
        for code in self.row_of:
            if code in parents:
                self.found.link(parents[code], code)

    def _read_paths(self) -> None:
        cells = self._take(self.layout.column("path"))
        self.separator = Separator.of(sample([cell for cell in cells if cell])) or Separator()
        paths = [tuple(self.separator.split(cell)) for cell in cells]
        indented = sum(self.cell(number, self.layout.column("path"))[:1] == " " for number in self.numbers)
        if 4 * indented > len(paths) and all(len(path) < 2 for path in paths):
            raise BadFileError("its names are indented like an outline. Save them as a .txt file.")
        self._place(paths)

    def _read_levels(self) -> None:
        paths: list[tuple[str, ...]] = []
        above: tuple[str, ...] = ()
        columns = list(map(self._take, self.layout.levels))
        # A filler recurs where short rows end; a lone one may be a name.
        ends = Counter(columns[-1])
        fillers = {"", *(filler for filler in FILLERS if ends[filler] > 1)}
        for cells in zip(*columns, strict=True):
            while cells and cells[-1] in fillers:
                cells = cells[:-1]
            blanks = next((level for level, cell in enumerate(cells) if cell), None)
            if blanks is not None:
                self.leaves_blanks |= blanks > 0
                above = (*above[:blanks], *filter(None, cells))
            paths.append(() if blanks is None else above)
        self._place(paths)

    def _read_depths(self) -> None:
        depths = [int(cell) for cell in self._take(self.layout.column("outline"))]
        paths: list[tuple[str, ...]] = [()]
        for depth, label in zip(depths, self._take(self.layout.column("label")), strict=True):
            paths.append((*paths[-1][: depth - depths[0]], label))
        self._place([path if path[-1] else () for path in paths[1:]])

    def _place(self, paths: list[tuple[str, ...]]) -> None:
        ids = self.cells(self.layout.column("id"))
        # Unless ids and paths go one to one, the ids are of rows (products, say) or of an upper level.
        counts = sorted((len(set(paths)), len(set(ids))))
        if 4 * counts[0] < 3 * counts[1]:
            ids = self.cells(None)
        else:
            self.columns_read.add(self.layout.column("id"))
        self.identity = "id" if any(ids) else "path"
        placed = place_all(self.found, paths, ids)
        self.row_of = {id: number for id, number in zip(placed, self.numbers, strict=True) if id}

    def _read_details(self) -> None:
        layout = self.layout
        header = [] if layout.header is None else self.grid.rows[layout.header]
        names = dict.fromkeys(layout.columns.values(), "") | dict(enumerate(header))
        details = Details(names, layout.columns, layout.language)
        self.columns_read.update(details.fields)
        for id, number in self.row_of.items() if details.fields else ():
            details.add(self.found, id, self.found.concepts[id].label, partial(self.cell, number))


def _is_comment(row: list[str]) -> bool:
    return row[0].startswith("# ") and not any(row[1:])

"""A taxonomy in a table."""

import re
from collections.abc import Callable, Iterable
from itertools import count

from taxograft.formats.bad_file import BadFileError
from taxograft.formats.builder import clean
from taxograft.formats.conventions import commonest, sample
from taxograft.formats.derived import learn_rule
from taxograft.formats.roles import join_list, level_of
from taxograft.formats.source import Change, GivenFile, Source
from taxograft.formats.tables.grid import Grid, GridChange
from taxograft.formats.tables.hierarchies import Rows
from taxograft.formats.tables.inference import find_layout

Filler = Callable[[str], object]
"""From a new concept's id, its cell in one column."""


class Table(Source):
    def __init__(self, given: GivenFile, grid: Grid) -> None:
        options = {role: name for role, name in given.columns.items() if role != "sheet"}
        self._grid = grid
        self._layout = layout = find_layout(grid.rows, options, given.language)
        self._rows = rows = Rows(grid, layout)
        super().__init__(given, rows.found, layout.language)
        self._width = commonest((len(grid.rows[number]) for number in sample(rows.numbers)), 0)
        self.format = f"{grid.name} with {layout.kind}"
        self.identity = rows.identity
        self.holds_synonyms = "synonyms" in layout.columns
        self.unread_columns = [
            clean(name) or f"number {column + 1}"
            for column, name in enumerate([] if layout.header is None else grid.rows[layout.header])
            if column not in rows.columns_read and any(rows.cells(column)) and not rows.repeats_labels(column)
        ]
        self.holds_more = bool(self.unread_columns)

    @classmethod
    def best_of(cls, given: GivenFile, sheets: Iterable[Grid]) -> "Table":
        """The sheet with the most edges, since notes and lists often share a workbook with it."""
        tables, errors = [], []
        for sheet in sheets:
            try:
                tables.append(cls(given, sheet))
            except BadFileError as error:
                errors.append((len(sheet.rows), BadFileError(f"in {sheet.name}, {error}", error.line)))
        best = max(tables, key=lambda table: sum(1 for _ in table.taxonomy.edges()), default=None)
        size, error_found = max(errors, key=lambda entry: entry[0], default=(0, None))
        if error_found and (best is None or (size > len(best._grid.rows) and best.taxonomy.depth() == 1)):
            raise error_found
        if best is None:
            raise BadFileError("it is empty. Give a taxonomy with at least one concept.")
        return best

    def check_extendable(self) -> None:
        if self._layout.kind == "level numbers" and not self._grid.inserts_in_place:
            raise BadFileError(
                "the order of its rows gives the hierarchy, and a workbook gets new rows only at its end. "
                "Write to another format, such as .csv."
            )

    def own_ids(self) -> list[str]:
        return [id for id in self._rows.row_of if id in self.taxonomy]

    def reserved_ids(self) -> set[str]:
        return {*self._rows.cells(self._layout.column("code", "id")), *(p for p, _ in self._rows.found.edges)}

    def extended(self, change: Change) -> bytes:
        edit = GridChange()
        fillers = self._fillers(change, self._levels_for(change, edit))
        width = max(self._width, max(fillers) + 1)
        for row, id in self._places(change):
            cells = (fillers[column](id) if column in fillers else None for column in range(width))
            edit.rows.append((row, ["" if cell is None else str(cell) for cell in cells]))
        for id, names in change.old_synonyms().items():
            if id not in self._rows.row_of:
                change.notes.append(f'"{self.taxonomy.label(id)}" has no row of its own to hold a synonym.')
                del change.synonyms[id]
                continue
            place = self._rows.row_of[id], self._layout.columns["synonyms"]
            edit.cells[place] = join_list(names, after=self._rows.cell(*place))
        return self._grid.changed(edit, change.notes)

    def _places(self, change: Change) -> list[tuple[int, str]]:
        """Each new concept, with the row that it follows in a text file or is styled after in a workbook."""
        row_of, last = self._rows.row_of, self._rows.numbers[-1]
        if not self._grid.inserts_in_place:
            depths = change.taxonomy.depths()
            models = {depths[id]: row for id, row in row_of.items() if id in depths}
            return [(models[min(models, key=lambda at: abs(at - depths[id]))], id) for id in change.new]
        if self.label_is_identity:
            return [(last, id) for id in change.new]
        ends = ((self._last_line_below(parent, row_of), ids) for parent, ids in change.branches())
        return [(end if end >= 0 else last, id) for end, ids in ends for id in ids]

    def _levels_for(self, change: Change, edit: GridChange) -> list[int]:
        """The level columns, with new ones where the additions go deeper than the table."""
        levels, header = list(self._layout.levels), self._layout.header
        if self._layout.kind != "level columns":
            return levels
        depth = max((len(change.taxonomy.path(id)) for id in change.new), default=0)
        free = count(max(map(len, self._grid.rows)) if header is not None else levels[-1] + 1)
        last_name = "" if header is None else self._grid.rows[header][levels[-1]]
        for step in range(1, depth - len(levels) + 1):
            levels.append(next(free))
            if header is not None:
                number = level_of(last_name)
                name = (
                    f"Level {len(levels)}"
                    if number is None
                    else re.sub(r"\d+", str(number + step), last_name)
                )
                edit.cells[header, levels[-1]] = name
                change.notes.append(f'Added the column "{name}" for the deepest additions.')
        return levels

    def _fillers(self, change: Change, levels: list[int]) -> dict[int, Filler]:
        grown, rows, columns = change.taxonomy, self._rows, self._layout.columns
        by_role: dict[str, Filler] = {
            "child": grown.label,
            "label": grown.label,
            "parent": lambda id: grown.label(change.new[id]),
            "parent_id": change.new.__getitem__,
            "path": lambda id: rows.separator.join(grown.path_labels(id)),
            "synonyms": lambda id: join_list(grown[id].synonyms),
            "definition": lambda id: None,
            "code": str,
        }
        if self.identity == "id" or not (columns.keys() & {"child", "label"} or self.identity == "path"):
            by_role["id"] = str
        if self._layout.kind != "a path column":
            del by_role["path"]
        if (label := columns.get("label")) not in (None, *rows.columns_read) and not rows.repeats_labels(
            label
        ):
            del by_role["label"]
        if rows.parents_are_paths:
            by_role["parent"] = lambda id: rows.separator.text.join(grown.path_labels(change.new[id]))
        fillers = {column: by_role[role] for role, column in columns.items() if role in by_role}
        if rows.parent_ids_in is not None:
            fillers[rows.parent_ids_in] = by_role["parent_id"]
        own_only = rows.leaves_blanks and self._grid.inserts_in_place

        def level_filler(level: int) -> Filler:
            def fill(id: str) -> str | None:
                labels = grown.path_labels(id)
                return (
                    labels[level]
                    if level == len(labels) - 1 or (level < len(labels) and not own_only)
                    else None
                )

            return fill

        fillers |= {column: level_filler(level) for level, column in enumerate(levels)}
        for column in set(range(self._width)) - fillers.keys():
            values = {id: rows.cell(row, column) for id, row in rows.row_of.items()}
            if filler := self._row_counter(column) or learn_rule(grown, values):
                fillers[column] = filler
        return fillers

    def _row_counter(self, column: int) -> Filler | None:
        """Goes on counting in a column that numbers the rows."""
        cells = self._rows.cells(column)
        if not all(cell.isdecimal() for cell in cells):
            return None
        numbers = list(map(int, cells))
        if numbers != sorted(set(numbers)) or (column > 0 and column != self._layout.column("id")):
            return None
        counter = count(numbers[-1] + 1)
        return lambda id: next(counter)

"""A taxonomy in a table."""

import re
from collections.abc import Iterable
from functools import cache
from itertools import count

from taxograft.formats.bad_file import BadFileError
from taxograft.formats.conventions import commonest, sample
from taxograft.formats.derived import learn_rule, note_unfilled
from taxograft.formats.details import Details
from taxograft.formats.roles import join_list
from taxograft.formats.source import Change, GivenFile, Source
from taxograft.formats.tables.choosing import choose_layout
from taxograft.formats.tables.columns import DETAILS, Column, Columns
from taxograft.formats.tables.grid import Grid, GridChange
from taxograft.formats.tables.layout import Filler, share
from taxograft.formats.tables.levels import Levels
from taxograft.formats.tables.places import Depths, Placed
from taxograft.taxonomy.details import SYNONYM_KINDS, Field
from taxograft.taxonomy.problems import Problem


class Table(Source):
    def __init__(self, given: GivenFile, grid: Grid) -> None:
        options = {role: name for role, name in given.columns.items() if role != "sheet"}
        self._grid, self._table = grid, Columns(grid, options, given.language)
        self._layout = layout = choose_layout(self._table)
        read = {*layout.roles.values(), *layout.levels}
        self._details = self._read_details(read)
        self._report_gaps()
        super().__init__(given, layout.found, self._table.language)
        self.format, self.identity = f"{grid.name} with {layout.kind}", layout.identity
        self.holds_synonyms = "synonyms" in self._details
        self.unread_columns = [
            c.name for c in self._table.used if c not in read and not self._repeats_labels(c)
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
        best = max(tables, key=lambda table: len(table._layout.found.edges), default=None)
        size, error_found = max(errors, key=lambda entry: entry[0], default=(0, None))
        if error_found and (best is None or (size > len(best._grid.rows) and best.taxonomy.depth() == 1)):
            raise error_found
        if best is None:
            raise BadFileError("it is empty. Give a taxonomy with at least one concept.")
        return best

    def _read_details(self, read: set[Column]) -> dict[str, Column]:
        """Their columns join those that were `read`."""
        table, layout, found = self._table, self._layout, self._layout.found
        roles = {
            role: table.called(role, *["description"] * (role == "definition"))
            for role in (*DETAILS, "status")
        }
        columns = {role: c for role, called in roles.items() for c in reversed(called) if c not in read}
        self._fields = details = Details(
            {c: c.meaning for c in table.all if c not in read}, columns, table.language
        )
        read.update(details.fields)
        for id, at in layout.row_of.items() if details.fields else ():
            details.add(found, id, found.concepts[id].label, lambda column, at=at: column.texts[at])  # type: ignore[misc]
        return columns

    def _report_gaps(self) -> None:
        layout, size = self._layout, self._table.size
        if not layout.found.edges:
            layout.found.problems.append(Problem("no edges", "no concept stands below another"))
        names = (
            layout.paths
            if isinstance(layout, Placed)
            else (layout.roles.get("child") or layout.roles["label"]).cells
        )
        if 10 * (lost := sum(not name for name in names)) > size + 20:
            layout.found.problems.append(
                Problem("rows left out", f"{lost:,} of {size:,} rows give no concept")
            )

    def _repeats_labels(self, column: Column) -> bool:
        rows = [(id, at) for id, at in sample(list(self._layout.row_of.items())) if id in self.taxonomy]
        return share(column.cells[at] == self.taxonomy.label(id) for id, at in rows) > 0.5

    def holds(self, field: Field) -> bool:
        return self._fields.key_for(field) is not None

    def check_extendable(self) -> None:
        self._grid.check_extendable()
        if isinstance(self._layout, Depths) and not self._grid.inserts_in_place:
            raise BadFileError(
                "the order of its rows gives the hierarchy, and a workbook gets new rows only at its end. "
                "Write to another format, such as .csv."
            )

    def own_ids(self) -> list[str]:
        return [id for id in self._layout.row_of if id in self.taxonomy]

    def reserved_ids(self) -> set[str]:
        ids = self._layout.roles.get("code") or self._layout.roles.get("id")
        return {*(ids.values if ids else ()), *(parent for parent, _ in self._layout.found.edges)}

    def extended(self, change: Change) -> bytes:
        table, row_of = self._table, self._layout.row_of
        edit = GridChange(is_for_programs=table.header.is_template)
        if isinstance(self._layout, Levels):
            self._deepen(self._layout, change, edit)
        fillers = self._layout.fillers(change)
        for column in sorted(table.all, key=lambda column: column.role in ("parent", "parent_id")):
            if column not in fillers:
                fillers[column] = cache(self._filler(column, change, fillers))
        width = commonest((len(self._grid.rows[number]) for number in sample(table.numbers)), 0)
        unfilled: dict[str, None] = {}
        for at, id in self._places(change):
            cells = [""] * len(fillers)
            for column, filler in fillers.items():
                value = filler(id)
                cells[column.index] = "" if value is None else column.spelt(str(value))
                if value is None and (column.filled > 0.5 or column.cells[at]) and column.role != "synonyms":
                    unfilled[column.name] = None
            while (
                len(cells) > max(width, *(level.index + 1 for level in self._layout.levels), 0)
                and not cells[-1]
            ):
                cells.pop()
            edit.rows.append((table.numbers[at], cells))
        note_unfilled(unfilled, change.notes)
        for id, names in change.old_synonyms().items():
            if id not in row_of:
                change.notes.append(f'"{self.taxonomy.label(id)}" has no row of its own to hold a synonym.')
                del change.synonyms[id]
                continue
            column = self._details["synonyms"]
            edit.cells[table.numbers[row_of[id]], column.index] = join_list(
                names, after=column.texts[row_of[id]]
            )
        return self._grid.changed(edit, change.notes)

    def _places(self, change: Change) -> list[tuple[int, str]]:
        """Each new concept, with the row that it follows in a text file or is styled after in a workbook."""
        row_of, last = self._layout.row_of, self._table.size - 1
        if not self._grid.inserts_in_place:
            depths = change.taxonomy.depths()
            models = {depths[id]: at for id, at in row_of.items() if id in depths} or {1: last}
            return [(models[min(models, key=lambda at: abs(at - depths[id]))], id) for id in change.new]
        if self.label_is_identity:
            return [(last, id) for id in change.new]
        ends = ((self._last_line_below(parent, row_of), ids) for parent, ids in change.branches())
        return [(end if end >= 0 else last, id) for end, ids in ends for id in ids]

    def _deepen(self, layout: Levels, change: Change, edit: GridChange) -> None:
        """New columns, where the additions go deeper than the table."""
        table, levels = self._table, layout.levels
        while len(levels) < max((len(layout.steps(change, id)) for id in change.new), default=0):
            last = levels[-1].name if levels[-1].role == "level" else f"Level {len(levels)}"
            name = re.sub(r"\d+", lambda number: str(int(number[0]) + 1), last)
            levels.append(
                Column(max(len(table.all), max(c.index for c in levels) + 1), name, name, [""] * table.size)
            )
        for column in levels if table.header.row is not None else ():
            if column not in table.all:
                edit.cells[table.header.row or 0, column.index] = column.name
                change.notes.append(f'Added the column "{column.name}" for the deepest additions.')

    def _filler(self, column: Column, change: Change, others: dict[Column, Filler]) -> Filler:
        """For a column that the layout does not fill."""
        if column is self._details.get("synonyms"):
            return lambda id: join_list(change.new_synonyms(id))
        kind = self._fields.fields.get(column, ("",))[0]
        if kind not in (*SYNONYM_KINDS, "label", "definition", "source"):
            return self._derived(column, change, others)
        # A source that all rows share goes on, where the concept has none of its own.
        otherwise = self._derived(column, change, others) if kind in ("source", "label") else lambda id: None

        def fill(id: str) -> object:
            texts = self._fields.texts(change.details.get(id, ())).get(column)
            return (
                otherwise(id)
                if not texts
                else join_list(texts)
                if kind in SYNONYM_KINDS
                else "; ".join(texts)
            )

        return fill

    def _derived(self, column: Column, change: Change, others: dict[Column, Filler]) -> Filler:
        layout, grown = self._layout, change.taxonomy
        # In a list of products, a new category is no product.
        lists_products = isinstance(layout, Placed) and 4 * len(layout.row_of) < 3 * self._table.size
        if lists_products or not column.values:
            return lambda id: ""
        values = {
            id: column.texts[at] if "\n" in column.texts[at] else column.cells[at]
            for id, at in layout.row_of.items()
        }
        row_of, parent_of = layout.row_of, grown.main_parent
        for other, fill in others.items() if column.role in ("parent", "parent_id") else ():
            # The parent once more, by its value in another column.
            old = ((value, parent_of(id)) for id, value in values.items() if id in grown)
            if share(value == other.cells[row_of[above]] for value, above in old if above in row_of) > 0.95:
                return lambda id: other.cells[row_of[p]] if (p := change.new[id]) in row_of else fill(p)
        return learn_rule(grown, values, column.meaning) or _row_counter(column)


def _row_counter(column: Column) -> Filler:
    """Goes on counting in a first column that numbers the rows."""
    numbers = [int(cell) for cell in column.cells if cell.isdecimal() and len(cell) < 19]
    if column.index or len(numbers) < max(3, len(column.cells)) or numbers != sorted(set(numbers)):
        return lambda id: None
    counter = count(numbers[-1] + 1)
    return lambda id: next(counter)

"""A file of the owner's items: a table, JSON Lines, or a text with an item on each line."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, islice
from pathlib import Path

from taxograft.formats.bad_file import BadFileError, naming
from taxograft.formats.files import read_bytes
from taxograft.formats.item_columns import ItemColumns, count_in, item_columns
from taxograft.formats.limits import MAX_ITEMS
from taxograft.formats.roles import FILLERS, plain_name
from taxograft.formats.tables.delimited import Delimited
from taxograft.formats.tables.grid import Grid, GridChange
from taxograft.formats.tables.rows import DELIMITED, WORKBOOKS, open_workbook
from taxograft.formats.text_file import Edit, TextFile
from taxograft.taxonomy.cleaning import well_formed

_ROWS_ABOVE_HEADER = 20
_NEW_COLUMN = "category"
_UNFILED = {"", "none", "unfiled", "unassigned", "uncategorized", "uncategorised"}
_JSON_KEY = re.compile(r'\s*[{,]\s*("(?:[^"\\]|\\.)*")\s*:\s*')


@dataclass(frozen=True, slots=True)
class ItemRow:
    index: int
    line: int
    text: str
    categories: tuple[str, ...]
    """A cell for each category column, such as an id and a name."""
    count: float | None = None


Changes = Mapping[int, Sequence[str]]
"""New category cells, by the index of their row."""


class ItemsFile:
    def __init__(self, path: Path | str, encoding: str | None = None) -> None:
        self.path = Path(path)
        with naming(self.path):
            self._content = _open(read_bytes(self.path), self.path.suffix.lower(), encoding)
            self.rows = list(islice((row for row in self._content.rows() if row.text), MAX_ITEMS + 1))
            if not self.rows:
                raise BadFileError("it has no items. Give a title or a query on each line.")
            if len(self.rows) > MAX_ITEMS:
                raise BadFileError(f"it has more than {MAX_ITEMS:,} items, the limit. Give a sample.")

    def changed(self, changes: Changes, notes: list[str]) -> bytes:
        """The file with these cells replaced. One that has no category column gets one."""
        with naming(self.path):
            return self._content.changed(changes, notes)


def means_unfiled(cell: str) -> bool:
    """For a cell that names no concept."""
    return cell in FILLERS or plain_name(cell) in _UNFILED


def _open(data: bytes, suffix: str, encoding: str | None) -> "_Table | _JsonLines | _Lines":
    if suffix in WORKBOOKS:
        grids = list(open_workbook(data))
    else:
        file = TextFile.decode(data, encoding)
        if suffix == ".json" and file.text.lstrip().startswith("["):
            raise BadFileError("it is one JSON list. Save it as JSON Lines or as a table.")
        if suffix in (".jsonl", ".ndjson") or re.match(r'\s*\{\s*"', file.text):
            return _JsonLines(file)
        heading = re.split(r"[,;|\t]", "".join(file.first_lines(1)))
        if suffix not in DELIMITED and not item_columns(heading):
            return _Lines(file)
        grids = [Delimited(file, suffix)]
    for grid in grids:
        filled = (index for index, row in enumerate(grid.rows) if any(row))
        head = list(islice(filled, _ROWS_ABOVE_HEADER))
        # A title above the header may itself be called "Products", but has fewer cells.
        for index in sorted(head, key=lambda index: sum(map(bool, grid.rows[index])) < 2):
            if columns := item_columns(grid.rows[index]):
                return _Table(grid, index, columns)
    if grids and not any(any(row[1:]) for row in grids[0].rows):
        return _Table(grids[0], -1, ItemColumns(0))
    raise BadFileError("no column holds the items' text. Name one title, name, text or query.")


def _row(index: int, line: int, cells: Sequence[str], columns: ItemColumns) -> ItemRow:
    def cell(column: int) -> str:
        return " ".join(cells[column].split()) if column < len(cells) else ""

    count = None if columns.count is None else count_in(cell(columns.count), line)
    text = "" if cell(columns.text) in FILLERS else cell(columns.text)
    return ItemRow(index, line, text, tuple(map(cell, columns.categories)) or ("",), count)


class _Table:
    def __init__(self, grid: Grid, header: int, columns: ItemColumns) -> None:
        self._grid, self._header, self._columns = grid, header, columns

    def rows(self) -> Iterator[ItemRow]:
        grid = self._grid
        heading = grid.rows[self._header] if self._header >= 0 else []
        for index in range(self._header + 1, len(grid.rows)):
            cells = grid.rows[index]
            if heading and isinstance(grid, Delimited) and any(cells[len(heading) :]):
                raise BadFileError(
                    "this row has more cells than the header. Put quotation marks around a text "
                    "that has the separator in it.",
                    grid.line_of(index),
                )
            if cells != heading:
                yield _row(index, grid.line_of(index), cells, self._columns)

    def changed(self, changes: Changes, notes: list[str]) -> bytes:
        columns, cells = self._columns.categories, {}
        if not columns and changes:
            rows = self._grid.rows
            columns = (max(map(len, rows)),)
            cells = {
                (index, columns[0]): "" for index in range(self._header + 1, len(rows)) if any(rows[index])
            }
            cells |= {(self._header, columns[0]): _NEW_COLUMN} if self._header >= 0 else {}
        for index, values in changes.items():
            cells |= {(index, column): value for column, value in zip(columns, values, strict=True)}
        return self._grid.changed(GridChange(cells=cells, is_for_programs=True), notes)


class _Lines:
    """A tab parts an item from its category."""

    def __init__(self, file: TextFile) -> None:
        self._file = file

    def rows(self) -> Iterator[ItemRow]:
        for index, line in enumerate(self._file.lines()):
            yield _row(index, index + 1, line.strip().split("\t", 1), ItemColumns(0, (1,)))

    def changed(self, changes: Changes, notes: list[str]) -> bytes:
        lines = self._file.lines()
        starts = [0, *accumulate(map(len, lines))]
        edits = []
        for index, values in changes.items():
            line = lines[index].rstrip("\r\n")
            edits.append((starts[index], starts[index] + len(line), self._with(line, values)))
        return self._file.edited(edits)

    def _with(self, line: str, values: Sequence[str]) -> str:
        indent = len(line) - len(line.lstrip())
        return line[:indent] + line[indent:].partition("\t")[0] + "\t" + values[0]


class _JsonLines(_Lines):
    def __init__(self, file: TextFile) -> None:
        super().__init__(file)
        self._records = {
            index: _record(line, index + 1) for index, line in enumerate(file.lines()) if line.strip()
        }
        self._keys = list(dict.fromkeys(key for record in self._records.values() for key in record))
        if (columns := item_columns(self._keys)) is None:
            raise BadFileError("no key holds the items' text. Name one title, name, text or query.")
        self._columns = columns

    def rows(self) -> Iterator[ItemRow]:
        columns = self._columns
        wanted = {columns.text, columns.count, *columns.categories}
        for index, record in self._records.items():
            values = [record.get(key) if n in wanted else None for n, key in enumerate(self._keys)]
            if any(isinstance(value, list | dict) for value in values):
                raise BadFileError("a text or a category is a list or an object. Make it text.", index + 1)
            # JSON can escape half a character, which no tokenizer takes.
            cells = ["" if v is None else well_formed(str(v)) for v in values]
            yield _row(index, index + 1, cells, columns)

    def _with(self, line: str, values: Sequence[str]) -> str:
        keys = [self._keys[column] for column in self._columns.categories] or [_NEW_COLUMN]
        for key, value in zip(keys, values, strict=True):
            start, end, lead = _value_span(line, key)
            as_number = line[start:end].isdecimal() and re.fullmatch(r"[1-9][0-9]*", value)
            text = value if as_number else json.dumps(value, ensure_ascii=line.isascii())
            line = line[:start] + lead + text + line[end:]
        return line


def _record(line: str, number: int) -> dict[str, object]:
    try:
        record = json.loads(line)
    except (ValueError, RecursionError):
        record = None
    if not isinstance(record, dict):
        raise BadFileError("this line is not a JSON object. Give one whole object on each line.", number)
    return record


def _value_span(line: str, key: str) -> Edit:
    """Where the key's value stands; or where it would, and what must then go before it."""
    end = 0
    while found := _JSON_KEY.match(line, end):
        _, end = json.JSONDecoder().raw_decode(line, found.end())
        if json.loads(found[1]) == key:
            return found.end(), end, ""
    return end, end, f", {json.dumps(key)}: "

"""CSV and TSV."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import accumulate, islice

from taxograft.formats.bad_file import BadFileError
from taxograft.formats.limits import MAX_FILE_BYTES
from taxograft.formats.outline import CODE_FENCE, is_outline_item
from taxograft.formats.roles import role_of
from taxograft.formats.tables.grid import GridChange
from taxograft.formats.text_file import TextFile

_DELIMITERS = "\t;,|"
_SAMPLE_LINES = 200
# A spreadsheet runs a cell that begins like a formula, unless an apostrophe comes first.
_FORMULA = re.compile(r"'*\s*(?:[=@]|[-+](?!\d+(?:[.,]\d+)?\Z).)", re.DOTALL)
# With a space and no call, "-80 °C freezers" is an error to a spreadsheet, and nothing that it could run.
_HARMLESS = re.compile(r"[-+](?!.*(?:[=|!]|[A-Za-z]{2}\s*\())(?=.*(?:\w|/-) [^-+*/&^]*[^\W\d]).*")
_DELIMITER_LINE = re.compile(r'"?sep=(.)"?\s*')


def default_delimiter(suffix: str) -> str:
    return "," if suffix == ".csv" else "\t"


def is_delimited(file: TextFile) -> bool:
    """Whether a text file is a table: a header names a parent column, or its lines have like cells."""
    lines = file.first_lines(_SAMPLE_LINES)
    if any({"parent", "parent_id"} & set(map(role_of, re.split("[,;|]", line))) for line in lines[:1]):
        return len(re.split("[,;|]", lines[0])) > 1
    if len(lines) > 2 and not any(is_outline_item(line) or ">" in line for line in lines):
        counts = [{line.count(delimiter) for line in lines} for delimiter in ",;"]
        if any(len(seen) == 1 and 0 not in seen for seen in counts):
            return True
    tabbed = sum("\t" in line.strip() and not is_outline_item(line) for line in lines)
    return 2 * tabbed > len(lines)


def format_row(cells: Sequence[str], delimiter: str, quote_all: bool = False, exact: bool = False) -> str:
    line = io.StringIO()
    # Unquoted, a leading space would be taken for padding.
    quoting = csv.QUOTE_ALL if quote_all or any(cell[:1] == " " for cell in cells) else csv.QUOTE_MINIMAL
    csv.writer(line, delimiter=delimiter, quoting=quoting).writerow(  # type: ignore[arg-type]
        as_text(cell, exact) for cell in cells
    )
    return line.getvalue().removesuffix("\r\n")


def as_text(cell: str, exact: bool = False) -> str:
    return "'" + cell if _FORMULA.match(cell) and not (exact and _HARMLESS.fullmatch(cell)) else cell


def _plain(cell: str) -> str:
    return cell[1:] if _FORMULA.match(cell) and cell[0] == "'" else cell


class Delimited:
    name = "a table"
    inserts_in_place = True

    def __init__(self, file: TextFile, suffix: str) -> None:
        self._file = file
        csv.field_size_limit(MAX_FILE_BYTES)
        lines = file.lines()
        declared = _DELIMITER_LINE.fullmatch(lines[0]) if lines else None
        for at in {0, len(lines) - 1} if lines else ():
            if lines[at].startswith(CODE_FENCE) or (declared and at == 0):
                lines[at] = "\n"
        self._delimiter = declared[1] if declared else _delimiter_of(lines, default_delimiter(suffix))
        self._quotes = True
        try:
            self._read(lines)
        except BadFileError:
            if self._delimiter != "\t":
                raise
            # Plain TSV has no quoting, so a cell may begin with a quotation mark.
            self._quotes = False
            self._read(lines)

    def _read(self, lines: Iterable[str]) -> None:
        self.rows: list[list[str]] = []
        self._last_lines: list[int] = []
        reader = csv.reader(
            lines,
            delimiter=self._delimiter,
            quoting=csv.QUOTE_MINIMAL if self._quotes else csv.QUOTE_NONE,
            skipinitialspace=self._delimiter != "\t" and self._delimiter in self._file.text,
            strict=True,
        )
        try:
            for row in reader:
                self.rows.append(row)
                self._last_lines.append(reader.line_num - 1)
        except csv.Error as error:
            raise BadFileError(
                f"a quotation mark in this row is not closed where its cell ends ({error}). "
                "Close it, and double any that are part of the text.",
                self.line_of(len(self.rows)),
            ) from None
        if "'" in self._file.text:
            self.rows = [[_plain(cell) if cell[:1] == "'" else cell for cell in row] for row in self.rows]

    def line_of(self, row: int) -> int:
        return self._last_lines[row - 1] + 2 if row else 1

    def check_extendable(self) -> None:
        pass

    def changed(self, change: GridChange, notes: list[str]) -> bytes:
        lines = self._file.lines()
        offsets = [0, *accumulate(map(len, lines))]

        def text_of(row: int) -> str:
            return "".join(lines[self.line_of(row) - 1 : self._last_lines[row] + 1]).rstrip("\r\n")

        def formatted(cells: list[str], like: int) -> str:
            if not self._quotes:
                return "\t".join(as_text(cell, change.is_for_programs) for cell in cells)
            quote_all = text_of(like) == format_row(self.rows[like], self._delimiter, quote_all=True)
            return format_row(cells, self._delimiter, quote_all, change.is_for_programs)

        changed_rows: dict[int, list[str]] = {}
        for (row, column), value in change.cells.items():
            if row not in changed_rows:
                changed_rows[row] = self._written_cells(text_of(row))
            cells = changed_rows[row]
            cells += [""] * (column + 1 - len(cells))
            old = cells[column].lstrip(" ")
            quoted = old.startswith('"') or all(cell.startswith('"') for cell in cells if cell)
            new = (
                format_row([value], self._delimiter, quoted, change.is_for_programs)
                if value or quoted
                else ""
            )
            cells[column] = cells[column].removesuffix(old) + (
                new if self._quotes else formatted([value], row)
            )
        edits = []
        for row, cells in changed_rows.items():
            start = offsets[self.line_of(row) - 1]
            edits.append((start, start + len(text_of(row)), self._delimiter.join(cells)))
        after: dict[int, list[str]] = {}
        for row, cells in change.rows:
            after.setdefault(self._last_lines[row], []).append(formatted(cells, row))
        data = self._file.edited(edits + self._file.insertions(after))
        if self._file.text.isascii() and not self._file.has_bom and not data.isascii():
            # A byte-order mark would tell Excel, but could break the programs that read this file today.
            notes.append(
                "New labels go beyond ASCII and are saved as UTF-8. In Excel, import the file as UTF-8."
            )
        return data

    def _written_cells(self, row: str) -> list[str]:
        """With their quotation marks and padding, so that a cell that is not changed keeps every byte."""
        if not self._quotes:
            return row.split("\t")
        mark = re.escape(self._delimiter)
        return re.findall(rf'( *"(?:[^"]|"")*"|[^{mark}]*){mark}', row + self._delimiter)


def _delimiter_of(lines: Sequence[str], default: str) -> str:
    """The one that gives the most rows the same number of cells."""
    head = list(islice((line for line in lines if line.strip()), _SAMPLE_LINES))

    def merit(delimiter: str) -> tuple[float, bool, int]:
        try:
            widths = [len(row) for row in csv.reader(head, delimiter=delimiter, skipinitialspace=True)]
        except csv.Error:
            widths = []
        split = [width for width in widths if width > 1]
        if 2 * len(split) < len(widths) or not split:
            return 0, delimiter == default, 0
        width, rows = Counter(split).most_common(1)[0]
        return (rows + len(split)) / len(widths), delimiter == default, width

    return max(_DELIMITERS, key=merit)

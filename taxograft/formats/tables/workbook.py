"""Excel workbooks."""

import io
import re
import warnings
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from datetime import datetime, time
from typing import Any
from xml.etree.ElementTree import ParseError

import openpyxl
from openpyxl.cell import WriteOnlyCell
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
from openpyxl.cell.rich_text import CellRichText
from openpyxl.styles import Font
from openpyxl.utils import get_column_letter
from openpyxl.utils.exceptions import InvalidFileException

from taxograft.formats.bad_file import BadFileError
from taxograft.formats.limits import unpacks_too_far
from taxograft.formats.tables.grid import GridChange
from taxograft.formats.tables.sheet_xml import change_sheet

_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    InvalidFileException,
    ParseError,
    LookupError,
    ValueError,
    OSError,
    TypeError,
    EOFError,
)
_FOOTNOTE_MARK = re.compile(r"\s*(?:[^\W\d]|[*†‡]+|\(\w\))?\s*")
_MAX_ROWS = 1_048_576
_MAX_COLUMN_WIDTH = 60


class Sheet:
    # Rows put between others would shift what formulas, charts and merged cells refer to.
    inserts_in_place = False

    def __init__(self, data: bytes, sheet: Any) -> None:
        self._data = data
        self._part: str = sheet._worksheet_path
        self.name = f'the sheet "{sheet.title}"'
        sheet.reset_dimensions()
        self.rows = [[_text(cell) for cell in row] for row in sheet.iter_rows()]
        while self.rows and not any(self.rows[-1]):
            self.rows.pop()
        width = len(next((row for row in self.rows if any(row)), []))
        for row in self.rows:
            row += [""] * (width - len(row))

    def line_of(self, row: int) -> int:
        return row + 1

    def changed(self, change: GridChange, notes: list[str]) -> bytes:
        return change_sheet(self._data, self._part, len(self.rows), change)


def sheets_of(data: bytes, name: str | None) -> Iterator[Sheet]:
    """The sheet with this name, or else every visible sheet that has content."""
    try:
        if unpacked := unpacks_too_far(data):
            raise BadFileError(
                f"it unpacks to {unpacked >> 20:,} MB, which is past the limit. Save it as CSV."
            )
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True, rich_text=True)
        chosen = [
            sheet
            for sheet in book.worksheets
            if (sheet.title.casefold() == name.casefold() if name else sheet.sheet_state == "visible")
        ]
        if name and not chosen:
            raise BadFileError(f'it has no sheet "{name}". Name one of: {", ".join(book.sheetnames)}.')
        for worksheet in chosen:
            with warnings.catch_warnings(action="ignore"):
                sheet = Sheet(data, worksheet)
            if sheet.rows:
                yield sheet
    except _DAMAGE as error:
        raise BadFileError(
            f"this is not a sound, unencrypted workbook ({error}). Open it and save it again as .xlsx."
        ) from None


def _text(cell: Any) -> str:
    """What the cell shows."""
    value = cell.value
    if value is None or isinstance(value, str):
        return value or ""
    if isinstance(value, CellRichText):
        runs = list(value)
        while len(runs) > 1 and _is_footnote_mark(runs[-1]):
            runs.pop()
        return "".join(map(str, runs))
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        if digits := re.fullmatch(r"(0+)(?:\.(0+))?", cell.number_format or ""):
            return f"{value:0{len(digits[0])}.{len(digits[2] or '')}f}"
        return str(int(value)) if value == int(value) else f"{value:.15g}"
    return str(value.date() if isinstance(value, datetime) and value.time() == time() else value)


def _is_footnote_mark(run: Any) -> bool:
    raised = getattr(getattr(run, "font", None), "vertAlign", None) == "superscript"
    return not str(run).strip() or (raised and bool(_FOOTNOTE_MARK.fullmatch(str(run))))


def new_workbook(rows: Sequence[Sequence[str]]) -> bytes:
    """The first row is the header."""
    if len(rows) > _MAX_ROWS:
        raise BadFileError(f"a sheet holds {_MAX_ROWS:,} rows at most. Write a .csv file instead.")
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet("Sheet1")
    sheet.freeze_panes = "A2"
    width = max(map(len, rows), default=0)
    # A reader parses a sheet twice unless it states its size, which a write-only one does not.
    sheet.calculate_dimension = lambda: f"A1:{get_column_letter(width or 1)}{len(rows) or 1}"
    for column in range(width):
        longest = max((len(row[column]) for row in rows[:1000] if column < len(row)), default=0)
        sheet.column_dimensions[get_column_letter(column + 1)].width = min(
            max(longest, 8) + 2, _MAX_COLUMN_WIDTH
        )
    for number, row in enumerate(rows):
        cells = [WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub("", text) or None) for text in row]
        for cell in cells:
            cell.data_type, cell.number_format = "s" if cell.value else "n", "@"
            if number == 0:
                cell.font = Font(bold=True)
        sheet.append(cells)
    book.save(file := io.BytesIO())
    return file.getvalue()

"""Workbooks."""

import io
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from datetime import datetime, time
from typing import Any
from xml.etree.ElementTree import ParseError

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from taxograft.formats.bad_file import BadFileError
from taxograft.formats.limits import unpacks_too_far
from taxograft.formats.tables.grid import GridChange
from taxograft.formats.tables.sheet_xml import as_shown, change_sheet, is_xlsx

_DAMAGE = (
    CalamineError,
    zipfile.BadZipFile,
    zlib.error,
    ParseError,
    LookupError,
    ValueError,
    OSError,
    EOFError,
)
_MAX_ROWS = 1_048_576
_MAX_COLUMN_WIDTH = 60


class Sheet:
    # Rows put between others would shift what formulas, charts and merged cells refer to.
    inserts_in_place = False

    def __init__(self, data: bytes, title: str, values: list[list[Any]]) -> None:
        self._data, self._title = data, title
        self.name = f'the sheet "{title}"'
        self.rows = [[cell if type(cell) is str else _text(cell) for cell in row] for row in values]
        while self.rows and not any(self.rows[-1]):
            self.rows.pop()

    def line_of(self, row: int) -> int:
        return row + 1

    def check_extendable(self) -> None:
        if not is_xlsx(self._data):
            raise BadFileError(
                "only .xlsx workbooks can be added to. Save it as one, or write to another format."
            )

    def changed(self, change: GridChange, notes: list[str]) -> bytes:
        self.check_extendable()
        return change_sheet(self._data, self._title, len(self.rows), change)


def sheets_of(data: bytes, name: str | None) -> Iterator[Sheet]:
    """The sheet with this name, or else every visible sheet that has content."""
    try:
        if data.startswith(b"PK") and (unpacked := unpacks_too_far(data)):
            raise BadFileError(
                f"it unpacks to {unpacked >> 20:,} MB, which is past the limit. Save it as CSV."
            )
        book = CalamineWorkbook.from_filelike(io.BytesIO(as_shown(data) if is_xlsx(data) else data))
        chosen = [
            sheet.name
            for sheet in book.sheets_metadata
            if sheet.typ == SheetTypeEnum.WorkSheet
            and (
                sheet.name.casefold() == name.casefold()
                if name
                else sheet.visible == SheetVisibleEnum.Visible
            )
        ]
        if name and not chosen:
            raise BadFileError(f'it has no sheet "{name}". Name one of: {", ".join(book.sheet_names)}.')
        for title in chosen:
            values = book.get_sheet_by_name(title, load_merged_cells=False).to_python(skip_empty_area=False)
            if (sheet := Sheet(data, title, values)).rows:
                yield sheet
    except _DAMAGE as error:
        raise BadFileError(
            f"this is not a sound, unencrypted workbook ({error}). Open it and save it again as .xlsx."
        ) from None


def _text(value: Any) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() else f"{value:.15g}"
    return str(value.date() if isinstance(value, datetime) and value.time() == time() else value)


def new_workbook(rows: Sequence[Sequence[str]]) -> bytes:
    """The first row is the header."""
    import openpyxl
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    if len(rows) > _MAX_ROWS:
        raise BadFileError(f"a sheet holds {_MAX_ROWS:,} rows at most. Write a .csv file instead.")
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet("Sheet1")
    sheet.freeze_panes = "A2"
    width = max(map(len, rows), default=0)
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

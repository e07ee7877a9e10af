"""Change one sheet inside a workbook's archive.

Saving through a spreadsheet library would drop the charts, pictures and results that it does not model.
"""

import io
import posixpath
import re
import zipfile
from html import escape

from openpyxl.utils import column_index_from_string, get_column_letter

from taxograft.formats.bad_file import BadFileError
from taxograft.formats.tables.grid import GridChange

_ROW = re.compile(r"<(?:\w+:)?row\b([^>]*?)(?:/>|>(.*?)</(?:\w+:)?row>)", re.DOTALL)
_CELL = re.compile(r"<(?:\w+:)?c\b([^>]*?)(?:/>|>.*?</(?:\w+:)?c>)", re.DOTALL)
_BODY = re.compile(r"<(\w+:|)sheetData>(.*)</\1sheetData>", re.DOTALL)
_RANGE = re.compile(r'(<(?:\w+:)?(dimension|autoFilter|table)\b[^>]*? ref="[A-Z]+\d+:)([A-Z]+)(\d+)"')


def change_sheet(data: bytes, part: str, last_row: int, change: GridChange) -> bytes:
    """New rows go below `last_row`, the last with content."""
    archive = zipfile.ZipFile(io.BytesIO(data))
    parts = {name: archive.read(name).decode() for name in (part, *_tables_of(archive, part))}
    parts[part] = _with_cells(parts[part], last_row, change)
    width = max((len(cells) for _, cells in change.rows), default=0)

    def stretched(match: re.Match[str]) -> str:
        column, row = match[3], int(match[4])
        if match[2] == "dimension":
            column = get_column_letter(max(column_index_from_string(column), width))
        return f'{match[1]}{column}{max(row, last_row + len(change.rows)) if row >= last_row else row}"'

    with zipfile.ZipFile(file := io.BytesIO(), "w") as copy:
        for entry in archive.infolist():
            name = entry.filename
            copy.writestr(entry, _RANGE.sub(stretched, parts[name]) if name in parts else archive.read(name))
    return file.getvalue()


def _tables_of(archive: zipfile.ZipFile, part: str) -> list[str]:
    folder, name = posixpath.split(part)
    links = f"{folder}/_rels/{name}.rels"
    if links not in archive.namelist():
        return []
    targets = re.findall(r'Target="([^"]*tables/[^"]*)"', archive.read(links).decode())
    return [posixpath.normpath(posixpath.join(folder, target)).lstrip("/") for target in targets]


def _attribute(attributes: str, name: str) -> str:
    found = re.search(rf"""\s{name}=["']([^"']*)""", attributes)
    return found[1] if found else ""


def _cells_of(row: re.Match[str] | None) -> dict[int, re.Match[str]]:
    cells, column = {}, -1
    for cell in _CELL.finditer(row[2] or "") if row else ():
        letters = _attribute(cell[1], "r").rstrip("0123456789")
        column = column_index_from_string(letters) - 1 if letters else column + 1
        cells[column] = cell
    return cells


def _with_cells(xml: str, last_row: int, change: GridChange) -> str:
    body = _BODY.search(xml)
    if body is None:
        raise BadFileError("its sheet is stored in an unusual way. Open it and save it again as .xlsx.")
    prefix, old, number = body[1], {}, 0
    for row in _ROW.finditer(body[2]):
        number = int(_attribute(row[1], "r") or number + 1)
        old[number] = row
    rows = {number: row[0] for number, row in old.items()}

    def put(number: int, values: dict[int, str], like: int) -> None:
        cells = {column: cell[0] for column, cell in _cells_of(old.get(number)).items()}
        models = _cells_of(old.get(like))
        for column, value in values.items():
            model = models[column][0] if column in models else ""
            if value or (model and column not in cells):
                cells[column] = _cell(prefix, f"{get_column_letter(column + 1)}{number}", value, model)
        attributes = re.sub(r'\s(r|spans)="[^"]*"', "", old[number][1]) if number in old else ""
        content = "".join(cells[column] for column in sorted(cells))
        rows[number] = f'<{prefix}row r="{number}"{attributes}>{content}</{prefix}row>'

    changed: dict[int, dict[int, str]] = {}
    for (index, column), value in change.cells.items():
        changed.setdefault(index + 1, {})[column] = value
    for number, values in changed.items():
        put(number, values, number)
    for number, (like, cells) in enumerate(change.rows, last_row + 1):
        put(number, dict(enumerate(cells)), like + 1)
    return xml[: body.start(2)] + "".join(rows[number] for number in sorted(rows)) + xml[body.end(2) :]


def _cell(prefix: str, place: str, value: str, model: str) -> str:
    """A cell in the style of `model`; a number only where that is one."""
    attributes = model.partition(">")[0]
    style = f' s="{_attribute(attributes, "s")}"' if _attribute(attributes, "s") else ""
    start = f'<{prefix}c r="{place}"{style}'
    if not value:
        return start + "/>"
    if (
        "v>" in model
        and _attribute(attributes, "t") in ("", "n")
        and re.fullmatch(r"[1-9][0-9]{0,14}", value)
    ):
        return f"{start}><{prefix}v>{value}</{prefix}v></{prefix}c>"
    text = f"<{prefix}t>{escape(value, quote=False)}</{prefix}t>"
    return f'{start} t="inlineStr"><{prefix}is>{text}</{prefix}is></{prefix}c>'

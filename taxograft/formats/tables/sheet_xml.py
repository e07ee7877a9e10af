"""Work on the XML inside a workbook's archive.

Saving through a spreadsheet library would drop the charts, pictures and results that it does not model.
"""

import io
import posixpath
import re
import zipfile
from collections.abc import Mapping
from html import escape
from xml.etree.ElementTree import fromstring

from taxograft.formats.bad_file import BadFileError
from taxograft.formats.tables.grid import GridChange

_ROW = re.compile(r"<(?:\w+:)?row\b([^>]*?)(?:/>|>(.*?)</(?:\w+:)?row>)", re.DOTALL)
_CELL = re.compile(r"<(?:\w+:)?c\b([^>]*?)(?:/>|>.*?</(?:\w+:)?c>)", re.DOTALL)
_BODY = re.compile(r"<(\w+:|)sheetData>(.*)</\1sheetData>", re.DOTALL)
_NUMBER_CELL = re.compile(r"<(\w+:|)c( [^>]*)>(?:<\1f[^<]*(?:</\1f>)?)?<\1v>([-\d.eE+]+)</\1v></\1c>")
_FOOTNOTE_MARKS = re.compile(
    r"(?<=</r>)(?:<r><rPr>(?:<\w[^>]*/>)*?<vertAlign val=.superscript.\s*/>(?:<\w[^>]*/>)*</rPr>"
    r"<t[^>]*>\s*(?:[^\W\d]|[*†‡]+|\(\w\))?\s*</t></r>)+"
    r"(?=(?:<r>(?:<rPr>(?:<\w[^>]*/>)*</rPr>)?<t[^>]*>\s*</t></r>)*</(?:si|is)>)"
)
_RANGE = re.compile(r'(<(?:\w+:)?(dimension|autoFilter|table)\b[^>]*? ref="[A-Z]+\d+:)([A-Z]+)(\d+)"')


def is_xlsx(data: bytes) -> bool:
    return data.startswith(b"PK") and "xl/workbook.xml" in zipfile.ZipFile(io.BytesIO(data)).namelist()


def as_shown(data: bytes) -> bytes:
    """A copy with 007 for a 7 in the format 000, and without raised footnote marks."""
    archive = zipfile.ZipFile(io.BytesIO(data))
    names = archive.namelist()
    styles = fromstring(archive.read("xl/styles.xml") if "xl/styles.xml" in names else "<none/>")
    formats = {"2": "0.00"} | {
        f.get("numFmtId"): f.get("formatCode", "") for f in styles.iterfind("{*}numFmts/*")
    }
    used = (formats.get(style.get("numFmtId", ""), "") for style in styles.iterfind("{*}cellXfs/*"))
    padded = {str(n): code for n, code in enumerate(used) if re.fullmatch(r"00+|0+\.0+", code)}

    def shown(cell: re.Match[str]) -> str:
        code = padded.get(_attribute(cell[2], "s"))
        if not code or _attribute(cell[2], "t") not in ("", "n"):
            return cell[0]
        text = f"{float(cell[3]):0{len(code)}.{len(code.partition('.')[2])}f}"
        return _cell(cell[1], _attribute(cell[2], "r"), text, "")

    parts = {}
    for name in filter(re.compile(r"xl/(sharedStrings|worksheets/[^/]+)\.xml").fullmatch, names):
        if b"superscript" in (xml := archive.read(name)) or padded:
            text = _FOOTNOTE_MARKS.sub("", xml.decode()) if b"superscript" in xml else xml.decode()
            parts[name] = _NUMBER_CELL.sub(shown, text) if padded else text
    return _copy(archive, parts, zipfile.ZIP_STORED) if parts else data


def _copy(archive: zipfile.ZipFile, parts: Mapping[str, str], compression: int | None = None) -> bytes:
    with zipfile.ZipFile(file := io.BytesIO(), "w") as copy:
        for entry in archive.infolist():
            copy.writestr(entry, parts.get(entry.filename) or archive.read(entry.filename), compression)
    return file.getvalue()


def change_sheet(data: bytes, title: str, last_row: int, change: GridChange) -> bytes:
    """New rows go below `last_row`, the last with content."""
    archive = zipfile.ZipFile(io.BytesIO(data))
    sheet = next(
        s
        for s in fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
        if s.get("name") == title
    )
    part = next(
        path
        for id, path in _links(archive, "xl/workbook.xml").items()
        if id in [v for k, v in sheet.items() if k.endswith("}id")]
    )
    tables = [path for path in _links(archive, part).values() if "tables/" in path]
    # A table's row of totals must stay its last, so such a table cannot reach the new rows.
    tables = [path for path in tables if b'totalsRowCount="1"' not in archive.read(path)]
    parts = {name: archive.read(name).decode() for name in (part, *tables)}
    parts[part] = _with_cells(parts[part], last_row, change)
    width = max((len(cells) for _, cells in change.rows), default=0)

    def stretched(match: re.Match[str]) -> str:
        column, row = match[3], int(match[4])
        if match[2] == "dimension":
            column = _letters(max(_number(column), width))
        return f'{match[1]}{column}{max(row, last_row + len(change.rows)) if row >= last_row else row}"'

    return _copy(archive, {name: _RANGE.sub(stretched, xml) for name, xml in parts.items()})


def _links(archive: zipfile.ZipFile, part: str) -> dict[str | None, str]:
    folder, name = posixpath.split(part)
    links = f"{folder}/_rels/{name}.rels"
    targets = (
        {e.get("Id"): e.get("Target", "") for e in fromstring(archive.read(links))}
        if links in archive.namelist()
        else {}
    )
    return {id: posixpath.normpath(posixpath.join(folder, path)).lstrip("/") for id, path in targets.items()}


def _letters(column: int) -> str:
    return _letters((column - 1) // 26) + chr(65 + (column - 1) % 26) if column else ""


def _number(letters: str) -> int:
    return sum((ord(letter) - 64) * 26**place for place, letter in enumerate(reversed(letters)))


def _attribute(attributes: str, name: str) -> str:
    found = re.search(rf"""\s{name}=["']([^"']*)""", attributes)
    return found[1] if found else ""


def _cells_of(row: re.Match[str] | None) -> dict[int, re.Match[str]]:
    cells, column = {}, -1
    for cell in _CELL.finditer(row[2] or "") if row else ():
        letters = _attribute(cell[1], "r").rstrip("0123456789")
        column = _number(letters) - 1 if letters else column + 1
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
                cells[column] = _cell(prefix, f"{_letters(column + 1)}{number}", value, model)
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

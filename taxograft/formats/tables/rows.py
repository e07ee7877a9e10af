"""Any table as plain rows of text."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from taxograft.errors import InputError
from taxograft.formats.bad_file import naming
from taxograft.formats.files import read_bytes, write_atomically
from taxograft.formats.tables.delimited import Delimited, default_delimiter, format_row
from taxograft.formats.tables.grid import Grid
from taxograft.formats.text_file import TextFile

DELIMITED = (".csv", ".tsv", ".tab", ".taxo")
WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".xlsb", ".ods")


def open_workbook(data: bytes, sheet: str | None = None) -> Iterator[Grid]:
    from taxograft.formats.tables.workbook import sheets_of

    return sheets_of(data, sheet)


def read_rows(path: Path | str, suits: Callable[[list[list[str]]], bool] = bool) -> list[list[str]]:
    """Every row, empty ones too, of a CSV or TSV file or of a workbook's first sheet that suits."""
    path = Path(path)
    data, suffix = read_bytes(path), path.suffix.lower()
    with naming(path):
        if suffix in WORKBOOKS:
            return next((sheet.rows for sheet in open_workbook(data) if suits(sheet.rows)), [])
        return Delimited(TextFile.decode(data), suffix).rows


def write_rows(path: Path | str, rows: Iterable[Sequence[object]], like: Path | None = None) -> None:
    """A new table in which every cell is text, also one that looks like a formula."""
    suffix = Path(path).suffix.lower()
    if suffix not in (".csv", ".tsv", ".xlsx"):
        raise InputError(f"Cannot write a table to {path}. Give a name that ends in .csv, .tsv or .xlsx.")
    with naming(path):
        data = table_bytes([["" if cell is None else str(cell) for cell in row] for row in rows], suffix)
    write_atomically(path, data, like)


def table_bytes(rows: Sequence[Sequence[str]], suffix: str) -> bytes:
    if suffix in WORKBOOKS:
        from taxograft.formats.tables.workbook import new_workbook

        return new_workbook(rows)
    text = "".join(format_row(row, default_delimiter(suffix)) + "\n" for row in rows)
    # Without the mark, Excel reads a CSV file as Windows-1252.
    return text.encode("utf_8_sig" if suffix == ".csv" and not text.isascii() else "utf_8")

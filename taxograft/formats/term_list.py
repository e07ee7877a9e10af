"""A file of terms: a line each, or a table."""

from functools import reduce
from pathlib import Path

from taxograft.errors import InputError
from taxograft.formats.files import read_text
from taxograft.formats.roles import plain_name, role_of, vagueness
from taxograft.formats.tables.rows import DELIMITED, WORKBOOKS, read_rows

_OTHER_HEADINGS = frozenset({"query", "keyword", "keywords", "search term", "new term", "new terms"})
_ROWS_ABOVE_HEADER = 10


def read_terms(path: Path) -> dict[str, str]:
    """Each term, with its definition where a table has one."""
    if path.suffix.lower() not in (*DELIMITED, *WORKBOOKS):
        return dict.fromkeys(read_text(path).split("\n"), "")
    rows = [row for row in read_rows(path) if any(map(str.strip, row))]
    for top, header in enumerate(rows[:_ROWS_ABOVE_HEADER]):
        if named := [n for n, cell in enumerate(header) if _heads_terms(cell)]:
            term = min(named, key=lambda n: ("term" not in plain_name(header[n]), vagueness(header[n])))
            meaning = next(
                (n for n, c in enumerate(header) if role_of(c) in ("definition", "description")), -1
            )
            cells = [dict(enumerate(row)) for row in rows[top + 1 :]]
            # In a bare list, a later "Name" is a term like any other.
            if top == 0 or len(header) > 1:
                return {row.get(term, ""): row.get(meaning, "") for row in cells}
    if rows and all(sum(map(bool, row)) > 1 for row in rows):
        raise InputError(f'{path} has several columns. Head the one that holds the terms with "term".')
    # A list that was only saved as .csv may have a comma in a term. Reading drops the space after it.
    return dict.fromkeys((reduce(_rejoined, filter(None, row)) for row in rows), "")


def _rejoined(before: str, after: str) -> str:
    return before + ("," if (before[-1] + after[0]).isdecimal() else ", ") + after


def _heads_terms(cell: str) -> bool:
    return role_of(cell) == "label" or plain_name(cell) in _OTHER_HEADINGS

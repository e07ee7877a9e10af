"""A table's layout as the user names it with `--column`."""

from collections.abc import Mapping, Sequence

from taxograft.formats.bad_file import BadFileError
from taxograft.formats.builder import clean
from taxograft.formats.tables.layout import (
    TITLE_ROWS,
    Layout,
    first_wide_row,
    from_header,
    numbered_levels,
    read_header,
)

_ROLES = (
    "child",
    "parent",
    "id",
    "label",
    "parent_id",
    "code",
    "path",
    "synonyms",
    "definition",
    "deprecated",
)


def from_options(rows: Sequence[Sequence[str]], options: Mapping[str, str], language: str | None) -> Layout:
    """Columns are named by header, or by number from 1. Those left unnamed keep their header's role."""
    if unknown := options.keys() - {*_ROLES, "levels"}:
        raise BadFileError(
            f'"{min(unknown)}" is no role of a column. Use {", ".join(_ROLES)}, levels or sheet.'
        )
    names = {role: name.split(",") if role == "levels" else [name] for role, name in options.items()}
    wanted = {clean(name).casefold() for group in names.values() for name in group}
    headers = [[clean(cell).casefold() for cell in row] for row in rows[:TITLE_ROWS]]
    by_name = {name for name in wanted if not name.isdecimal()}
    if by_name:
        index = max(
            range(len(headers)), key=lambda at: (len(by_name & set(headers[at])), len(headers[at]) > 1)
        )
        layout = read_header(rows[index], index, language)
    else:
        layout = from_header(rows, language) or Layout(first_wide_row(rows))
    first = layout.start if layout.header is None else layout.header

    def column_of(name: str) -> int:
        key = clean(name).casefold()
        if by_name and key in headers[first]:
            return headers[first].index(key)
        if key.isdecimal() and 0 < int(key) <= max(map(len, headers)):
            return int(key) - 1
        raise BadFileError(f'it has no column "{name}". Its first row has: {", ".join(rows[first])}.')

    chosen = {role: column_of(group[0]) for role, group in names.items() if role != "levels"}
    levels = [column_of(name) for name in names.get("levels", ())]
    dropped = (
        {"parent", "parent_id"}
        if levels or chosen.keys() & {"path", "code", "parent", "parent_id"}
        else set()
    )
    dropped |= {"id", "label"} if "child" in chosen else {"path"} if levels or "code" in chosen else set()
    layout.columns = chosen | {
        role: column
        for role, column in layout.columns.items()
        if role not in dropped and role not in chosen and column not in (*chosen.values(), *levels)
    }
    if levels or "code" in chosen:
        layout.levels = list(
            dict.fromkeys(levels + (numbered_levels(rows[first]) if by_name and levels else []))
        )
    return layout

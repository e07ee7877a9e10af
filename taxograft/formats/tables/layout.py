"""Which column of a table has which role: as the user says, as its header says, or as its cells show."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from taxograft.formats.builder import clean
from taxograft.formats.files import BadFileError
from taxograft.formats.languages import choose_language
from taxograft.formats.roles import level_of, plain_name, role_and_language, vagueness

ROLES = (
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
TITLE_ROWS = 30
"""How far down the header may be."""
_RANKS = re.compile(
    r"((?:(?:main|top|product) )?(?:sub ?)*(?:category|department|division|sector|segment|group|section"
    r"|domain|kingdom|phylum|class|order|family|genus|species|industry(?: group)?|topic|theme|type|commodity"
    r"|brick|field))( name| title| label| description)?"
)


@dataclass
class Layout:
    start: int
    """The first row of concepts."""
    header: int | None = None
    columns: dict[str, int] = field(default_factory=dict)
    levels: list[int] = field(default_factory=list)
    language: str | None = None

    @property
    def kind(self) -> str | None:
        """How the table gives its hierarchy, if it does."""
        has = self.columns.keys()
        if has & {"parent", "parent_id"}:
            if "id" in has and ("label" in has or {"child", "parent_id"} <= has):
                return "parent ids"
            if has & {"child", "label", "id"}:
                return "an edge list"
        if "path" in has:
            return "a path column"
        if len(self.levels) > 1:
            return "level columns"
        if "outline" in has:
            return "level numbers"
        return "hierarchical codes" if {"code", "label"} <= has else None

    def column(self, *roles: str) -> int | None:
        """The column of the first of these roles that has one."""
        return next((self.columns[role] for role in roles if role in self.columns), None)


def from_header(rows: Sequence[Sequence[str]], language: str | None) -> Layout | None:
    """By the row near the top that names the most roles, if any is a header."""
    best, most = None, 0
    for index, row in enumerate(rows[:TITLE_ROWS]):
        layout = _read_header(row, index, None)
        named = len({*layout.columns.values(), *layout.levels})
        filled = sum(bool(cell.strip()) for cell in row)
        # Further down, a row with a word such as "category" in it is more likely a concept's.
        below_data = sum(sum(map(bool, above)) >= max(filled, 2) for above in rows[:index]) > 1
        if (named > 1 or (named == filled and index == 0) or layout.kind) and named > most and not below_data:
            best, most = index, named
    return None if best is None else _read_header(rows[best], best, language)


def _read_header(row: Sequence[str], index: int, language: str | None) -> Layout:
    named = [(column, *role_and_language(name)) for column, name in enumerate(row) if len(name) < 60]
    tags = Counter(tag or "" for _, role, tag in named if role == "label")
    layout = Layout(index + 1, index, language=choose_language(tags, language))
    for column, role, tag in sorted(named, key=lambda n: (n[2] != layout.language, vagueness(row[n[0]]))):
        if role and role != "level" and tag in (None, layout.language):
            layout.columns.setdefault(role, column)
    if "label" in layout.columns and "child" in layout.columns:
        # A thesaurus lists a term's narrower terms beside it; an edge list may have a "type".
        is_thesaurus = plain_name(row[layout.columns["child"]]).startswith("narrower")
        del layout.columns["child" if is_thesaurus else "label"]
    if "children" in layout.columns and "label" not in layout.columns:
        layout.columns.setdefault("child", layout.columns.pop("children"))
    ranks = _named_levels(row)
    layout.levels = numbered_levels(row)
    if len(ranks) > 1 and not layout.columns.keys() & {"parent", "parent_id"}:
        layout.levels = ranks + layout.levels
        layout.columns = {role: column for role, column in layout.columns.items() if column not in ranks}
    if "description" in layout.columns:
        is_named = layout.columns.keys() & {"label", "child", "path"} or layout.levels
        layout.columns.setdefault("definition" if is_named else "label", layout.columns.pop("description"))
    return layout


def _named_levels(header: Sequence[str]) -> list[int]:
    """Columns such as Department, Category and Subcategory, from the top down."""
    found = [
        (column, rank) for column, name in enumerate(header) if (rank := _RANKS.fullmatch(plain_name(name)))
    ]
    # Beside "Family Title", "Family" holds codes; beside "Family", "Family Description" explains.
    found.sort(key=lambda entry: (entry[1][2] in (" name", " title", " label"), entry[1][2] is None))
    by_rank = {rank[1].replace(" ", ""): column for column, rank in found}
    is_bottom_up = any(by_rank.get("sub" + rank, column) < column for rank, column in by_rank.items())
    return sorted(by_rank.values(), reverse=is_bottom_up)


def numbered_levels(header: Sequence[str]) -> list[int]:
    levels = [(level, column) for column, name in enumerate(header) if (level := level_of(name)) is not None]
    return [column for _, column in sorted(levels)]


def from_options(rows: Sequence[Sequence[str]], options: Mapping[str, str], language: str | None) -> Layout:
    """Columns are named by header, or by number from 1. Those left unnamed keep their header's role."""
    if unknown := options.keys() - {*ROLES, "levels"}:
        raise BadFileError(
            f'"{min(unknown)}" is no role of a column. Use {", ".join(ROLES)}, levels or sheet.'
        )
    names = {role: name.split(",") if role == "levels" else [name] for role, name in options.items()}
    wanted = {clean(name).casefold() for group in names.values() for name in group}
    headers = [[clean(cell).casefold() for cell in row] for row in rows[:TITLE_ROWS]]
    by_name = {name for name in wanted if not name.isdecimal()}
    if by_name:
        index = max(
            range(len(headers)), key=lambda at: (len(by_name & set(headers[at])), len(headers[at]) > 1)
        )
        layout = _read_header(rows[index], index, language)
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


def first_wide_row(rows: Sequence[Sequence[str]]) -> int:
    """Titles above a table fill one cell each."""
    filled = [sum(bool(cell.strip()) for cell in row) for row in rows[:TITLE_ROWS]]
    first = next((index for index, cells in enumerate(filled) if cells), 0)
    wide = next((index for index, cells in enumerate(filled) if cells > 1), first)
    if 2 * filled.count(1) > sum(map(bool, filled)):
        return first
    # A lone cell that comes again below is a root.
    below = {cell.strip() for row in rows[wide:] for cell in row} - {""} if wide > first else set()
    return next((at for at in range(first, wide) if below & {cell.strip() for cell in rows[at]}), wide)

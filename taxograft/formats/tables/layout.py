"""Which column of a table has which role, and how a header says so."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from taxograft.formats.languages import choose_language
from taxograft.formats.roles import is_loose_synonym, level_of, plain_name, role_and_language, vagueness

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
        layout = read_header(row, index, None)
        labels = (column for column, name in enumerate(row) if role_and_language(name)[0] == "label")
        named = len({*layout.columns.values(), *layout.levels, *labels})
        filled = sum(bool(cell.strip()) for cell in row)
        # Further down, a row with a word such as "category" in it is more likely a concept's.
        below_data = sum(sum(map(bool, above)) >= max(filled, 2) for above in rows[:index]) > 1
        if (named > 1 or (named == filled and index == 0) or layout.kind) and named > most and not below_data:
            best, most = index, named
    return None if best is None else read_header(rows[best], best, language)


def read_header(row: Sequence[str], index: int, language: str | None) -> Layout:
    named = [(column, *role_and_language(name)) for column, name in enumerate(row) if len(name) < 60]
    tags = Counter(tag or "" for _, role, tag in named if role == "label")
    layout = Layout(index + 1, index, language=choose_language(tags, language))
    for column, role, tag in sorted(named, key=lambda n: (n[2] != layout.language, vagueness(row[n[0]]))):
        if role and role != "level" and tag in (None, layout.language) and not is_loose_synonym(row[column]):
            layout.columns.setdefault(role, column)
    if "label" in layout.columns and "child" in layout.columns:
        # A thesaurus lists a term's narrower terms beside it; an edge list may have a "type".
        is_thesaurus = plain_name(row[layout.columns["child"]]).startswith("narrower")
        del layout.columns["child" if is_thesaurus else "label"]
    if "children" in layout.columns and "label" not in layout.columns:
        layout.columns.setdefault("child", layout.columns.pop("children"))
    if "parent" in layout.columns and not layout.kind and (lower := lower_ranks(row)):
        layout.columns["child"] = lower[0]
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


def lower_ranks(header: Sequence[str]) -> list[int]:
    """Columns such as Subcategory and Sub-subcategory, from the top down."""
    return [column for column in _named_levels(header) if plain_name(header[column]).startswith("sub")]


def numbered_levels(header: Sequence[str]) -> list[int]:
    levels = [(level, column) for column, name in enumerate(header) if (level := level_of(name)) is not None]
    return [column for _, column in sorted(levels)]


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

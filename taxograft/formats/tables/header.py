"""Where a table's header is, and which rows below it are concepts."""

import re
from collections.abc import Collection, Sequence
from itertools import pairwise

from taxograft.formats.builder import clean
from taxograft.formats.paths import MARKS, Separator
from taxograft.formats.roles import FILLERS, is_address, is_code, rank_of, role_and_language
from taxograft.taxonomy.language import LANGUAGE_NAMES

Rows = Sequence[Sequence[str]]
_TITLE_ROWS = 30
_LOOKAHEAD = 5000
_WORD = re.compile(r"[g-zG-Z][a-zA-Z]{2}")
_REMARK = re.compile(
    r"(grand |sub[- ]?)?total[es]?( général)?(:.*)?|totaal|(gesamt)?summe:?|gesamt(ergebnis)?:?"
    r"|(sources?|notes?):.*|(last )?(updated|exported|generated|printed)\b.*\d.*",
    re.IGNORECASE,
)
_FIGURE = re.compile(r"([A-Z]{3} )?\W*\d[\W\d]*( [A-Z]{3})?")
_TEMPLATE_STRINGS = {
    "id": r"ID",
    "label": r"LABEL|A\w? (rdfs:label|skos:prefLabel)\S*",
    "parent": r"S?C %.*|AI skos:broader.*",
    "definition": r"A\w? (IAO:0000115|'?definition|skos:definition).*",
    "synonyms": r"A\w? (oboInOwl:hasExactSynonym|skos:altLabel|IAO:0000118).*",
    "": r"(A[LTI]?|>A[LTI]?|S?C|EC|DC) .+|(CLASS_)?TYPE|",
}


class Header:
    def __init__(self, rows: Rows, given: Collection[str]) -> None:
        """`given` are the columns that the user named, by header or by number."""
        wanted = {clean(name).casefold() for name in given if not name.strip().isdecimal()}
        self.row, self.is_doubtful = _named_row(rows[:_TITLE_ROWS], wanted), False
        self.start = _first_wide_row(rows)
        if self.row is None and rows:
            stands_out = _stands_out(rows[self.start], rows[self.start + 1 :])
            self.is_doubtful = stands_out is None and not given
            self.row = self.start if stands_out or self.is_doubtful else None
        self.names = [] if self.row is None else list(map(clean, rows[self.row]))
        self.start = self.start if self.row is None else self.row + 1
        self.meanings = _with_languages(self.names)
        """The names in words that give their roles."""
        template = _template_roles(rows[self.start]) if self.start < len(rows) else []
        self.is_template = bool(template)
        if template:
            self.meanings, self.start = template, self.start + 1

    def body(self, rows: Rows) -> list[int]:
        """Without empty rows, comments, the header again, and totals or notes."""
        header = [] if self.row is None else rows[self.row]
        numbers = [
            number
            for number, row in enumerate(rows[self.start :], self.start)
            if "".join(row).strip()
            and not (row[0].startswith("# ") and not any(row[1:]))
            and not (len(row) > 1 and row == header[: len(row)])
        ]
        remarks = {n: text for n in numbers if (text := self._remark(rows[n]))}
        # A root may be called "Total" too. Then a staircase goes down from it, or other rows mention it.
        cells = {cell.strip() for n in numbers if n not in remarks for cell in rows[n]} if remarks else ()
        mentioned = {text for text in set(remarks.values()) if any(_begins_at(cell, text) for cell in cells)}
        return [
            number
            for number, after in pairwise([*numbers, -1])
            if number not in remarks
            or remarks[number] in mentioned
            or (after == number + 1 and after not in remarks and _indent(rows[after]) > _indent(rows[number]))
        ]

    def _remark(self, row: Sequence[str]) -> str:
        """The words of a row that has only a remark and figures, none of which gives it an id or a place.

        Where the row stands says nothing, since a workbook gets its new rows below the total.
        """
        text = next(filter(None, map(str.strip, row)))
        if not _REMARK.fullmatch(text):
            return ""
        cells = enumerate(map(str.strip, row))
        others = {n: cell for n, cell in cells if cell not in ("", text) and cell not in FILLERS}
        roles = {role_and_language(name)[0] for n, name in enumerate(self.meanings) if n in others}
        if not all(map(_FIGURE.fullmatch, others.values())) or roles & {"id", "parent_id", "depth"}:
            return ""
        # Alone in a later column, it is a step of a staircase.
        return text if others or not _indent(row) else ""


def _indent(row: Sequence[str]) -> int:
    return next(n for n, cell in enumerate(row) if cell.strip())


def _begins_at(path: str, name: str) -> bool:
    return path == name or (path.startswith(name) and path[len(name) :].lstrip().startswith(MARKS))


def _named_row(rows: Rows, wanted: set[str]) -> int | None:
    """The one with the most of the wanted names, or else with the most words that headers have."""
    best, most = None, (0, 0)
    for index, row in enumerate(rows):
        names = [name for name in map(clean, row) if name]
        others = {(n, cell) for other in rows if other != row for n, cell in enumerate(other)}
        titles = [
            cell
            for n, cell in enumerate(row)
            if len(cell) < 60 and (n, cell) not in others and not is_address(cell)
        ]
        known = sum(bool(role_and_language(name)[0] or rank_of(name)) for name in titles)
        # Further down, a row with a word such as "category" in it is more likely a concept's.
        below_data = sum(sum(map(bool, above)) >= max(len(names), 2) for above in rows[:index]) > 1
        is_likely = (
            known > 1 or (known == len(names) and not any(rows[index - 1] if index else ()))
        ) and not below_data
        merit = len(wanted.intersection(map(str.casefold, names))), known * is_likely
        if merit > most and not (best is not None and _template_roles(row)):
            best, most = index, merit
    return best


def _first_wide_row(rows: Rows) -> int:
    """Titles above a table fill one cell each."""
    filled = [sum(bool(cell.strip()) for cell in row) for row in rows[:_TITLE_ROWS]]
    first = next((index for index, cells in enumerate(filled) if cells), 0)
    wide = next((index for index, cells in enumerate(filled) if cells > 1), first)
    if 2 * filled.count(1) > sum(map(bool, filled)):
        return first
    # A lone cell that comes again below is a root.
    below = {cell.strip() for row in rows[wide:] for cell in row} - {""} if wide > first else set()
    return next((at for at in range(first, wide) if below & {cell.strip() for cell in rows[at]}), wide)


def _stands_out(first: Sequence[str], rest: Rows) -> bool | None:
    """Whether a row of unknown words is a header. Of two names that never recur, none can tell."""
    names, later = [cell.strip() for cell in first], {cell.strip() for row in rest for cell in row} - {""}
    columns = [
        {c for row in rest[:_LOOKAHEAD] for c in row[n : n + 1] if c.strip()} for n in range(len(names))
    ]
    coded = [
        (name, cells)
        for name, cells in zip(names, columns, strict=True)
        if 2 * sum(is_code(cell) or is_address(cell) for cell in cells) > len(cells)
    ]
    for name, cells in coded:
        # "code1" looks like a code, but not like those below it.
        is_word = not is_code(name) or (_WORD.search(name) and not _WORD.search(" ".join(cells)))
        if name and is_word and not is_address(name) and name not in later:
            return True
    for name, cells in zip(names, columns, strict=True):
        separator = Separator.of(list(cells))
        if separator and name and separator.text not in name and not any(name in cell for cell in later):
            return True
    if coded or later.intersection(names) or any(c and not n for n, c in zip(names, columns, strict=True)):
        return False
    if any(role_and_language(name)[0] for name in names) or len(names) > 2:
        return True
    return None if len(names) == 2 and ">" not in "".join(names) else False


def _with_languages(names: list[str]) -> list[str]:
    """A column that is called "EN" or "German" holds the labels in that language."""
    tags = {name.lower(): tag for tag, name in LANGUAGE_NAMES.items()}
    if any(name.lower() in ("en", "de", "fr", "es") for name in names):
        tags |= {
            name.lower(): name.lower() for name in names if re.fullmatch("(?i)(?!id|no|nr)[a-z]{2}", name)
        }
    return [f"label_{tags[name.lower()]}" if name.lower() in tags else name for name in names]


def _template_roles(row: Sequence[str]) -> list[str]:
    """A ROBOT template says in a second row what each column holds."""
    roles = [
        next(
            (role for role, pattern in _TEMPLATE_STRINGS.items() if re.fullmatch(pattern, cell.strip())), None
        )
        for cell in row
    ]
    return [role or "" for role in roles] if "parent" in roles and 2 * roles.count(None) < len(row) else []

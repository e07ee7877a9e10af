"""A table's columns: what their header calls them, and what their cells are like."""

import html
import re
from collections import Counter
from collections.abc import Collection, Mapping
from functools import cached_property

from taxograft.formats.bad_file import BadFileError
from taxograft.formats.builder import clean
from taxograft.formats.conventions import sample
from taxograft.formats.languages import choose_language
from taxograft.formats.roles import (
    is_address,
    is_code,
    is_loose_synonym,
    rank_of,
    role_and_language,
    vagueness,
)
from taxograft.formats.tables.grid import Grid
from taxograft.formats.tables.header import Header

DETAILS = ("synonyms", "definition", "deprecated")
_ROLES = ("child", "parent", "id", "label", "parent_id", "code", "path", *DETAILS)
_NAMING = {"child": 1.0, "label": 1.0, "children": 0.8, "description": 0.8, None: 0.75}
_ENTITY = re.compile(r"&(?=(?:amp|lt|gt|quot|#\d{2,5});)")
_MAX_COLUMNS = 100


def wordiness(texts: Collection[str]) -> float:
    """1 for names, 0 for codes and addresses, and between for slugs and prose."""
    names = [text for text in texts if not is_code(text) and not is_address(text)]
    prose = sum(len(text) > 150 or (text[-1] == "." and " " in text) for text in names)
    joined = "".join(names)
    are_slugs = joined.islower() and " " not in joined and bool(re.search("[-_/]", joined))
    return (len(names) - 0.4 * prose) / len(texts) * (0.7 if are_slugs else 1) if texts else 0


class Column:
    def __init__(self, index: int, name: str, meaning: str, texts: list[str]) -> None:
        self.index, self.name, self.meaning = index, name or str(index + 1), meaning
        self.role, self.language = role_and_language(meaning) if len(meaning) < 60 else (None, None)
        self.is_given = False
        self.texts = texts
        self._has_entities = bool(_ENTITY.search("".join(texts)))

    @cached_property
    def cells(self) -> list[str]:
        """Clean. Web shops export "&" as "&amp;"."""
        if not self._has_entities:
            whole = f"~{'~'.join(self.texts)}~"
            is_clean = " ~" not in whole and "~ " not in whole and clean(whole) == whole
            return self.texts if is_clean else list(map(clean, self.texts))
        entity = re.compile(_ENTITY.pattern + "[^;]+;")
        return [clean(entity.sub(lambda match: html.unescape(match[0]), text)) for text in self.texts]

    def spelt(self, text: str) -> str:
        return text.replace("&", "&amp;") if self._has_entities else protect_entities(text)

    @cached_property
    def values(self) -> set[str]:
        return set(self.cells) - {""}

    @cached_property
    def some(self) -> list[str]:
        """Enough of the filled cells to judge their shape by."""
        return list(sample(list(filter(None, self.cells))))

    @cached_property
    def filled(self) -> float:
        return 1 - self.cells.count("") / len(self.cells)

    @cached_property
    def is_unique(self) -> bool:
        return 10 * len(self.values) >= 9 * len(self.cells)

    @cached_property
    def is_address(self) -> bool:
        return 2 * sum(map(is_address, self.some)) > len(self.some)

    @cached_property
    def words(self) -> float:
        """A column that is plainly called the name is trusted to hold names, though they be 007 and R2."""
        is_called_so = self.role == "child" or (self.role == "label" and not vagueness(self.meaning)[0])
        floor = 1 if self.is_given and self.role in ("label", "child") else 0.9 * is_called_so
        return max(wordiness(set(self.some)), floor if self.some else 0)

    @cached_property
    def merit(self) -> float:
        """As the column of labels."""
        is_vague, length = vagueness(self.meaning)
        # A thesaurus lists a term's narrower terms beside it.
        role = "children" if self.meaning.lower().startswith("narrower") else self.role
        naming = _NAMING.get(role, 0) - 0.1 * (role == "label" and is_vague) - 0.01 * length * bool(role)
        return naming * self.words * self.filled * (1 + len(self.values) / len(self.cells))


def protect_entities(text: str) -> str:
    return _ENTITY.sub("&amp;", text)


class Columns:
    """With the roles that the header gives them, or the user with `--column`."""

    def __init__(self, grid: Grid, options: Mapping[str, str], language: str | None) -> None:
        if unknown := options.keys() - {*_ROLES, "levels"}:
            raise BadFileError(
                f'"{min(unknown)}" is no role of a column. Use {", ".join(_ROLES)}, levels or sheet.'
            )
        levels = options["levels"].split(",") if "levels" in options else []
        options = {role: name for role, name in options.items() if role != "levels"}
        self.grid, self.header = grid, Header(grid.rows, [*options.values(), *levels])
        self.numbers = self.header.body(grid.rows)
        """The row of each cell."""
        if not self.numbers:
            raise BadFileError("there are no concepts in it. Give a taxonomy with at least one.")
        self.all = self._split()
        self.size = len(self.numbers)
        self.given = {role: self._find(name) for role, name in options.items()}
        self.given_levels = list(map(self._find, levels))
        tags = Counter(column.language or "" for column in self.all if column.role == "label")
        self.language = choose_language(tags, language)
        for column in self.all:
            if column.role in self.given or column.language not in (None, self.language):
                column.role = "other"
        for role, column in self.given.items():
            column.role, column.is_given = role, True
            self.language = column.language if role == "label" and column.language else self.language
        self.used = [c for c in self.all[:_MAX_COLUMNS] if c.is_given or any(map(str.strip, c.texts))]

    def _split(self) -> list[Column]:
        rows, names, meanings = (
            [self.grid.rows[n] for n in self.numbers],
            self.header.names,
            self.header.meanings,
        )
        width = max(len(names), max(map(len, rows)))
        for number, row in zip(self.numbers, rows, strict=True) if 0 < len(names) < width else ():
            if self.grid.inserts_in_place and "".join(row[len(names) :]).strip():
                raise BadFileError(
                    f"this row has {len(row)} cells and the header {len(names)}. "
                    "Put quotation marks around a label that contains the separator.",
                    self.grid.line_of(number),
                )
        return [
            Column(
                n,
                "".join(names[n : n + 1]),
                "".join(meanings[n : n + 1]),
                [r[n] if n < len(r) else "" for r in rows],
            )
            for n in range(width)
        ]

    def _find(self, name: str) -> Column:
        key, names = clean(name).casefold(), [name.casefold() for name in self.header.names]
        if key.isdecimal() and 0 < int(key) <= len(self.all):
            return self.all[int(key) - 1]
        if key in names:
            return self.all[names.index(key)]
        first = self.header.names or self.grid.rows[self.numbers[0]]
        raise BadFileError(f'it has no column "{name}". Its first row has: {", ".join(first)}.')

    def called(self, *roles: str) -> list[Column]:
        """Those with one of these roles, the likeliest first."""
        found = [c for c in self.all if c.role in roles and (c.is_given or not is_loose_synonym(c.meaning))]
        return sorted(found, key=lambda c: (not c.is_given, roles.index(str(c.role)), vagueness(c.meaning)))

    def label(self, *taken: Column | None) -> Column | None:
        """The column that best names the rows."""
        if given := self.given.get("child") or self.given.get("label"):
            return given
        free = [c for c in self.used if c not in taken and c.role in _NAMING]
        best = max(free, key=lambda column: column.merit, default=None)
        is_varied = best and (best.role or 3 * len(best.values) > self.size * best.filled)
        return best if best and is_varied and best.words >= 0.5 else None

    def id(self, *taken: Column | None) -> Column | None:
        """By its header, and not that of one level; or else a first column of distinct codes."""
        named = [c for c in self.called("id") if c.is_given or (c.values and not rank_of(c.meaning))]
        first = [c for c in self.used[:1] if c.role is None and len(c.values) == self.size and c.words < 0.5]
        return next((column for column in named + first if column not in taken), None)

    def line_of(self, at: int) -> int:
        return self.grid.line_of(self.numbers[at])

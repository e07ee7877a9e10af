"""Which columns of a table of items hold their text, their category and their count."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from taxograft.formats.bad_file import BadFileError
from taxograft.formats.roles import FILLERS, plain_name

_CATEGORY = r"(?:categor(?:y|ies?|ia)|kategorie|cat|concept|taxonomy)"
_FORM = r"(?:id|code|name|label|title|path)"
_THING = r"(?:product|item|job|paper|article|ticket|search|listing)"
# Each role's names, the likeliest first.
_TEXTS = (
    rf"(?:{_THING} ?)?(?:titles?|quer(?:y|ies))|search ?(?:term|phrase)s?|titulo|titre|titel",
    rf"(?:{_THING} ?)?(?:name|text)s?|nombre|nome?|naam|bezeichnung|texto|texte",
    rf"{_THING}s?|subject|summary|keywords?|producto|produit|produkt|artikel",
    rf"(?:{_THING} ?)?description",
)
_CATEGORIES = (
    rf"(?:{_THING} ?)?{_CATEGORY}(?: ?{_FORM})?",
    rf"\w+ {_CATEGORY}(?: {_FORM})?|path|breadcrumbs?|(?:{_THING} )?type|class|topic|department",
)
_COUNT = r"(?:(?:search|query|total) )?count|(?:\w+ )?searches|frequency|search volume|hits"
# In a wider table, "weight" is that of a parcel.
_NARROW = 3
_LOWER_LEVEL = re.compile(rf"sub ?{_CATEGORY}(?: {_FORM})?|{_CATEGORY} ?(?:level )?2")
_THOUSANDS = re.compile(r"[1-9]\d{0,2}([., '’])\d{3}(?:\1\d{3})*")


@dataclass(frozen=True)
class ItemColumns:
    text: int
    categories: tuple[int, ...] = ()
    """Several say the same in different forms, such as an id and a name."""
    count: int | None = None


def item_columns(header: Sequence[str]) -> ItemColumns | None:
    """None if this is no header."""
    names = [plain_name(re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", h))) for h in header]

    def called(choices: Sequence[str]) -> list[int]:
        found = ([at for at, name in enumerate(names) if re.fullmatch(choice, name)] for choice in choices)
        return next(filter(None, found), [])

    def listed(columns: Sequence[int]) -> str:
        return " and ".join(f'"{header[column]}"' for column in columns)

    texts, categories = called(_TEXTS), called(_CATEGORIES)
    counts = called(
        [_COUNT, "weight"] if sum(name not in ("", "id") for name in names) <= _NARROW else [_COUNT]
    )
    if not texts:
        return None
    if lower := [at for at, name in enumerate(names) if _LOWER_LEVEL.fullmatch(name)]:
        raise BadFileError(
            f"{listed(lower)} holds one level of the category. Give the whole in one column named "
            "category, as an id, a label or a path such as A > B."
        )
    if len(texts) > 1:
        raise BadFileError(f"{listed(texts)} could each be the items' text. Rename all but one.")
    if len(categories) > 1 and not called(_CATEGORIES[:1]):
        raise BadFileError(f"{listed(categories)} could each be the category. Name one category.")
    return ItemColumns(texts[0], tuple(categories), counts[0] if counts else None)


def count_in(cell: str, line: int) -> float | None:
    """Counts are whole, so 1.234 and 1,234 are both over a thousand."""
    if not cell or cell in FILLERS:
        return None
    if _THOUSANDS.fullmatch(cell):
        return float(re.sub(r"\D", "", cell))
    if not re.fullmatch(r"\d{1,15}(?:[.,]\d+)?(?:[eE]\+?0?\d)?", cell):
        raise BadFileError(f'"{cell[:40]}" is no count. Give a number, or rename the column.', line)
    return float(cell.replace(",", "."))

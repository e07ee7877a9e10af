"""A sheet's columns of definitions, synonyms, translations and sources."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence

from taxograft.formats.builder import clean
from taxograft.formats.roles import join_list
from taxograft.taxonomy import Detail
from taxograft.taxonomy.details import DEFINITION, SOURCE, Field, in_order
from taxograft.workspace.board import Board, Entry

DRAFTS = "drafts"
"""The column that names the cells which a model wrote."""
_MARK = 4


def offered_fields(board: Board, entries: Iterable[Entry]) -> list[Field]:
    """What these proposals have, and what most of their neighbours have."""
    fields: set[Field] = set()
    for entry in entries:
        anchor = board.anchor(entry)
        fields.update(detail.field for detail in board.details(entry))
        fields.update(() if anchor is None else board.neighbours.usual(anchor))
    return in_order([*fields, *[SOURCE] * (DEFINITION in fields)])


def texts_of(details: Sequence[Detail]) -> dict[str, str]:
    """By the name of the field, without the empty ones."""
    found: dict[Field, list[str]] = {}
    for detail in details:
        if detail.text:
            found.setdefault(detail.field, []).append(detail.text)
    return {str(field): join_list(texts) if field.is_list else texts[0] for field, texts in found.items()}


def drafts_named(details: Sequence[Detail]) -> str:
    drafts = [detail for detail in details if detail.drafted_by]
    fields = ", ".join(map(str, in_order(draft.field for draft in drafts)))
    return fields and f"{fields} (by {', '.join(dict.fromkeys(draft.drafted_by for draft in drafts))})"


def marks(texts: Mapping[str, str]) -> str:
    """Digests that tell, when the row comes back, which of these cells were changed."""
    return ".".join(_digest(name) + _digest(text) for name, text in texts.items())


def changed(cells: Mapping[str, str], exported_marks: str) -> dict[str, str]:
    before = {mark[:_MARK]: mark[_MARK:] for mark in exported_marks.split(".")}
    return {
        name: text for name, text in cells.items() if before.get(_digest(name), _digest("")) != _digest(text)
    }


def _digest(text: str) -> str:
    return hashlib.sha256(clean(text).encode()).hexdigest()[:_MARK]

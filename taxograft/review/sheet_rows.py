"""The rows of a review sheet, as they are written and as they come back."""

import hashlib
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from taxograft import formats
from taxograft.errors import InputError
from taxograft.formats.builder import clean
from taxograft.formats.details import field_named
from taxograft.review.sheet_columns import (
    CHOICES,
    COLUMNS,
    Choice,
    choice,
    find_header,
    heading,
    is_header,
    may_hold_decisions,
)
from taxograft.review.sheet_details import DRAFTS, changed, drafts_named, marks, offered_fields, texts_of
from taxograft.taxonomy import Evidence
from taxograft.taxonomy.hierarchy import PATH_SEPARATOR
from taxograft.workspace.board import Board, Entry, shown_score

_UNDECIDED = "open"
_TEXTS_AT = COLUMNS.index("path")
_NAMES_A_TEXT = re.compile(r"label|name|synonym|defini|translat", re.IGNORECASE)
# A workbook's cell holds 32,767 characters.
_LONGEST_CELL = 30_000
# What a spreadsheet turns into a number, a date or a truth value when it opens a CSV file.
_RETYPED = re.compile(
    r"true|false|#\w+[?!]|(?=.*\d)(?:[\d\s.,:/%+$€£()e-]|[ap]m|(?:jan|feb|mar|apr|may|ju[nl]|aug|sep|oct|nov|dec)"
    r"[a-z]{0,6}+)+",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Row:
    number: int
    parent: str
    label: str
    decision: Choice
    synonym_of: str = ""
    path: str = ""
    id: str = ""
    exported: str = ""
    """Its decision when written, digests of its cells, parent and path, the log's version, and `marks`."""
    texts: tuple[tuple[str, str], ...] = ()
    """Its definitions, synonyms, translations and source, by field."""

    @property
    def edits(self) -> dict[str, str]:
        """Those of its texts that it was not exported with."""
        return changed(dict(self.texts), self._exported(5))

    @property
    def stamp(self) -> str:
        return f"{self.decision or _UNDECIDED}-{_digest(self.parent, self.label, self.synonym_of)}"

    @property
    def untouched(self) -> bool:
        return self.exported.startswith(self.stamp) and not self.path_edited and not self.edits

    @property
    def is_silent(self) -> bool:
        """Whether it is as in a copy that nobody has filled in."""
        return self.untouched or not (self.decision or self.was_decided)

    @property
    def was_decided(self) -> bool:
        return self.exported.partition("-")[0] in ("accept", "reject", "synonym")

    @property
    def parent_edited(self) -> bool:
        return self._exported(2) not in ("", _digest(self.parent)[:4])

    @property
    def path_edited(self) -> bool:
        return bool(self.path) and self._exported(3) not in ("", _digest(self.path)[:4])

    @property
    def seen(self) -> int | None:
        """The version of the log that it was exported from; None if it does not say."""
        return int(self._exported(4), 16) if re.fullmatch("[0-9a-f]{1,13}", self._exported(4)) else None

    @property
    def digest(self) -> str:
        return _digest(self.stamp, self.path * self.path_edited, self.exported, *chain(*self.edits.items()))

    def _exported(self, part: int) -> str:
        return "".join(self.exported.split("-")[part : part + 1])


def exported_row(board: Board, entry: Entry) -> Row:
    """A decision that waits for a person's word is blank, so that writing any word counts."""
    path = board.path(entry)
    holds = entry.decision and not (entry.conflict or entry.removed or entry.unsure)
    decision = CHOICES[entry.decision.state] if entry.decision and holds else ""
    synonym_of = board.taxonomy.path_text(entry.synonym_of) if entry.synonym_of else ""
    return Row(0, "".join(path[-1:]), entry.label, decision, synonym_of, PATH_SEPARATOR.join(path), entry.id)


def sheet_cells(board: Board, *, dropped: bool) -> list[list[str]]:
    """The header, then a row for each proposal, those of one parent together."""
    entries = [entry for entry in board.shown() if dropped or entry.state != "dropped"]
    entries.sort(key=lambda entry: [label.casefold() for label in board.path(entry)])
    fields = list(map(str, offered_fields(board, entries)))
    header = [*COLUMNS[:_TEXTS_AT], *fields, *[DRAFTS] * bool(fields), *COLUMNS[_TEXTS_AT:]]
    return [header, *(_cells(board, entry, fields) for entry in entries)]


def read_sheet_rows(path: Path, language: str | None) -> tuple[list[Row], list[str]]:
    """The rows, and notes for the user."""
    cells = formats.read_rows(path, suits=lambda cells: any(map(is_header, cells)))
    top, header = find_header(cells, str(path))
    lines = _lines(cells, top, header, str(path))
    fields = _fields(cells[top], language, str(path))
    rows = [
        _row(
            number,
            dict(zip(header, line, strict=True)),
            {name: line[n] for n, name in fields.items()},
            str(path),
        )
        for number, line in lines.items()
    ]
    is_export, notes = "exported" in header, []
    decisions = [row.decision for row in rows] if "decision" in header else None
    for n, title in enumerate(map(clean, cells[top])):
        if n not in fields and header[n] not in (
            (*COLUMNS, DRAFTS) if is_export else ("parent", "label", "decision", "path", "id", "score")
        ):
            column = [line[n] for line in lines.values()]
            if may_hold_decisions(title, column, decisions):
                raise InputError(
                    f'{path}: the column "{title}" seems to hold decisions. If it does, put them under '
                    '"decision" alone, as accept and reject. If it does not, delete the column.'
                )
            if any(column) and header[n] not in COLUMNS and _NAMES_A_TEXT.search(title):
                notes.append(f'The column "{title}" of {path.name} is not applied.')
    if decisions is None and (is_export or any(row.id.startswith("new:") for row in rows)):
        raise InputError(f'{path} has lost its column "decision". Give the column of decisions that name.')
    return rows, notes


def is_garbled(cell: str, text: str) -> bool:
    """Whether saving a CSV file in a spreadsheet could have made the cell of this text."""
    if cell == (text := clean(text)):
        return False
    if _RETYPED.fullmatch(cell) and _RETYPED.fullmatch(text):
        return True
    return not text.isascii() and re.fullmatch("".join(map(_saved_as, text)), cell) is not None


def _saved_as(letter: str) -> str:
    """What an encoding that lacks the letter makes of it: question marks, or a plain letter."""
    if letter.isascii():
        return re.escape(letter)
    is_rare_latin = not letter.encode("cp1252", "ignore") and unicodedata.name(letter, "").startswith("LATIN")
    lost = r"\?\??" if letter > "\uffff" else r"[?\ufffd]"
    return f"(?:{re.escape(letter)}|{lost}{'|[A-Za-z]' * is_rare_latin})"


def _lines(cells: Sequence[Sequence[str]], top: int, header: list[str], name: str) -> dict[int, list[str]]:
    """Those that say something, by their number, each as long as the header."""
    lines = {}
    for number, line in enumerate(cells[top + 1 :], top + 2):
        texts = [clean(cell) for cell in line]
        if any(texts[len(header) :]):
            raise InputError(
                f"{name}, row {number}: there are more cells than headings. Quote labels with commas."
            )
        texts = (texts + [""] * len(header))[: len(header)]
        named = (
            text for column, text in zip(header, texts, strict=True) if column in ("parent", "label", "id")
        )
        if any(named) and list(map(heading, texts)) != header:
            lines[number] = texts
    return lines


def _fields(titles: Sequence[str], language: str | None, name: str) -> dict[int, str]:
    """The field of each column that holds one."""
    named = {
        n: field_named(clean(title), language)
        for n, title in enumerate(titles)
        if heading(title) not in COLUMNS
    }
    fields = {n: str(field) for n, field in named.items() if field}
    for column, count in Counter(fields.values()).items():
        if count > 1:
            raise InputError(f'{name} has two columns for "{column}". Remove or rename one.')
    return fields


def _row(number: int, cells: dict[str, str], texts: dict[str, str], name: str) -> Row:
    decision = choice(cells["decision"], f"{name}, row {number}") if "decision" in cells else "accept"
    synonym_of, path, id, exported = (
        cells.get(column, "") for column in ("synonym of", "path", "id", "exported")
    )
    return Row(
        number,
        cells["parent"],
        cells["label"],
        decision,
        synonym_of,
        path,
        id,
        exported,
        tuple(texts.items()),
    )


def _cells(board: Board, entry: Entry, fields: Sequence[str]) -> list[str]:
    proposal, row = entry.proposal, exported_row(board, entry)
    notes = [
        "dropped" * (not proposal.passed),
        proposal.reason,
        f"conflict: {entry.conflict}" * bool(entry.conflict),
        "written before, and since removed from the file" * entry.removed,
        "written before, and perhaps removed from the file" * bool(entry.unsure),
        "rejected with its parent" * entry.rejected_above,
        "its parent is not in the file" * (entry.parent_id is None),
    ]
    quote = next((evidence for evidence in proposal.evidence if evidence.kind == "quote"), None)
    details = board.details(entry)
    texts = texts_of(details)
    stamp = f"{row.stamp}-{_digest(row.parent)[:4]}-{_digest(row.path)[:4]}-{board.log.version:x}"
    return [
        *(row.parent, row.label, row.decision, row.synonym_of, shown_score(proposal.score)),
        *(texts.get(field, "") for field in fields),
        *[drafts_named(details)] * bool(fields),
        row.path,
        *("; ".join(proposal.nearest), ": ".join(filter(None, notes))),
        *((quote.text, quote.about) if quote else ("", "")),
        " | ".join(map(_described, proposal.evidence))[:_LONGEST_CELL],
        *(row.id, stamp + f"-{marks(texts)}" * bool(texts)),
    ]


def _described(evidence: Evidence) -> str:
    about = f" in {evidence.about}" if evidence.about and evidence.kind == "quote" else ""
    score = "" if evidence.score is None else f" ({shown_score(evidence.score)})"
    return (
        f"{evidence.kind} by {evidence.by}{about}{': ' * bool(evidence.in_words)}{evidence.in_words}{score}"
    )


def _digest(*cells: str) -> str:
    return hashlib.sha256("\n".join(map(clean, cells)).encode()).hexdigest()[:8]

"""The review sheet's columns: proposals to rows, and rows as people leave them back to text."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from taxograft import formats
from taxograft.errors import InputError
from taxograft.formats.builder import clean
from taxograft.formats.roles import role_of
from taxograft.taxonomy.hierarchy import PATH_SEPARATOR
from taxograft.workspace.board import Board, Entry

Choice = Literal["accept", "reject", "synonym", ""]
COLUMNS = [
    *("parent", "label", "decision", "synonym of", "score", "path"),
    *("nearest", "note", "quote", "document", "id", "exported"),
]
_WORDS: dict[Choice, str] = {
    "accept": "accept accepted a yes y true 1 ok keep approve approved rename renamed move moved ✓ ✔",
    "reject": "reject rejected r no n false 0 drop ✗",
    "synonym": "synonym s",
    "": "undecided maybe ?",
}
_CHOICES: dict[str, Choice] = {word: choice for choice, words in _WORDS.items() for word in words.split()}
_OTHER_HEADINGS = {"child": "label", "decisions": "decision"}
_ASKS_FOR_DECISION = re.compile(
    r"accept|approv|reject|decis|verdict|review|status|\b(keep|ok|add)\b", re.IGNORECASE
)
_UNDECIDED = "open"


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
    """The decision that the row was written with, and a digest of its cells."""

    @property
    def untouched(self) -> bool:
        return self.exported == _stamp(self.decision, self.parent, self.label, self.synonym_of)

    @property
    def was_decided(self) -> bool:
        return self.exported.partition("-")[0] in ("accept", "reject", "synonym")


def sheet_cells(board: Board, *, dropped: bool) -> list[list[str]]:
    """The header, then a row for each proposal, those of one parent together."""
    placed = [(board.path(e), e) for e in board.shown() if dropped or e.state != "dropped"]
    placed.sort(key=lambda pair: [label.casefold() for label in pair[0]])
    return [list(COLUMNS), *(_cells(board, entry, path) for path, entry in placed)]


def read_sheet_rows(path: Path) -> tuple[list[Row], list[str]]:
    """The rows, and notes for the user."""
    cells = formats.read_rows(path, suits=lambda cells: any(map(_is_header, cells)))
    top, header = _header(cells, str(path))
    columns = {
        clean(name): {_word(line[n]) for line in cells[top + 1 :] if n < len(line)} - {""}
        for n, name in enumerate(cells[top])
        if header[n] not in COLUMNS
    }
    for name, words in columns.items() if "decision" not in header else ():
        if _holds_decisions(name, words):
            raise InputError(
                f'{path}: the column "{name}" seems to hold decisions. Name it "decision", or remove it.'
            )
    unread = [
        name for name, words in columns.items() if words and role_of(name) in ("synonyms", "definition")
    ]
    notes = [f'The column "{name}" of {path.name} is not applied.' for name in unread]
    return _rows(cells, top, header, str(path)), notes


def _rows(cells: Sequence[Sequence[str]], top: int, header: list[str], name: str) -> list[Row]:
    rows = []
    for number, line in enumerate(cells[top + 1 :], top + 2):
        texts = [clean(cell) for cell in line]
        if list(map(_heading, texts)) == header:
            continue
        if any(texts[len(header) :]):
            raise InputError(
                f"{name}, row {number}: there are more cells than headings. Quote labels with commas."
            )
        row = dict(zip(header, texts, strict=False))
        if row.get("parent") or row.get("label") or row.get("id"):
            decision = (
                _choice(row.get("decision", ""), f"{name}, row {number}")
                if "decision" in header
                else "accept"
            )
            more = (row.get(column, "") for column in ("synonym of", "path", "id", "exported"))
            rows.append(Row(number, row.get("parent", ""), row.get("label", ""), decision, *more))
    return rows


def _cells(board: Board, entry: Entry, path: list[str]) -> list[str]:
    proposal = entry.proposal
    parent = path[-1] if path else ""
    decision = _CHOICES[entry.decision.state] if entry.decision else ""
    synonym_of = PATH_SEPARATOR.join(board.taxonomy.path_labels(entry.synonym_of)) if entry.synonym_of else ""
    score = "" if proposal.score is None else f"{proposal.score:.3f}"
    notes = [
        "dropped" * (not proposal.passed),
        proposal.reason,
        "rejected with its parent" * entry.rejected_above,
        "its parent is not in the file" * (entry.parent_id is None),
    ]
    return [
        *(parent, entry.label, decision, synonym_of, score, PATH_SEPARATOR.join(path)),
        *(
            "; ".join(proposal.nearest),
            ": ".join(filter(None, notes)),
        ),
        *next(((e.text, e.about) for e in proposal.evidence if e.kind == "quote"), ("", "")),
        *(entry.id, _stamp(decision, parent, entry.label, synonym_of)),
    ]


def _stamp(decision: str, *cells: str) -> str:
    digest = hashlib.sha256("\n".join(map(clean, cells)).encode()).hexdigest()[:8]
    return f"{decision or _UNDECIDED}-{digest}"


def _header(cells: Sequence[Sequence[str]], name: str) -> tuple[int, list[str]]:
    for top, line in enumerate(cells):
        if _is_header(line):
            header = [_heading(cell) for cell in line]
            for column in ("parent", "label", "decision"):
                if header.count(column) > 1:
                    raise InputError(f'{name} has two columns for "{column}". Remove or rename one.')
            return top, header
    raise InputError(f'{name} needs a header row with the columns "parent" and "label".')


def _is_header(line: Sequence[str]) -> bool:
    return {"parent", "label"} <= set(map(_heading, line))


def _holds_decisions(name: str, words: set[str]) -> bool:
    """Overlooking such a column would accept every row."""
    if _ASKS_FOR_DECISION.search(name):
        return bool(words) and words <= {*_CHOICES, "x", "pending"}
    return not words.isdisjoint(("reject", "rejected"))


def _heading(cell: str) -> str:
    heading = clean(cell.casefold().replace("_", " ").replace("-", " ")).strip("*:? ")
    # Overlooking "Decision (yes/no)" would accept every row.
    return "decision" if heading.startswith("decision (") else _OTHER_HEADINGS.get(heading, heading)


def _word(cell: str) -> str:
    return cell.strip().casefold().rstrip(".!")


def _choice(text: str, where: str) -> Choice:
    word = _word(text) or "undecided"
    if word not in _CHOICES:
        raise InputError(
            f'{where}: "{text}" is no decision. Write accept, reject or synonym, or leave it blank.'
        )
    return _CHOICES[word]

"""Read what was changed in a sheet as decisions."""

import re
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from taxograft.errors import InputError
from taxograft.formats.builder import clean
from taxograft.formats.tables.rows import WORKBOOKS
from taxograft.review.sheet_details import texts_of
from taxograft.review.sheet_matching import MatchedRows
from taxograft.review.sheet_rows import Row, exported_row, is_garbled, read_sheet_rows
from taxograft.taxonomy.hierarchy import PATH_SEPARATOR
from taxograft.taxonomy.labels import name_key
from taxograft.workspace.answers import MAX_TEXT_LENGTH, clean_label
from taxograft.workspace.board import Board, Entry
from taxograft.workspace.deciding import Answer, DecisionRequest, decide
from taxograft.workspace.entries import OWN
from taxograft.workspace.event_log import Statement
from taxograft.workspace.pending import LeftOut, some

_LOST_LETTERS = re.compile(r"\?\?|\ufffd|^\?|\w\?\w")


class SheetReading:
    """Rows that do not fit the file are listed in `left_out`; the rest still count."""

    def __init__(self, board: Board, path: Path) -> None:
        rows, self.notes = read_sheet_rows(path, board.taxonomy.language)
        self.left_out: list[LeftOut] = []
        self._board = board
        self._keeps_text = path.suffix.lower() in WORKBOOKS
        self._requests: dict[str, tuple[Row, DecisionRequest]] = {}
        self._matched = matched = MatchedRows(board, [self._mended(row) for row in rows], path.name)
        self._held: set[str] = set()
        """Names that a row has something to say of, which could not be recorded."""
        self._earlier: dict[str, list[Statement]] = defaultdict(list)
        """What sheets have said of each proposal."""
        for step in board.log.steps("decision"):
            for id, said in step.statements.items() if step.place.startswith("sheet:") else ():
                self._earlier[id].append(said)
        self._place = self._place_of(path)
        for row, reason in matched.unmatched:
            self._leave_out(row, reason)
        for id in (*matched.own, *matched.by_id):
            is_own = id in matched.own
            row = matched.own[id][0] if is_own else matched.by_id[id]
            try:
                if request := (self._own_request(id) if is_own else self._request(row, board.entry(id))):
                    self._requests[id] = row, request
            except InputError as error:
                self._leave_out(row, str(error))
        self.undecided_own_rows, self.already_there = len(matched.undecided), matched.already_there
        self.wholly_recorded = not (self.notes or self.undecided_own_rows)
        """Whether, but for what is left out, the workspace holds all that the sheet says."""
        self._name_missing_own_rows(path.name)

    @property
    def nothing_fits(self) -> bool:
        matched = self._matched
        return bool(self.left_out) and not (matched.own or matched.by_id or matched.already_there)

    def record(self, accept_above: float | None = None) -> None:
        """Then accept in bulk, but nothing of which a row says anything else."""
        board, requests = self._board, self._requests
        decide(
            board,
            Answer.parse({"decisions": [request for _, request in requests.values()]}),
            place=self._place,
            rows={id: row.digest for id, (row, _) in requests.items()},
            on_misfit=lambda id, error: self._leave_out(requests[id][0], str(error)),
        )
        free = {
            id for id, entry in board.entries.items() if self._held.isdisjoint((id, name_key(entry.label)))
        }
        decide(board, Answer.parse({"accept_above": accept_above}), place="bulk", among=free)

    def _place_of(self, path: Path) -> str:
        """A file that lacks some of its earlier decisions, and has others, is taken for another's copy."""
        board, name = self._board, f"sheet:{self._board.store.relative(path)}\t"
        last = board.log.last_step(name)
        place = last.place if last else name
        lacking, has_news = [], bool(self._matched.own)
        for id, row in self._matched.by_id.items():
            said = self._said_here(id, row, place)
            if not row.is_silent:
                has_news |= not said or said.row != row.digest
            elif said and said.decision:
                lacking.append(row.label)
        if not (lacking and has_news):
            return place
        self.notes.append(
            f"{path.name} seems to be another copy than before, so what that said of {some(lacking)} stays. "
            "Change it in the page or a new sheet."
        )
        return f"{name}{board.log.version}"

    def _said_here(self, id: str, row: Row, place: str) -> Statement | None:
        """What this row said when the sheet was last applied."""
        here = (said for said in reversed(self._earlier.get(id, ())) if said.place == place)
        return next((said for said in here if row.seen is None or said.seen <= row.seen < said.number), None)

    def _mended(self, row: Row) -> Row:
        """Without what a spreadsheet did to its cells."""
        if self._keeps_text or row.id not in self._board.entries:
            return row
        entry = self._board.entry(row.id)
        now, proposal = exported_row(self._board, entry), entry.proposal
        texts = {
            "label": (now.label, proposal.label),
            "parent": (now.parent, proposal.parent),
            "path": (now.path, PATH_SEPARATOR.join(proposal.path)),
            "synonym_of": (now.synonym_of,),
        }
        cells = {
            name: next((clean(t) for t in known if is_garbled(getattr(row, name), t)), None)
            for name, known in texts.items()
        }
        mended = replace(row, **{name: text for name, text in cells.items() if text})  # type: ignore[arg-type]
        said = texts_of(self._board.details(entry))
        restored = {name: said[name] for name, cell in row.texts if is_garbled(cell, said.get(name, cell))}
        mended = replace(mended, texts=tuple((dict(row.texts) | restored).items()))
        if row.label in map(clean, texts["label"]):
            return replace(mended, label=row.label)
        if cells["label"] and not mended.untouched:
            self.notes.append(
                f'Row {row.number}: kept "{mended.label}", which a spreadsheet seems to have turned into '
                f'"{row.label}". To rename it, use the page or an xlsx sheet.'
            )
        return mended

    def _own_request(self, id: str) -> DecisionRequest:
        row, target = self._matched.own[id]
        parent, concept = (None, target) if row.decision == "synonym" else (target, None)
        if row.decision == "reject":
            return DecisionRequest(id=id, decision="reject", label=row.label, parent=parent, seen=0)
        label = self._new_label(row)
        texts = {} if concept else self._edits(row, None)
        return DecisionRequest(
            id=id, decision="add", label=label, parent=parent, synonym_of=concept, texts=texts, seen=0
        )

    def _request(self, row: Row, entry: Entry) -> DecisionRequest | None:
        """None unless the row was changed, since it was exported or last applied."""
        before = self._said_here(entry.id, row, self._place)
        if row.untouched and not before:
            return None
        # Under another name, an old sheet's row makes a conflict, if there is a decision to contest.
        known = [before] if before else [] if entry.decision else self._earlier.get(entry.id, [])
        if said := next((said for said in reversed(known) if said.row == row.digest), None):
            if said.decision and said.decision != entry.decision and said not in entry.statements:
                since = entry.statements[-1]
                raise InputError(f"conflict: the row was applied before, and then {since}, which stands")
            return None
        seen = before.seen if before and row.exported and row.seen is None else self._seen(row, entry)
        if row.decision and not row.untouched:
            details = self._details(row, entry)
            decision = "synonym" if "synonym_of" in details else row.decision
            texts = self._edits(row, before) if decision == "accept" else {}
            return DecisionRequest(id=entry.id, decision=decision, texts=texts, seen=seen, **details)
        if row.exported and (row.path_edited or row.edits or row.stamp.partition("-")[2] not in row.exported):
            self._held.add(entry.id)
            self.notes.append(f'Row {row.number} ("{row.label}") was edited, but has no decision.')
        if before or row.was_decided:
            return DecisionRequest(id=entry.id, decision="undo", seen=seen)
        return None

    def _seen(self, row: Row, entry: Entry) -> int:
        """A row from the first release has no version, but its stamp may show what stands now."""
        if row.seen is not None:
            return row.seen
        return self._board.log.version if row.exported == exported_row(self._board, entry).stamp else 0

    def _details(self, row: Row, entry: Entry) -> dict[str, str]:
        if row.decision == "reject":
            return {}
        known = row.label in map(clean, (entry.label, entry.proposal.label))
        details = {"label": clean_label(row.label) if known else self._new_label(row)}
        if row.decision == "synonym":
            if not row.synonym_of:
                raise InputError('name the concept in the column "synonym of"')
            return details | {"synonym_of": row.synonym_of}
        if entry.proposal.synonym_of and row.synonym_of and not (row.parent_edited or row.path_edited):
            return details | {"synonym_of": row.synonym_of}
        if row.synonym_of and not (row.exported.startswith("synonym") or entry.proposal.synonym_of):
            raise InputError(
                '"synonym of" is filled in, so write synonym as the decision, or clear that cell'
            )
        if entry.proposal.synonym_of and row.exported:
            return details | {"parent": self._matched.parent(row)}
        return details | self._move(row, entry)

    def _move(self, row: Row, entry: Entry) -> dict[str, str]:
        if row.path_edited and not row.parent_edited:
            return {"parent": self._matched.parent(replace(row, parent=row.path))}
        if entry.parent_id and row.parent == clean(self._board.label(entry.parent_id)):
            return {}
        if row.parent == clean(entry.proposal.parent):
            return {"parent": entry.origin} if entry.origin else {}
        if (
            row.seen is not None
            and not row.parent_edited
            and not row.was_decided
            and not (entry.decision and entry.decision.target)
        ):
            return {}  # The parent has been renamed since.
        return {"parent": self._matched.parent(row)}

    def _edits(self, row: Row, before: Statement | None) -> dict[str, str]:
        """With the fields that this sheet changed when it was last applied, since it may change them back."""
        earlier = (
            {str(detail.field) for detail in before.decision.details} if before and before.decision else ()
        )
        edits = {name: text for name, text in row.texts if name in earlier} | row.edits
        for name, text in edits.items():
            if len(text) > MAX_TEXT_LENGTH:
                raise InputError(f'its "{name}" has more than {MAX_TEXT_LENGTH:,} characters')
            self._require_letters(text)
        return edits

    def _require_letters(self, text: str) -> None:
        if not self._keeps_text and _LOST_LETTERS.search(re.sub(r"\S+://\S+", "", text)):
            raise InputError("letters were lost when the sheet was saved. Save it as CSV UTF-8, or as xlsx")

    def _new_label(self, row: Row) -> str:
        self._require_letters(row.label)
        return clean_label(row.label)

    def _name_missing_own_rows(self, name: str) -> None:
        """A corrected row would otherwise bring its misspelt self along unnoticed."""
        for id, entry in self._board.entries.items():
            from_here = any(said.place == self._place for said in entry.statements)
            if (
                id.startswith(OWN)
                and from_here
                and entry.shown
                and entry.state == "accepted"
                and id not in self._matched.by_id
            ):
                self.notes.append(
                    f'"{entry.label}" is no longer in {name}, and is kept. Reject it to leave it out.'
                )

    def _leave_out(self, row: Row, reason: str) -> None:
        self._held |= {row.id} if row.id else {name_key(row.label)}
        self.left_out.append(LeftOut(row.parent, row.label, f"row {row.number}: {reason}"))

"""A taxonomy file together with its workspace's proposals."""

import hashlib
import tempfile
from collections.abc import Mapping
from pathlib import Path

from taxograft import formats
from taxograft.errors import InputError
from taxograft.formats.files import read_bytes
from taxograft.review.sheet import SheetReading
from taxograft.review.sheet_rows import sheet_cells
from taxograft.workspace.board import Board
from taxograft.workspace.output import write_pending
from taxograft.workspace.pending import PendingChanges
from taxograft.workspace.store import Store


class FileReview:
    def __init__(
        self,
        path: Path,
        store: Store,
        *,
        language: str | None = None,
        columns: Mapping[str, str] | None = None,
        encoding: str | None = None,
        id_range: str | None = None,
    ) -> None:
        """The file is read as the newest run read it, unless the options say otherwise."""
        self.path = path
        self.store = store
        options = store.reading_options(path)
        self._language = language or options["language"]
        self._columns = dict(columns or options["columns"])
        self._encoding = encoding or options["encoding"]
        self._id_range = id_range
        self._load()

    def require_runs(self) -> None:
        if not (self.store.runs() or self.board.entries):
            raise InputError(
                f"There are no proposals for {self.path} in {self.store.folder}. "
                "Run expand first, or name its workspace with --workspace."
            )

    def refresh(self) -> None:
        """Take in other processes' decisions and runs, and edits to the file."""
        if self._stamp() == self._loaded:
            self.board.refresh()
        else:
            self._load()

    def download(self, name: str) -> tuple[bytes, list[str]]:
        """The file with what is accepted, and its format's notes. This counts as a write."""
        with tempfile.TemporaryDirectory() as folder:
            out, pending = Path(folder) / name, PendingChanges.accepted(self.board)
            change = write_pending(self.board, self.source, pending, out, self._id_range, kept=False)
            return out.read_bytes(), list(dict.fromkeys(change.notes))

    def write_sheet(self, path: Path, *, dropped: bool = False) -> int:
        """Write a row for each proposal, and return how many."""
        if path.exists() and not self.store.recall(_replaceable(path)):
            raise InputError(
                f"{path} may hold work that is not in the workspace. Apply it, or name another sheet."
            )
        cells = sheet_cells(self.board, dropped=dropped)
        formats.write_rows(path, cells, self.path)
        self.store.remember(_replaceable(path), True)
        return len(cells) - 1

    def read_sheet(self, path: Path, accept_above: float | None = None) -> SheetReading:
        """Record the sheet's decisions, then accept what is undecided and scores at least `accept_above`."""
        reading = SheetReading(self.board, path)
        if reading.nothing_fits:
            raise InputError(f"No row of {path} fits {self.path}. The first is {reading.left_out[0]}")
        reading.record(accept_above)
        if reading.wholly_recorded and not reading.left_out:
            self.store.remember(_replaceable(path), True)
        return reading

    def _load(self) -> None:
        stamp = self._stamp()
        self.source = formats.read(
            self.path, language=self._language, columns=self._columns, encoding=self._encoding
        )
        self.board = Board(
            self.store,
            self.source.taxonomy,
            path=self.path,
            holds_synonyms=self.source.holds_synonyms,
            label_is_identity=self.source.label_is_identity,
        )
        self._loaded = stamp

    def _stamp(self) -> object:
        status = self.path.stat() if self.path.exists() else None
        return status and (status.st_mtime_ns, status.st_size, status.st_ino), self.store.runs()


def _replaceable(sheet: Path) -> str:
    """The name under which the store notes that a sheet with this content holds nothing new."""
    return f"sheet:{hashlib.sha256(read_bytes(sheet)).hexdigest()}"

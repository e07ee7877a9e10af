"""The workspace's SQLite file: its version, its transactions and its faults."""

import json
import os
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from importlib.resources import files
from pathlib import Path
from typing import Any

from taxograft.errors import WorkspaceError, fault_kind
from taxograft.permissions import restrict
from taxograft.workspace.migration import from_format_1

FORMAT_VERSION = 2
FILE_NAME = "workspace.sqlite"
_OURS = (FILE_NAME, "running", "study", "apply.lock")
_BUSY_SECONDS = 60


def is_damage(error: sqlite3.Error) -> bool:
    """As opposed to a file that is busy, full or read-only. SQLITE_ERROR is a missing table or column."""
    code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF
    return code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turn the faults of a workspace's file into one line."""
    try:
        yield
    except (sqlite3.IntegrityError, sqlite3.ProgrammingError):
        raise
    except sqlite3.DatabaseError as error:
        if is_damage(error):
            raise _damaged(path, error) from error
        busy = error.sqlite_errorcode & 0xFF == sqlite3.SQLITE_BUSY
        remedy = "Close the program that holds it" if busy else "Check the disk's free space and permissions"
        raise WorkspaceError(
            f"Cannot use {path}: {error}. {remedy}; finished work is kept, and the same command goes on."
        ) from error


def _damaged(path: Path, cause: object) -> WorkspaceError:
    return WorkspaceError(
        f"{path} is damaged ({' '.join(str(cause).split())[:80]}) and was left as it is. "
        "Restore it, or name another with --workspace."
    )


def read_meta(folder: Path, *patterns: str) -> dict[str, Any]:
    """Remembered values of a workspace of any format, which is left as it is."""
    path = folder / FILE_NAME
    query = f"SELECT name, value FROM meta WHERE {' OR '.join(['name GLOB ?'] * len(patterns))}"
    with explained(path), closing(sqlite3.connect(path, timeout=_BUSY_SECONDS)) as db:
        return {name: json.loads(value) for name, value in db.execute(query, patterns)}


def path_from(folder: Path, path: Path) -> str:
    """Relative, except to another drive on Windows."""
    try:
        return os.path.relpath(path.resolve(), folder)
    except ValueError:
        return str(path.resolve())


class Database:
    """Connects for each transaction, so that any thread or process may use it."""

    def __init__(self, folder: Path | str) -> None:
        self.folder = Path(folder)
        self.path = self.folder / FILE_NAME
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise fault_kind(error)(
                f"Cannot make the workspace {self.folder}: {error.strerror}. Name another with --workspace."
            ) from None
        with self.reading() as db:
            version = db.execute("PRAGMA user_version").fetchone()[0]
        if version > FORMAT_VERSION:
            raise WorkspaceError(f"{self.path} was written by a newer taxograft. Upgrade taxograft.")
        if version < FORMAT_VERSION:
            restrict(self.path, self.folder.parent / FILE_NAME)  # A study's is inside its taxonomy's.
            self._upgrade()

    def relative(self, path: Path) -> str:
        """How the record names a file, so that a project folder can be moved or copied with its workspace."""
        return path_from(self.folder.resolve(), path)

    def restrict_to_readers_of(self, *sources: Path) -> None:
        """A named folder that holds other things too is the user's to manage."""
        is_ours = all(path.name.startswith(_OURS) for path in self.folder.iterdir())
        for path in (self.folder, *self.folder.rglob("*")) if is_ours else (self.path,):
            for source in sources:
                restrict(path, source)

    def check(self) -> None:
        """Read every page, so that nothing is added to a file that is damaged elsewhere."""
        with self.reading() as db:
            verdict = db.execute("PRAGMA quick_check(1)").fetchone()[0]
        if verdict != "ok":
            raise _damaged(self.path, verdict.removeprefix("*** in database main ***"))

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        try:
            with (
                explained(self.path),
                closing(sqlite3.connect(self.path, timeout=_BUSY_SECONDS, isolation_level=None)) as db,
            ):
                yield db
        except (json.JSONDecodeError, zlib.error) as error:
            raise _damaged(self.path, error) from error

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        with self.reading() as db:
            db.execute("BEGIN IMMEDIATE")
            yield db
            db.execute("COMMIT")

    def _upgrade(self) -> None:
        """Create the tables, or migrate them, in one transaction."""
        schema = files("taxograft.workspace").joinpath("schema.sql").read_text(encoding="utf-8")
        with self.writing() as db:
            version = db.execute("PRAGMA user_version").fetchone()[0]
            if version == 0 and db.execute("SELECT 1 FROM sqlite_master").fetchone():
                raise _damaged(self.path, "it holds another program's tables")
            for statement in schema.split(";\n"):
                db.execute(statement)
            if version == 1:
                from_format_1(db)
            db.execute(f"PRAGMA user_version = {FORMAT_VERSION}")

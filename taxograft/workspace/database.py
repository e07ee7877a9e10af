"""The workspace's SQLite file: its version, its transactions and its faults."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from importlib.resources import files
from pathlib import Path

from taxograft.errors import InputError, WorkspaceError

FORMAT_VERSION = 1
FILE_NAME = "workspace.sqlite"
_BUSY_SECONDS = 60


class Database:
    """Connects for each transaction, so that any thread or process may use it."""

    def __init__(self, folder: Path | str) -> None:
        self.folder = Path(folder)
        self.path = self.folder / FILE_NAME
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(
                f"Cannot make the workspace {self.folder}: {error.strerror}. Name another with --workspace."
            ) from None
        with self.reading() as db:
            version = db.execute("PRAGMA user_version").fetchone()[0]
        if version > FORMAT_VERSION:
            raise WorkspaceError(f"{self.path} was written by a newer taxograft. Upgrade taxograft.")
        if version == 0:
            self._create()

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        try:
            with closing(sqlite3.connect(self.path, timeout=_BUSY_SECONDS, isolation_level=None)) as db:
                yield db
        except (sqlite3.IntegrityError, sqlite3.ProgrammingError):
            raise
        except sqlite3.OperationalError as error:
            raise WorkspaceError(
                f"Cannot use {self.path}: {error}. Finished work is kept; mend that and run again."
            ) from error
        except sqlite3.DatabaseError as error:
            raise WorkspaceError(
                f"{self.path} is damaged ({error}) and was left as it is. Restore it, or use --workspace."
            ) from error

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        with self.reading() as db:
            db.execute("BEGIN IMMEDIATE")
            yield db
            db.execute("COMMIT")

    def _create(self) -> None:
        schema = files("taxograft.workspace").joinpath("schema.sql").read_text(encoding="utf-8")
        with self.writing() as db:
            if db.execute("PRAGMA user_version").fetchone()[0] == 0:
                for statement in schema.split(";\n"):
                    db.execute(statement)
                db.execute(f"PRAGMA user_version = {FORMAT_VERSION}")

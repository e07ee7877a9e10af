"""Values kept in the user's cache. Losing them costs time, never a run."""

import hashlib
import json
import sqlite3
from collections.abc import Callable, Iterable, Mapping
from contextlib import closing, suppress
from dataclasses import dataclass
from typing import Any

from taxograft.folders import cache_folder
from taxograft.workspace.database import is_damage

_BUSY_SECONDS = 60


def key_of(*parts: Any) -> bytes:
    return hashlib.sha256(repr(parts).encode()).digest()[:16]


@dataclass(frozen=True)
class Memory:
    name: str
    encode: Callable[[Any], str | bytes] = json.dumps
    decode: Callable[[bytes], Any] = json.loads
    """Raises ValueError for a damaged value, which then counts as missing."""

    def recall(self, keys: Iterable[bytes]) -> dict[bytes, Any]:
        found: dict[bytes, Any] = {}

        def read(db: sqlite3.Connection) -> None:
            db.text_factory = bytes
            db.execute("BEGIN")
            for key in keys:
                for _, value in db.execute(f"SELECT * FROM {self.name} WHERE key = ?", (key,)):
                    with suppress(ValueError, TypeError):
                        found[key] = self.decode(value)

        self._transact(read)
        return found

    def remember(self, values: Mapping[bytes, Any]) -> None:
        if rows := [(key, self.encode(value)) for key, value in values.items()]:
            self._transact(lambda db: db.executemany(f"REPLACE INTO {self.name} VALUES (?, ?)", rows))

    def _transact(self, work: Callable[[sqlite3.Connection], object]) -> None:
        """A damaged file is started afresh. One that is full or read-only is done without."""
        with suppress(OSError):
            path = cache_folder(self.name) / f"{self.name}-1.sqlite"
            for _ in range(2):
                try:
                    with closing(sqlite3.connect(path, timeout=_BUSY_SECONDS)) as db, db:
                        db.execute(f"CREATE TABLE IF NOT EXISTS {self.name} (key BLOB PRIMARY KEY, value)")
                        work(db)
                    return
                except sqlite3.DatabaseError as error:
                    if not is_damage(error):
                        return
                    path.unlink()

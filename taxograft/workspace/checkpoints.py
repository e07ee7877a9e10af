"""Where a run stands within its wave, kept by LangGraph's SQLite checkpointer."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import ChannelVersions, Checkpoint, CheckpointMetadata
from langgraph.checkpoint.sqlite import SqliteSaver

from taxograft.workspace.database import explained


class LatestCheckpoint(SqliteSaver):
    """Keeps one checkpoint, so that the file stays the size of one wave however long the run."""

    path: Path

    def put(
        self,
        config: RunnableConfig,
        checkpoint: Checkpoint,
        metadata: CheckpointMetadata,
        new_versions: ChannelVersions,
    ) -> RunnableConfig:
        if "failures" in checkpoint["channel_values"]:
            return config  # The run's whole output, which the store holds already.
        with explained(self.path):
            saved = super().put(config, checkpoint, metadata, new_versions)
            with self.cursor() as cursor:
                cursor.execute("DELETE FROM checkpoints WHERE checkpoint_id != ?", (checkpoint["id"],))
        return saved

    def put_writes(self, *args: Any, **kwargs: Any) -> None:
        """These matter only where steps run side by side. Ours do not, so the checkpoint has them."""


@contextmanager
def checkpointer(path: Path) -> Iterator[LatestCheckpoint]:
    """For one process at a time. The file goes when the run ends, or if it cannot be read."""
    if not _is_readable(path):
        _remove(path)
    with explained(path), _opened(path) as saver:
        yield saver
    _remove(path)


@contextmanager
def _opened(path: Path) -> Iterator[LatestCheckpoint]:
    with closing(sqlite3.connect(path, check_same_thread=False)) as db:
        saver = LatestCheckpoint(db)
        saver.path = path
        saver.setup()
        db.execute("PRAGMA synchronous = NORMAL")
        yield saver


def _is_readable(path: Path) -> bool:
    try:
        with _opened(path) as saver:
            list(saver.list(None))
            return bool(saver.conn.execute("PRAGMA quick_check").fetchone() == ("ok",))
    except (sqlite3.Error, ValueError, NotImplementedError):
        return False


def _remove(path: Path) -> None:
    for ending in ("-wal", "-shm", ""):
        path.with_name(path.name + ending).unlink(missing_ok=True)

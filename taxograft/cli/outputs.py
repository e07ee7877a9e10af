"""Default output files, of which one that the user has edited is never replaced."""

import hashlib
from itertools import count
from pathlib import Path

from taxograft.workspace.location import output_key
from taxograft.workspace.store import Store


def default_output(store: Store, source: Path, word: str) -> Path:
    """`NAME.WORD.EXT` in the current folder, or `NAME.WORD-2.EXT` and so on if that is not ours."""
    numbers = (f"-{number}" if number > 1 else "" for number in count(1))
    paths = (Path(f"{source.stem}.{word}{number}{source.suffix}") for number in numbers)
    return next(
        path for path in paths if not path.exists() or store.recall(output_key(path)) == _digest(path)
    )


def record_output(store: Store, path: Path) -> None:
    store.remember(output_key(path), _digest(path))


def _digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest() if path.is_file() else ""

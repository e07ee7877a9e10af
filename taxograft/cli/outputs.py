"""Where a command writes. A default output that the user has edited is never replaced."""

import hashlib
from itertools import count
from pathlib import Path

from taxograft.errors import InputError
from taxograft.workspace.location import local_workspace, output_key
from taxograft.workspace.store import Store


def open_store(file: Path, workspace: Path | None) -> Store:
    """The workspace of a taxonomy file. None is made for a mistyped name."""
    if not file.is_file():
        raise InputError(f"There is no file {file}. Check its name and folder.")
    return Store(local_workspace(file, workspace))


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

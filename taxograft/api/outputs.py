"""Where a command writes. A default output that the user has edited is never replaced."""

from itertools import count
from pathlib import Path

from taxograft.errors import InputError
from taxograft.workspace.location import is_untouched_output, local_workspace
from taxograft.workspace.store import Store


def open_store(file: Path, workspace: Path | None) -> Store:
    """The workspace of a taxonomy file. None is made for a mistyped name."""
    if not file.is_file():
        raise InputError(f"There is no file {file}. Check its name and folder.")
    return Store(local_workspace(file, workspace))


def default_output(store: Store | None, source: Path, word: str, folder: Path = Path()) -> Path:
    """`NAME.WORD.EXT` in the folder, or `NAME.WORD-2.EXT` and so on if that is not ours."""
    numbers = (f"-{number}" if number > 1 else "" for number in count(1))
    paths = (folder / f"{source.stem}.{word}{number}{source.suffix}" for number in numbers)
    return next(path for path in paths if not path.exists() or (store and is_untouched_output(store, path)))

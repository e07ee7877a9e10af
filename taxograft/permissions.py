"""What is made from a file is no more readable than that file."""

import os
import stat
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path


def restrict(path: Path, like: Path) -> None:
    """Close a file or folder to whoever cannot read `like`, as far as we may change it."""
    with suppress(OSError):
        model, own = like.stat(), path.stat()
        if model.st_mode & stat.S_IROTH:
            return
        closed = stat.S_IRWXO
        if not model.st_mode & stat.S_IRGRP or not give_to(path, own.st_uid, model.st_gid):
            closed |= stat.S_IRWXG
        if own.st_mode & closed:
            path.chmod(stat.S_IMODE(own.st_mode) & ~closed)


def files_among(inputs: Iterable[object]) -> Iterator[Path]:
    """The files and folders that these name, in lists too, and the files in those folders."""
    for given in inputs:
        if isinstance(given, list | tuple):
            yield from files_among(given)
        elif isinstance(given, Path | str) and os.access(str(given).replace("\0", ""), os.F_OK):
            yield from (Path(given), *Path(given).rglob("*"))


def give_to(path: Path, user: int, group: int) -> bool:
    """False if that is not allowed."""
    own = path.stat()
    try:
        if (own.st_uid, own.st_gid) != (user, group):
            os.chown(path, user, group)
    except OSError:
        return False
    return True

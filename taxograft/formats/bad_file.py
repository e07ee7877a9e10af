"""Faults in a file's content, which a reader raises without knowing the file's name."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from taxograft.errors import InputError


class BadFileError(Exception):
    """What is wrong with a file's content. `naming` adds which file it is."""

    def __init__(self, cause: str, line: int | None = None) -> None:
        super().__init__(cause)
        self.line = line


@contextmanager
def naming(path: Path | str) -> Iterator[None]:
    try:
        yield
    except BadFileError as error:
        place = f"{path}, line {error.line}" if error.line else path
        raise InputError(f"{place}: {' '.join(str(error).split())}") from None

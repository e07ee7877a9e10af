"""Bytes and text on disk."""

import codecs
import os
import re
import secrets
import shutil
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path

from taxograft.errors import InputError, fault_kind
from taxograft.formats.limits import MAX_FILE_BYTES

Edit = tuple[int, int, str]
"""Replace the text between two offsets. Line ends are given as "\\n"."""

_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_LINE_END = re.compile(r"\r\n?|\n")
_ENCODINGS = ["utf-8", "windows-1252"]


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


@dataclass(frozen=True)
class TextFile:
    """Text, and what it takes to save it again as it was."""

    text: str
    encoding: str = "utf-8"
    has_bom: bool = False

    @classmethod
    def decode(cls, data: bytes) -> "TextFile":
        from bs4 import UnicodeDammit

        if not data.removeprefix(codecs.BOM_UTF8):
            return cls("")
        # This goes by the mark, then tries each in turn. Statistical detectors misread short UTF-8.
        decoded = UnicodeDammit(data, user_encodings=_ENCODINGS)
        text, encoding, marked = (
            decoded.unicode_markup,
            decoded.original_encoding,
            decoded.detector.sniffed_encoding,
        )
        if text is None or "\0" in text or encoding not in ([marked] if marked else _ENCODINGS):
            raise BadFileError("this is not plain text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8.")
        return cls(text, str(encoding), has_bom=bool(marked))

    @cached_property
    def newline(self) -> str:
        found = _LINE_END.search(self.text)
        return found[0] if found else "\n"

    def lines(self) -> list[str]:
        """With their ends. Unlike `str.splitlines`, this breaks only where an editor would."""
        return _LINE.findall(self.text)

    def first_lines(self, count: int) -> list[str]:
        """Enough to tell a format by: without their ends, and without blank ones."""
        lines = (line[0].rstrip() for line in _LINE.finditer(self.text))
        return list(islice(filter(None, lines), count))

    def line_at(self, offset: int) -> int:
        return len(_LINE_END.findall(self.text, 0, offset)) + 1

    def edited(self, edits: Iterable[Edit], notes: list[str]) -> bytes:
        """Edits at one offset are made in the order given."""
        pieces, done = [], 0
        for start, end, new in sorted(edits, key=lambda edit: edit[:2]):
            pieces += [self.text[done:start], new.replace("\n", self.newline)]
            done = end
        text = "\ufeff" * self.has_bom + "".join(pieces) + self.text[done:]
        try:
            return text.encode(self.encoding)
        except UnicodeEncodeError as error:
            notes.append(f'Saved as UTF-8, because the file\'s encoding has no "{text[error.start]}".')
            return text.encode("utf_8_sig")

    def insertions(self, after: Mapping[int, Sequence[str]]) -> list[Edit]:
        """Edits that put new lines after the lines with these indexes."""
        edits, offset = [], 0
        for index, line in enumerate(self.lines()):
            offset += len(line)
            if new := after.get(index):
                block = "\n".join(new)
                edits.append((offset, offset, block + "\n" if line[-1] in "\r\n" else "\n" + block))
        return edits


def read_bytes(path: Path) -> bytes:
    try:
        if path.is_dir():
            raise InputError(f"{path} is a folder. Give a file.")
        if path.stat().st_size > MAX_FILE_BYTES:
            raise InputError(f"{path} is larger than {MAX_FILE_BYTES >> 30} GB, the limit. Split it.")
        return path.read_bytes()
    except FileNotFoundError:
        raise InputError(f"There is no file {path}. Check its name and folder.") from None
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None


def read_text(path: Path | str) -> str:
    """The text of a file in UTF-8, UTF-16 or Windows-1252, with "\\n" for line ends."""
    with naming(path):
        return _LINE_END.sub("\n", TextFile.decode(read_bytes(Path(path))).text)


def check_writable(path: Path) -> None:
    if path.is_dir():
        raise InputError(f"{path} is a folder. Give a file name for the output.")
    if not path.parent.is_dir():
        raise InputError(f"There is no folder {path.parent} to write {path.name} in. Create it first.")
    if not os.access(path.parent, os.W_OK) or (path.exists() and not os.access(path, os.W_OK)):
        raise InputError(f"Cannot write {path}: it is read-only. Choose another output.")


def write_atomically(path: Path | str, data: bytes) -> None:
    """The file is afterwards whole and new, or as it was. It keeps its permissions and links to it."""
    check_writable(Path(path))
    target = Path(path).resolve()
    draft = target.with_name(f".taxograft-{secrets.token_hex(6)}.tmp")
    try:
        with draft.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        with suppress(FileNotFoundError):
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        raise fault_kind(error)(f"Cannot write {path}: {error.strerror}.") from None
    finally:
        draft.unlink(missing_ok=True)

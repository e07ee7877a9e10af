"""The text of documents: plain text, Markdown, HTML, PDF, DOCX, JSON Lines, and folders of them."""

import json
import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from taxograft.errors import InputError
from taxograft.formats.bad_file import BadFileError
from taxograft.formats.files import read_bytes, read_text
from taxograft.formats.rich_text import READERS
from taxograft.taxonomy.cleaning import well_formed

_TEXT_FIELDS = ("text", "content", "context", "body", "page_content", "abstract")
_LINES = (".jsonl", ".ndjson")
_PLAIN = (".txt", ".text", ".md", ".markdown", ".rst")
SUFFIXES = (*_PLAIN, *_LINES, *READERS)


@dataclass(frozen=True)
class Document:
    id: str
    text: str = ""
    error: str = ""
    """Why it could not be read."""


def read_documents(given: Path | str, locate: Callable[[Path | str], Path] = Path) -> Iterator[Document]:
    """A file's documents, or a folder's. `locate` may refuse a path, by raising InputError."""
    path = locate(given)
    if not path.exists():
        raise InputError(f"There is no file or folder {given}. Check its name.")
    for inside in _files_in(path) if path.is_dir() else [Path()]:
        name = well_formed((Path(given) / inside).as_posix())
        try:
            yield from _read_file(locate(path / inside), name)
        except (InputError, BadFileError) as error:
            yield Document(name, error=str(error).removeprefix(f"{path / inside}: "))


def document_of(data: Any, default_id: str) -> Document:
    """From a JSON value: text, or an object with its text under a usual name."""
    fields = data if isinstance(data, dict) else {"text": data}
    id = str(fields.get("id", default_id))
    text = next((fields[name] for name in _TEXT_FIELDS if isinstance(fields.get(name), str)), None)
    if text is None:
        return Document(id, error=f"it has no text under any of: {', '.join(_TEXT_FIELDS)}.")
    return Document(well_formed(id), well_formed(text))


def _files_in(folder: Path) -> Iterator[Path]:
    """Those of a known format, in order, outside hidden folders and workspaces."""
    for root, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if name[0] != "." and not name.endswith(".taxograft"))
        for name in sorted(names):
            if Path(name).suffix.lower() in SUFFIXES and not name.startswith((".", "~$")):
                yield Path(root, name).relative_to(folder)


def _read_file(path: Path, name: str) -> Iterator[Document]:
    suffix = path.suffix.lower()
    if suffix in _LINES:
        for number, line in enumerate(read_text(path).split("\n"), 1):
            if line.strip():
                yield _from_line(line, name, number)
    elif suffix in READERS:
        yield Document(name, well_formed(READERS[suffix](read_bytes(path))))
    else:
        yield Document(name, read_text(path))


def _from_line(line: str, name: str, number: int) -> Document:
    try:
        document = document_of(json.loads(line), str(number))
    except (ValueError, RecursionError):
        return Document(f"{name}#{number}", error="this line is not JSON.")
    return Document(f"{name}#{document.id}", document.text, document.error)

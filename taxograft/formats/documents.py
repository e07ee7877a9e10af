"""The text of documents: plain text, Markdown, HTML, PDF, DOCX, JSON Lines, and folders of them."""

import io
import json
import logging
import os
import re
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from taxograft.errors import InputError
from taxograft.formats.files import BadFileError, read_bytes, read_text
from taxograft.formats.limits import MAX_FILE_BYTES, MAX_ZIP_RATIO

_TEXT_FIELDS = ("text", "content", "context", "body", "page_content", "abstract")
_LINES = (".jsonl", ".ndjson")
_PLAIN = (".txt", ".text", ".md", ".markdown", ".rst")
_BLOCKS = "p div section article blockquote dd dt dl tr table ul ol figcaption title"
_NOT_CONTENT = "script style template noscript nav svg pre"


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
        name = (Path(given) / inside).as_posix().encode(errors="replace").decode()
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
    return Document(_well_formed(id), _well_formed(text))


def _files_in(folder: Path) -> Iterator[Path]:
    """Those of a known format, in order, outside hidden folders and workspaces."""
    for root, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if name[0] != "." and not name.endswith(".taxograft"))
        for name in sorted(names):
            if Path(name).suffix.lower() in (*_PLAIN, *_LINES, *_READERS) and not name.startswith(
                (".", "~$")
            ):
                yield Path(root, name).relative_to(folder)


def _read_file(path: Path, name: str) -> Iterator[Document]:
    suffix = path.suffix.lower()
    if suffix in _LINES:
        for number, line in enumerate(read_text(path).split("\n"), 1):
            if line.strip():
                yield _from_line(line, name, number)
    elif suffix in _READERS:
        yield Document(name, _well_formed(_READERS[suffix](read_bytes(path))))
    else:
        yield Document(name, read_text(path))


def _from_line(line: str, name: str, number: int) -> Document:
    try:
        document = document_of(json.loads(line), str(number))
    except (ValueError, RecursionError):
        return Document(f"{name}#{number}", error="this line is not JSON.")
    return Document(f"{name}#{document.id}", document.text, document.error)


def _well_formed(text: str) -> str:
    """JSON and PDF can hold half of a surrogate pair, which no file can."""
    return text.encode(errors="replace").decode()


def _html_text(data: bytes) -> str:
    """Headings and list items are marked as in Markdown."""
    from bs4 import BeautifulSoup, UnicodeDammit

    markup = UnicodeDammit(data, user_encodings=["utf-8"], is_html=True).unicode_markup or ""
    if "\0" in markup:
        raise BadFileError("this is not HTML.")
    page = BeautifulSoup(re.sub(r"\s+", " ", markup) + "<p>", "html.parser")
    for tag in page.find_all(_NOT_CONTENT.split()):
        tag.extract()
    for names, before, after in (
        (_BLOCKS, "\n\n", "\n\n"),
        ("h1 h2 h3 h4 h5 h6", "\n\n# ", "\n\n"),
        ("li", "\n- ", ""),
        ("td th", "| ", " "),
        ("br", "\n", ""),
    ):
        for tag in page.find_all(names.split()):
            tag.insert(0, before)
            tag.append(after)
    text = re.sub(r" *\n *", "\n", re.sub(" +", " ", page.get_text()))
    return re.sub(r"\n{3,}", "\n\n", re.sub(r"^-\n+", "- ", text, flags=re.MULTILINE)).strip()


def _pdf_text(data: bytes) -> str:
    from pypdf import PdfReader

    logging.getLogger("pypdf").setLevel(logging.ERROR)
    try:
        text = "\n".join(page.extract_text() for page in PdfReader(io.BytesIO(data)).pages)
    except Exception as error:  # A damaged PDF raises almost any kind.
        raise BadFileError(f"this PDF is damaged or locked ({error}).") from None
    if not text.strip():
        raise BadFileError("this PDF has no text. If it is a scan, run OCR on it first.")
    return text


def _docx_text(data: bytes) -> str:
    import docx
    from docx.table import Table

    try:
        unpacked = sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist())
        if unpacked > min(MAX_FILE_BYTES, MAX_ZIP_RATIO * len(data) + (1 << 24)):
            raise ValueError("it unpacks to more than the limit")
        blocks = []
        for block in docx.Document(io.BytesIO(data)).iter_inner_content():
            if isinstance(block, Table):
                blocks += ["| " + " | ".join(cell.text for cell in row.cells) for row in block.rows]
            elif block.text.strip():
                style = (block.style and block.style.name) or ""
                listed = style.startswith("List") or bool(block._p.xpath("w:pPr/w:numPr"))
                blocks.append(
                    ("# " if style.startswith(("Heading", "Title")) else "- " * listed) + block.text
                )
    except Exception as error:  # As with PDF: the zip, XML and document layers each raise their own.
        raise BadFileError(f"this is not a readable DOCX file ({error}).") from None
    return "\n\n".join(blocks)


_READERS: dict[str, Callable[[bytes], str]] = {
    ".html": _html_text,
    ".htm": _html_text,
    ".xhtml": _html_text,
    ".pdf": _pdf_text,
    ".docx": _docx_text,
}

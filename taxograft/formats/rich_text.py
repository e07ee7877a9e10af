"""The text of HTML, PDF and DOCX files."""

import io
import logging
import re
from collections.abc import Callable, Iterator
from typing import Any

from taxograft.formats.bad_file import BadFileError
from taxograft.formats.limits import unpacks_too_far

_NOT_CONTENT = frozenset({"script", "style", "template", "noscript", "nav", "svg", "pre", "del"})
_BLOCKS = "p div section article main aside header footer blockquote dd dt dl tr table caption ul ol"
_MARKS = {
    **dict.fromkeys(
        f"{_BLOCKS} figure figcaption details summary address hr title".split(), ("\n\n", "\n\n")
    ),
    **{f"h{level}": ("\n\n# ", "\n\n") for level in range(1, 7)},
    **dict.fromkeys(("td", "th"), ("| ", " ")),
    "li": ("\n- ", ""),
    "br": ("\n", ""),
}
_WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_WORD_MARKS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-", "p": " "}
_WORD_MARKS |= {"tr": "\n\n", "tc": " | "}
# Settings, tracked deletions, and the second copy of a text box.
_WORD_UNSHOWN = frozenset({"pPr", "sdtPr", "del", "moveFrom", "Fallback"})


class _Marked:
    """Hears the parser's events, so that no depth of unclosed tags costs more than its length."""

    def __init__(self) -> None:
        self._parts: list[str] = []
        self._hidden = 0

    def start(self, tag: str, attributes: object) -> None:
        self._hidden += tag in _NOT_CONTENT
        self._add(_MARKS.get(tag, ("", ""))[0])

    def end(self, tag: str) -> None:
        self._add(_MARKS.get(tag, ("", ""))[1])
        self._hidden -= tag in _NOT_CONTENT

    def data(self, text: str) -> None:
        self._add(re.sub(r"\s+", " ", text))

    def close(self) -> str:
        return _tidy("".join(self._parts))

    def _add(self, text: str) -> None:
        if not self._hidden:
            self._parts.append(text)


def _tidy(text: str) -> str:
    text = re.sub(r" ?\n ?", "\n", re.sub(" +", " ", text))
    return re.sub(r"\n{3,}", "\n\n", re.sub(r"^-\n+", "- ", text, flags=re.MULTILINE)).strip()


def _html_text(data: bytes) -> str:
    """Headings and list items are marked as in Markdown."""
    from bs4 import UnicodeDammit
    from lxml import etree

    markup = UnicodeDammit(data, user_encodings=["utf-8"], is_html=True).unicode_markup or ""
    if "\0" in markup:
        raise BadFileError("this is not HTML.")
    parser = etree.HTMLParser(target=_Marked(), huge_tree=True)
    parser.feed(markup or " ")
    return str(parser.close())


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
    """As Word shows it with every tracked change accepted; then its footnotes and endnotes."""
    import docx
    from docx.oxml import parse_xml

    try:
        if unpacks_too_far(data):
            raise ValueError("it unpacks to more than the limit")
        document = docx.Document(io.BytesIO(data))
        styles = {style.style_id: style.name or "" for style in document.styles}
        links = (link for link in document.part.rels.values() if link.reltype.endswith("notes"))
        parts = [document.element, *(parse_xml(link.target_part.blob) for link in links)]
        return _tidy("".join(text for part in parts for text in _shown(part, styles)))
    except Exception as error:  # As with PDF: the zip, XML and document layers each raise their own.
        raise BadFileError(f"this is not a readable DOCX file ({error}).") from None


def _shown(element: Any, styles: dict[str, str], in_cell: bool = False) -> Iterator[str]:
    """Whatever an element wraps is read, since converters that list the wrappers each miss some."""
    name = str(element.tag).rpartition("}")[2]
    if name in _WORD_UNSHOWN or element.find(f"{_WORD}rPr/{_WORD}vanish") is not None:
        return
    if name == "p" and not in_cell:
        own = element.find(f"{_WORD}pPr/{_WORD}pStyle")
        style = "" if own is None else styles.get(own.get(f"{_WORD}val"), "")
        listed = style.startswith("List") or element.find(f"{_WORD}pPr/{_WORD}numPr") is not None
        yield "\n\n" + ("# " if style.startswith(("Heading", "Title")) else "- " * listed)
    yield element.text or "" if name == "t" else _WORD_MARKS.get(name, "")
    for child in element:
        yield from _shown(child, styles, in_cell or name == "tc")


READERS: dict[str, Callable[[bytes], str]] = {
    ".html": _html_text,
    ".htm": _html_text,
    ".xhtml": _html_text,
    ".pdf": _pdf_text,
    ".docx": _docx_text,
}

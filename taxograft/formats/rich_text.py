"""The text of HTML, PDF and DOCX files."""

import io
import logging
import re
from collections.abc import Callable

from taxograft.formats.bad_file import BadFileError
from taxograft.formats.limits import unpacks_too_far

_BLOCKS = "p div section article blockquote dd dt dl tr table ul ol figcaption title"
_NOT_CONTENT = "script style template noscript nav svg pre"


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
        if unpacks_too_far(data):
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


READERS: dict[str, Callable[[bytes], str]] = {
    ".html": _html_text,
    ".htm": _html_text,
    ".xhtml": _html_text,
    ".pdf": _pdf_text,
    ".docx": _docx_text,
}

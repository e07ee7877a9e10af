"""The text that is read from HTML and Word files."""

import io

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from taxograft.formats.rich_text import READERS


def run(text, tag="t"):
    return f'<w:r><w:{tag} xml:space="preserve">{text}</w:{tag}></w:r>'


def table(cell):
    return f"<w:tbl><w:tr><w:tc>{cell}</w:tc></w:tr></w:tbl>"


@pytest.mark.parametrize(
    "body",
    [
        f"<w:p>{run('A whale is ')}<w:ins>{run('not ')}</w:ins>{run('a fish.')}</w:p>",
        f"<w:p>{run('A whale is not a ')}<w:del>{run('big ', 'delText')}</w:del>{run('fish.')}</w:p>",
        f"<w:p>{run('A whale is ')}<w:moveTo>{run('not ')}</w:moveTo>{run('a fish.')}</w:p>",
        f"<w:p>{run('A whale is not ')}<w:moveFrom>{run('not ')}</w:moveFrom>{run('a fish.')}</w:p>",
        f"<w:p>{run('A whale is ')}<w:sdt><w:sdtContent>{run('not a fish.')}</w:sdtContent></w:sdt></w:p>",
        f"<w:p>{run('A whale is ')}<w:fldSimple>{run('not ')}</w:fldSimple>{run('a fish.')}</w:p>",
        f"<w:p>{run('A whale is ')}<w:smartTag>{run('not ')}</w:smartTag>{run('a fish.')}</w:p>",
        f"<w:p>{run('A whale is ')}<w:customXml>{run('not ')}</w:customXml>{run('a fish.')}</w:p>",
        f"<w:sdt><w:sdtContent><w:p>{run('A whale is not a fish.')}</w:p></w:sdtContent></w:sdt>",
        table(table(f"<w:p>{run('A whale is not a fish.')}</w:p>") + "<w:p/>"),
    ],
)
def test_a_word_file_is_read_as_word_shows_it(body):
    document = docx.Document()
    document.element.body.insert(0, parse_xml(f"<w:body {nsdecls('w')}>{body}</w:body>")[0])
    document.save(data := io.BytesIO())
    assert READERS[".docx"](data.getvalue()).strip("|\n ") == "A whale is not a fish."


@pytest.mark.parametrize("opening", ["<li>", "<p>", "<div>", "<font><br>", "<tr><td>", "<dd>"])
def test_no_number_of_unclosed_tags_loses_text(opening):
    page = "".join(f"{opening}item{number}" for number in range(20_000))
    assert READERS[".html"](page.encode()).count("item") == 20_000


def test_html_keeps_its_structure_and_leaves_out_what_is_not_prose():
    page = (
        b"<h2>Boats</h2><nav><a>Home</nav>Kinds &amp; <del>no </del>uses:<ul><li><p>Ca<b>noe</b><li>Punt</ul>"
    )
    assert READERS[".html"](page) == "# Boats\n\nKinds & uses:\n\n- Canoe\n\n- Punt"

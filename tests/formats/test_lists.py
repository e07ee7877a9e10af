"""Items and terms in a bare list that was saved as a table."""

from pathlib import Path

from taxograft.formats.items import ItemsFile
from taxograft.formats.term_list import read_terms
from tests.formats.samples import save


def test_items_without_a_header_may_end_in_a_blank_line():
    assert [row.text for row in ItemsFile(save("t.csv", "red shoes\nblue hat\n\n")).rows] == [
        "red shoes",
        "blue hat",
    ]


def test_a_term_keeps_its_commas():
    terms = ["Tea", "Nuts, salted", "1,000 piece puzzles", "Rye"]
    assert list(read_terms(Path(save("t.csv", "\n".join(terms))))) == terms

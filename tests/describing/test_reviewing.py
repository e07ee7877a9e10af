"""Drafts in the sheet and the page."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

import taxograft
from taxograft import formats
from taxograft.errors import InputError
from taxograft.review.file_review import FileReview
from taxograft.review.sheet_rows import read_sheet_rows
from taxograft.workspace.location import local_workspace
from taxograft.workspace.store import Store
from tests.describing.scenes import DRAFTS, applied, editor, expanded
from tests.review.browsing import press, reviewing, settle
from tests.review.conftest import browser, page  # noqa: F401
from tests.review.scenes import say

DRAFTED = DRAFTS["prop root"]


@pytest.fixture
def review(own_folders):
    expanded()
    return FileReview(Path("x.obo"), Store(local_workspace(Path("x.obo"))))


def edit(name, **cells):
    header, row = formats.read_rows(name)
    before = dict(zip(header, row, strict=True))
    formats.write_rows(name, [list(before), list((before | cells).values())])
    return before


@pytest.mark.parametrize("name", ["sheet.csv", "sheet.xlsx"])
def test_a_sheet_names_its_drafts_and_edits_or_removes_them(review, name):
    review.write_sheet(Path(name))
    before = edit(name, decision="accept", definition="=A root that props.", synonyms="", source="PMID:1")
    assert before["drafts"].startswith("label_es, definition, synonyms (by ")
    wanted = {"label_es": "raíz fúlcrea", "definition": "=A root that props.", "source": "PMID:1"}
    assert applied(name) == applied(name) == {"prop root": wanted}
    assert 'def: "=A root that props." [PMID:1, taxograft:draft' in Path("out.obo").read_text(
        encoding="utf-8"
    )
    edit(name, definition=DRAFTED["definition"])
    assert applied(name) == {"prop root": wanted | {"definition": DRAFTED["definition"]}}
    assert "): label_es, definition" in Path("out.obo").read_text(encoding="utf-8")


def test_an_edit_without_a_decision_is_named_and_passed_over(review):
    review.write_sheet(Path("sheet.csv"))
    edit("sheet.csv", definition="Mine.")
    result = taxograft.apply("x.obo", "sheet.csv", accept_above=0)
    assert result.additions == []
    assert "has no decision" in result.notes[0]


def test_drafts_lapse_with_the_name_and_an_older_sheet_does_not_remove_new_ones(review):
    review.write_sheet(Path("sheet.csv"))
    edit("sheet.csv", decision="accept", label="aerial root")
    assert applied("sheet.csv") == {"aerial root": {}}
    taxograft.describe("x.obo", model=editor(), validator="family")
    assert applied("sheet.csv") == {"aerial root": DRAFTS["aerial root"]}


def test_a_move_takes_the_definition_alone_and_a_removed_field_is_not_drafted_again(review):
    say(review.board, "prop root", "move", parent="stem")
    assert applied()["prop root"].keys() == {"label_es", "synonyms"}
    say(review.board, "prop root", "accept", texts={"definition": ""})
    assert taxograft.describe("x.obo", model=editor(), validator="family").drafts == []
    with pytest.raises(InputError, match="no field"):
        say(review.board, "prop root", "accept", texts={"colour": "red"})


def test_a_drafted_name_gives_way_to_a_concept_that_is_accepted_later(review):
    Path("rows.csv").write_text("parent,label\nroot,prop root\nroot,stilt root\n")
    result = taxograft.apply("x.obo", "rows.csv", out="out.obo")
    assert len(taxograft.load("out.obo").named("stilt root")) == 1
    assert "did not get the drafted name" in str(result.notes)


@pytest.mark.real
def test_the_page_marks_drafts_and_edits_them(page, review):  # noqa: F811
    with reviewing(page, review):
        expect(page.locator("#detail .draft")).to_have_count(3)
        press(page, "d")
        page.get_by_label("Definition").fill("<b>Mine</b>, a root.")
        page.get_by_label("Label, Spanish").fill("")
        page.get_by_role("button", name="Save and accept").click()
        settle(page)
        expect(page.locator("#detail .draft")).to_have_count(1)
        expect(page.locator("#detail")).to_contain_text("<b>Mine</b>, a root.")
    assert applied() == {"prop root": {"definition": "<b>Mine</b>, a root.", "synonyms": "stilt root"}}


def test_only_columns_of_texts_are_taken_for_them(own_folders):
    Path("rows.csv").write_text("parent,label,synonym of,Label (Spanish),Synonyms,label_old\na,b,c,d,e;f,g\n")
    (row,), notes = read_sheet_rows(Path("rows.csv"), None)
    assert row.edits == {"label_es": "d", "synonyms": "e;f"}
    assert notes == ['The column "label_old" of rows.csv is not applied.']

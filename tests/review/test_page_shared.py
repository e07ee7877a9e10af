"""The page beside other tabs, sheets and hand edits, and without its server."""

import csv
from pathlib import Path

import pytest
from playwright.sync_api import expect

import taxograft
from taxograft.review.file_review import FileReview
from taxograft.workspace.store import Store
from tests.review.browsing import choose, enter, listed, press, reviewing, row, saved, saying, settle, visit
from tests.review.scenes import SHOP, propose, record_run, say

pytestmark = pytest.mark.real


@pytest.fixture
def other(opened):
    """A second tab, which like a duplicated one starts with a copy of the first's storage."""
    with opened.expect_popup() as popup:
        opened.evaluate("window.open(location.href)")
    settle(popup.value)
    return popup.value


def test_undo_takes_ones_own_step_and_names_it_and_tabs_stay_current(opened, other, review):
    press(opened, "a")
    choose(other, "Drones")
    press(other, "r")
    press(opened, "z")
    expect(opened.locator("#toast")).to_have_text(saying("Took back: accepted “Cases”."))
    assert saved(review) == {"Drones": "rejected"}
    for tab in (opened, other):
        expect(tab.locator(".row.rejected .label")).to_have_text(["Drones"])
        expect(tab.locator("#progress")).to_have_text("1 of 6 decided")


def test_undo_leaves_a_later_decision_of_another_tab_and_says_so(opened, other, review):
    press(opened, "a")
    expect(other.locator("#detail .badge")).to_have_text("Accepted")
    press(other, "r")
    press(opened, "z")
    expect(opened.locator("#toast")).to_contain_text("a decision made elsewhere stands")
    assert saved(review) == {"Cases": "rejected"}


def test_undo_after_apply_says_that_the_file_keeps_the_concept(opened, review):
    press(opened, "a")
    taxograft.apply(review.path, out=review.path, workspace=review.store.folder)
    press(opened, "z")
    expect(opened.locator("#toast")).to_contain_text("The file keeps 1 concept")
    assert "Cases" not in listed(opened)


def test_an_earlier_tabs_step_is_taken_back_only_when_asked_for_by_name(opened, other, review):
    press(other, "r")
    press(opened, "z")
    expect(opened.locator("dialog")).to_contain_text(saying("rejected “Cases”"))
    press(opened, ["z", "Enter"])
    assert saved(review) == {"Cases": "rejected"}
    press(opened, "z")
    opened.get_by_role("button", name="Take that step back").click()
    settle(opened)
    assert saved(review) == {}


def test_a_tab_does_not_overrule_what_it_has_not_shown(opened, other, review):
    opened.route("**/changes", lambda route: None)
    press(other, "r")
    press(opened, "a")
    expect(opened.locator("#unsaved")).to_contain_text(saying("Not saved: accept “Cases”"))
    expect(row(opened, "Cases")).to_contain_class("rejected")
    assert saved(review) == {"Cases": "rejected"}
    press(opened, "ka")
    assert saved(review) == {"Cases": "accepted"}


def test_what_others_do_never_moves_the_selection(opened, review):
    opened.get_by_role("button", name="Undecided").click()
    say(review.board, "Cases", "reject")
    review.path.write_text("\n".join(SHOP).replace("Audio", "Sound"))
    record_run(review.store, review.board.taxonomy, [propose(review.board.taxonomy, "Shop", "Games")])
    expect(opened.locator("#progress")).to_have_text("1 of 7 decided")
    expect(opened.locator("#tree")).to_contain_text("Sound")
    expect(opened.locator("#detail h2")).to_have_text("Cases")
    expect(opened.locator("#detail .badge")).to_have_text("Rejected")


def test_a_concept_that_is_replaced_behind_a_dialog_is_not_chosen(page):
    file, store = Path("shop.csv"), Store("workspace")
    file.write_text("id,label,parent_id\n1,Drinks,\n7,Tea,1\n")
    taxonomy = taxograft.load(file)
    record_run(store, taxonomy, [propose(taxonomy, "1", "Oolong")])
    review = FileReview(file, store)
    with reviewing(page, review):
        press(page, "m")
        file.write_text("id,label,parent_id\n1,Drinks,\n7,Pears,1\n")
        enter(page, "tea")
        expect(page.locator("dialog .refusal")).to_contain_text("changed in the file")
    assert saved(review) == {}


def test_with_the_server_hung_each_unsaved_step_is_named(opened, review):
    held = []
    opened.route("**/decide", lambda route: held.append(route), times=1)
    opened.keyboard.type("ar")
    expect(opened.locator("#saved")).not_to_have_text("Every step is saved")
    expect(opened.locator("#unsaved")).to_contain_text(
        saying("Not saved yet: accept “Cases”; reject “Drones”")
    )
    expect(opened.locator("#saved")).to_have_text("2 steps not saved")
    assert saved(review) == {}
    held[0].continue_()
    expect(opened.locator("#saved")).to_have_text("Every step is saved")
    expect(opened.locator("#unsaved")).to_be_hidden()
    assert saved(review) == {"Cases": "accepted", "Drones": "rejected"}


def test_with_the_server_stopped_each_lost_step_is_named(page, review):
    with reviewing(page, review):
        press(page, "a")
    expect(page.locator("#unsaved")).to_contain_text("taxograft has stopped")
    press(page, "ra")
    expect(page.locator("#unsaved")).to_contain_text(
        saying("Not saved: reject “Drones”; accept “Headphones”")
    )
    expect(page.locator("#progress")).to_have_text("1 of 6 decided")


def test_conflicts_with_a_sheet_are_settled_in_the_page(opened, review):
    sheet = Path("review.csv")
    review.write_sheet(sheet)
    press(opened, "rr")
    rows = list(csv.DictReader(sheet.read_text(encoding="utf-8-sig").splitlines()))
    for line in rows:
        if line["label"] in ("Cases", "Drones"):
            line |= {"decision": "accept", "label": line["label"].replace("Drones", "Camera Drones")}
    with sheet.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([rows[0].keys(), *(line.values() for line in rows)])
    assert taxograft.apply(review.path, sheet, workspace=review.store.folder).additions == []
    opened.get_by_role("button", name="Settle 2 conflicts").click()
    assert listed(opened) == ["Cases", "Drones"]
    expect(opened.locator("#detail .card")).to_contain_text("review.csv")
    opened.get_by_role("button", name="Keep").click()
    expect(opened.locator("#detail h2")).to_have_text("Drones")
    opened.get_by_role("button", name="Take").click()
    expect(opened.locator("#questions")).to_be_hidden()
    assert saved(review) == {"Cases": "rejected", "Camera Drones": "accepted"}


def test_the_user_says_once_what_became_of_a_concept(page, review):
    taxonomy = review.board.taxonomy
    new = [("Lenses", "Zoom Lenses"), ("Lenses", "Prime Lenses"), ("Smartphones", "Foldables")]
    record_run(review.store, taxonomy, [propose(taxonomy, *pair) for pair in new])
    review.refresh()
    say(review.board, "Zoom Lenses", "accept")
    say(review.board, "Prime Lenses", "reject")
    review.path.write_text("\n".join(SHOP).replace("Lenses", "Optics").replace("Smartphones", "Pagers"))
    with reviewing(page, review):
        choose(page, "Smartphones")
        page.get_by_role("button", name="It was deleted").click()
        expect(page.locator("#detail h2")).to_have_text(saying("What became of “Lenses”?"))
        expect(page.locator("#detail .card")).to_contain_text("Optics")
        page.get_by_role("button", name="Find it").click()
        enter(page, "optics")
        expect(page.locator("#questions")).to_be_hidden()
        press(page, "z")
        visit(page, page.url)
        page.get_by_role("button", name="Say what became of").click()
        page.get_by_role("button", name="It is this one").first.click()
        settle(page)
        expect(page.locator("#questions")).to_be_hidden()
        assert "Foldables" not in listed(page)
    (added,) = taxograft.apply(review.path, workspace=review.store.folder).additions
    assert (added.parent_id, added.label) == ("Shop > Cameras > Optics", "Zoom Lenses")
    assert saved(review)["Prime Lenses"] == "rejected"

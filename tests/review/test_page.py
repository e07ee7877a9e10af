from pathlib import Path

import pytest
from playwright.sync_api import expect

import taxograft
from taxograft.review.file_review import FileReview
from taxograft.review.page import ReviewPage
from taxograft.workspace.board import Board
from taxograft.workspace.store import Store
from tests.review.browsing import enter, press, serving, settle, visit
from tests.review.scenes import SHOP, propose, record_run, say

pytestmark = pytest.mark.real


@pytest.fixture
def opened(page, review):
    with serving(ReviewPage(review).server()) as url:
        visit(page, url)
        yield page


def listed(page):
    return page.locator(".row.proposal .label").all_text_contents()


def choose(page, label):
    page.locator(".row.proposal").get_by_text(label, exact=True).click()


def saved(review):
    board = Board(review.store, review.board.taxonomy)
    return {
        entry.label: entry.state for entry in board.shown() if entry.state not in ("undecided", "dropped")
    }


def test_quick_keys_decide_in_order_and_pass_by_what_is_below_a_rejection(opened, review):
    assert listed(opened) == ["Cases", "Drones", "Headphones", "Earbuds", "Wireless Earbuds", "Loudspeakers"]
    press(opened, "arra")
    assert saved(review) == {"Cases": "accepted", "Loudspeakers": "accepted"} | dict.fromkeys(
        ["Drones", "Headphones", "Earbuds", "Wireless Earbuds"], "rejected"
    )
    expect(opened.locator("#progress")).to_have_text("6 of 6 decided")
    visit(opened, opened.url)
    press(opened, "zz")
    assert saved(review) == {"Cases": "accepted", "Drones": "rejected"}
    expect(opened.locator("#detail h2")).to_have_text("Headphones")


def test_rename_move_rescue_and_download(opened):
    press(opened, "e")
    enter(opened, "Covers")
    press(opened, "m")
    enter(opened, "cam access")
    opened.get_by_role("button", name="Dropped").click()
    expect(opened.locator("#detail .note")).to_have_text("Dropped: low score.")
    opened.get_by_role("button", name="Rescue").click()
    opened.get_by_role("button", name="Download").click()
    expect(opened.locator("dialog")).to_contain_text("3 new concepts. Still undecided: 4.")
    with opened.expect_download() as download:
        opened.get_by_role("button", name="Save file").click()
    assert download.value.suggested_filename == "shop.reviewed.txt"
    assert set(Path(download.value.path()).read_text().splitlines()) == {
        *SHOP,
        "Shop > Phones > Accessories > Covers",
        "Shop > Cameras > Accessories > Drones",
        "Shop > Audio > Turntables",
    }


def test_search_order_and_bulk_accept(opened, review):
    press(opened, "/")
    enter(opened, "audio EAR")
    assert listed(opened) == ["Earbuds", "Wireless Earbuds"]
    opened.locator("#search").fill("")
    opened.locator("#order").select_option("best")
    assert listed(opened)[:3] == ["Wireless Earbuds", "Headphones", "Cases"]
    opened.get_by_role("button", name="Accept above").click()
    expect(opened.locator("dialog")).to_contain_text("This accepts 2 undecided proposals")
    press(opened, ["Enter"])
    assert saved(review) == {"Headphones": "accepted", "Cases": "accepted"}


def test_a_refused_decision_is_explained_and_stays_selected(opened, review):
    choose(opened, "Loudspeakers")
    press(opened, "e")
    enter(opened, "speakers")
    expect(opened.get_by_role("alert")).to_contain_text("in the file already")
    expect(opened.locator("#detail h2")).to_have_text("Loudspeakers")
    assert saved(review) == {}


def test_the_page_takes_in_other_reviewers_and_edits_to_the_file(opened, review):
    say(Board(review.store, review.board.taxonomy), "Drones", "reject")
    review.path.write_text("\n".join(SHOP).replace("Audio", "Sound"))
    press(opened, "a")
    expect(opened.locator("#progress")).to_have_text("2 of 6 decided")
    expect(opened.locator("#tree")).to_contain_text("Sound")


def test_markup_is_shown_as_text_and_a_synonym_can_be_made(page):
    markup = "<img src=x onerror=alert(1)><b>x</b>"
    file = Path("parts.csv")
    file.write_text(f"id,label,parent_id,synonyms\n1,{markup} root,,\n2,{markup} child,1,\n")
    store, taxonomy = Store("workspace"), taxograft.load(file)
    texts = dict.fromkeys(("reason", "model", "document", "quote"), markup)
    record_run(store, taxonomy, [propose(taxonomy, "1", f"{markup} new", nearest=[markup], **texts)])
    with serving(ReviewPage(FileReview(file, store)).server()) as url:
        visit(page, url)
        assert page.locator("#detail").inner_text().count(markup) == 8
        press(page, "s")
        expect(page.locator("dialog").get_by_role("option").last).to_contain_text(f"{markup} child")
        assert page.locator("main img, main b, dialog img, dialog b").count() == 0
        page.locator("dialog").get_by_role("option").last.click()
        settle(page)
    assert taxograft.apply(file, workspace="workspace").synonyms == [("2", f"{markup} new")]

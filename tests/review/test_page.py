"""Deciding in the page."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

import taxograft
from taxograft.review.file_review import FileReview
from taxograft.taxonomy import Detail, Evidence
from taxograft.workspace.store import Store
from tests.review.browsing import (
    choose,
    enter,
    hold,
    listed,
    press,
    reviewing,
    row,
    saved,
    saying,
    settle,
    visit,
)
from tests.review.scenes import SHOP, propose, record_run, say

pytestmark = pytest.mark.real
HEADPHONES = ["Headphones", "Earbuds", "Wireless Earbuds"]


def test_quick_keys_decide_in_order_and_pass_by_what_is_below_a_rejection(opened, review):
    assert listed(opened) == ["Cases", "Drones", *HEADPHONES, "Loudspeakers"]
    press(opened, "arra")
    assert saved(review) == {"Cases": "accepted", "Loudspeakers": "accepted"} | dict.fromkeys(
        ["Drones", *HEADPHONES], "rejected"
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


def test_a_double_click_or_a_held_key_decides_once(opened, review):
    opened.get_by_role("button", name="Accept a", exact=True).dblclick()
    settle(opened)
    hold(opened, "r")
    assert saved(review) == {"Cases": "accepted", "Drones": "rejected"}
    hold(opened, "e")
    expect(opened.get_by_label("New name")).to_have_value("Headphones")
    press(opened, ["Escape"])
    hold(opened, "j")
    expect(opened.locator("#detail h2")).to_have_text("Loudspeakers")


def test_keys_work_on_other_layouts(opened, review):
    keyboard = opened.context.new_cdp_session(opened)
    # Russian, Arabic, Caps Lock, French, and two keys that lie where A and Z do on a US keyboard.
    for key, code in [
        ("ф", "KeyA"),
        ("ق", "KeyR"),
        ("A", "KeyA"),
        ("a", "KeyQ"),
        ("q", "KeyA"),
        (";", "KeyZ"),
    ]:
        keyboard.send("Input.dispatchKeyEvent", {"type": "keyDown", "key": key, "code": code})
    settle(opened)
    assert saved(review) == {"Drones": "rejected"} | dict.fromkeys(
        ["Cases", "Headphones", "Earbuds"], "accepted"
    )


def test_a_refused_rename_keeps_the_typed_text_and_says_why(opened, review):
    say(review.board, "Headphones", "reject")
    choose(opened, "Loudspeakers")
    press(opened, "e")
    for typed, cause in [
        ("speakers", "in the file already"),
        ("Headphones", "rejected"),
        ("   ", "needs 1 to 500"),
    ]:
        opened.get_by_label("New name").fill(typed)
        press(opened, ["Enter"])
        expect(opened.locator("dialog .refusal")).to_contain_text(cause)
        expect(opened.locator("dialog .refusal")).not_to_contain_text("decisions.0")
        expect(opened.get_by_label("New name")).to_have_value(typed)
        assert saved(review) == dict.fromkeys(HEADPHONES, "rejected")
    opened.get_by_label("New name").fill("Soundbars")
    press(opened, ["Enter"])
    expect(opened.locator("dialog")).to_be_hidden()
    assert saved(review)["Soundbars"] == "accepted"


def test_accepting_under_a_rejected_or_undecided_parent_does_not_look_done(opened, review):
    choose(opened, "Wireless Earbuds")
    press(opened, "a")
    expect(row(opened, "Wireless Earbuds")).to_contain_text("waits for its parent")
    choose(opened, "Headphones")
    press(opened, "r")
    choose(opened, "Earbuds")
    press(opened, "a")
    expect(opened.locator("#toast")).to_contain_text(saying("“Headphones” above it is rejected"))
    expect(opened.locator("#detail h2")).to_have_text("Earbuds")
    expect(opened.get_by_role("button", name="Accept a", exact=True)).to_be_disabled()
    assert saved(review) == dict.fromkeys(HEADPHONES, "rejected")


def test_a_branch_or_a_family_is_decided_in_one_step(opened, review):
    choose(opened, "Headphones")
    press(opened, "b")
    expect(opened.locator("dialog li")).to_have_text(HEADPHONES)
    press(opened, "a")
    assert saved(review) == dict.fromkeys(HEADPHONES, "accepted")
    press(opened, "z")
    press(opened, "fa")
    assert saved(review) == dict.fromkeys(["Headphones", "Loudspeakers"], "accepted")
    choose(opened, "Shop")
    press(opened, "br")
    assert saved(review) == dict.fromkeys(["Headphones", "Loudspeakers"], "accepted") | dict.fromkeys(
        ["Cases", "Drones", "Earbuds", "Wireless Earbuds"], "rejected"
    )


def test_a_branch_takes_only_what_the_search_finds(opened, review):
    opened.locator("#search").fill("speakers")
    choose(opened, "Audio")
    press(opened, "br")
    assert saved(review) == {"Loudspeakers": "rejected"}


def test_at_least_a_score_takes_what_shows_that_score(page, review):
    taxonomy = review.board.taxonomy
    scores = {"Flashes": 0.8451, "Straps": 0.8449, "Bags": None}
    record_run(review.store, taxonomy, [propose(taxonomy, "Cameras", *pair) for pair in scores.items()])
    with reviewing(page, review):
        for label, shown in [("Flashes", "0.85"), ("Straps", "0.84"), ("Bags", "unscored")]:
            expect(row(page, label).locator(".score")).to_have_text(shown)
        for order, first in [("best", "Wireless Earbuds"), ("worst", "Drones")]:
            page.locator("#order").select_option(order)
            assert (listed(page)[0], listed(page)[-1]) == (first, "Bags")
        page.get_by_role("button", name="Accept above").click()
        page.keyboard.type("0.85")
        expect(page.locator("dialog")).to_contain_text("This accepts 3 undecided proposals")
        press(page, ["Enter"])
    assert saved(review) == dict.fromkeys(["Headphones", "Cases", "Flashes"], "accepted")


def test_a_concept_of_ones_own_is_added_in_place_and_taken_back(opened, review):
    press(opened, "c")
    enter(opened, "Straps")
    expect(opened.locator("#detail h2")).to_have_text("Straps")
    choose(opened, "Cameras")
    press(opened, "c")
    enter(opened, "lenses")
    expect(opened.locator("dialog .refusal")).to_contain_text("in the file already")
    opened.get_by_label("Name", exact=True).fill("Flashes")
    press(opened, ["Enter"])
    assert saved(review) == {"Straps": "accepted", "Flashes": "accepted"}
    press(opened, "z")
    assert "Flashes" not in listed(opened)
    taxograft.apply(review.path, out="out.txt", workspace=review.store.folder)
    assert set(Path("out.txt").read_text().splitlines()) == {*SHOP, "Shop > Phones > Accessories > Straps"}


def test_markup_is_shown_as_text_and_a_synonym_can_be_made(page):
    markup = "<img src=x onerror=alert(1)><b>x</b>"
    file = Path("parts.csv")
    file.write_text(f"id,label,parent_id,synonyms\n1,{markup} root,,\n2,{markup} child,1,\n")
    store, taxonomy = Store("workspace"), taxograft.load(file)
    evidence = (Evidence("quote", markup, markup, markup), Evidence("judgement", markup, markup))
    new = propose(taxonomy, "1", f"{markup} new", nearest=[f"{markup} child"], evidence=evidence)
    record_run(store, taxonomy, [new])
    with reviewing(page, FileReview(file, store)):
        assert page.locator("#detail").inner_text().count(markup) == 10
        press(page, "s")
        expect(page.locator("dialog").get_by_role("option").first).to_contain_text(f"{markup} child")
        assert page.locator("main img, main b, dialog img, dialog b").count() == 0
        page.locator("dialog").get_by_role("option").first.click()
        settle(page)
    assert taxograft.apply(file, workspace="workspace").synonyms == [("2", f"{markup} new")]


def test_a_proposed_synonym_is_shown_and_accepted_as_one(page):
    file = Path("parts.csv")
    file.write_text("id,label,parent_id,synonyms\n1,Audio,,\n2,Speakers,1,\n")
    store, taxonomy = Store("workspace"), taxograft.load(file)
    record_run(store, taxonomy, [propose(taxonomy, "1", "Loudspeakers", synonym_of="2")])
    with reviewing(page, FileReview(file, store)):
        expect(row(page, "Loudspeakers")).to_contain_text("synonym")
        expect(page.locator("#detail .note")).to_contain_text(saying("Proposed as a synonym of “Speakers”"))
        press(page, "a")
    applied = taxograft.apply(file, workspace="workspace")
    assert (applied.additions, applied.synonyms) == ([], [("2", "Loudspeakers")])


def test_a_download_says_what_its_format_could_not_hold(page, review):
    defined = propose(review.board.taxonomy, "Audio", "Radios", details=(Detail("definition", "Receivers."),))
    record_run(review.store, review.board.taxonomy, [defined])
    review.refresh()
    say(review.board, "Radios", "accept")
    with reviewing(page, review):
        page.get_by_role("button", name="Download").click()
        with page.expect_download():
            page.get_by_role("button", name="Save file").click()
        expect(page.locator("dialog")).to_contain_text("has no place for these")
        page.get_by_role("button", name="OK", exact=True).click()
        expect(page.locator("dialog")).to_be_hidden()

"""Finding one's way in the page, and what it says of a proposal."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

import taxograft
from taxograft.review.file_review import FileReview
from taxograft.taxonomy.proposals import Evidence
from taxograft.workspace.store import Store
from tests.review.browsing import choose, enter, listed, press, reviewing, row, saved, settle
from tests.review.scenes import propose, record_run

pytestmark = pytest.mark.real


def review_of(paths, proposals):
    """`proposals` are pairs of a parent and a label."""
    file = Path("own.txt")
    file.write_text("\n".join(paths) + "\n", encoding="utf-8")
    store, taxonomy = Store("workspace"), taxograft.load(file)
    record_run(store, taxonomy, [propose(taxonomy, *pair) for pair in proposals])
    return FileReview(file, store)


def test_counts_on_branches_and_filters_follow_the_search(opened):
    expect(row(opened, "Audio").locator(".tally")).to_have_text("4")
    press(opened, "a")
    expect(row(opened, "Shop").locator(".tally")).to_have_text("5 of 6 left")
    opened.get_by_role("button", name="Fold all").click()
    expect(opened.locator(".row .label")).to_have_text(["Shop", "Phones", "Cameras", "Audio"])
    press(opened, "/")
    enter(opened, "audio EAR")
    assert listed(opened) == ["Earbuds", "Wireless Earbuds"]
    expect(opened.locator(".tally")).to_have_text(["2", "2", "2"])
    expect(opened.get_by_role("button", name="Undecided")).to_have_text("Undecided2")


def test_search_takes_pasted_paths_and_ignores_accents(page):
    paths = ["Shop > Phones > Accessories", "Shop > TV/Audio > Accessories", "Shop > Küche"]
    new = [
        (paths[0], "Cases"),
        (paths[1], "Headphones"),
        ("Küche", "Crème Brûlée"),
        ("Küche", "Süßes Smørrebrød"),
    ]
    with reviewing(page, review_of(paths, new)):
        for query, found in [
            ("Shop > Phones > Accessories", ["Cases"]),
            (" shop › phones › accessories › ", ["Cases"]),
            ("Phones/Accessories", ["Cases"]),
            ("Shop>TV/Audio>Accessories>Headphones", ["Headphones"]),
            ("Shop > Kuche > cre", ["Crème Brûlée"]),
            ("creme brulee", ["Crème Brûlée"]),
            ("susses smorrebrod", ["Süßes Smørrebrød"]),
            ("cásés", ["Cases"]),
            ("Shop > Garden", []),
        ]:
            page.locator("#search").fill(query)
            assert listed(page) == found, query


def test_among_2000_proposals_the_position_is_kept_and_a_branch_is_one_step(page):
    paths = [f"All > Aisle {aisle} > Shelf {aisle}-{shelf}" for aisle in range(10) for shelf in range(20)]
    review = review_of(paths, [(path, f"Item {n}") for path in paths for n in range(10)])
    with reviewing(page, review):
        page.get_by_role("button", name="Undecided").click()
        page.locator("#search").fill("item")
        row(page, "Aisle 0").locator(".caret").click()
        page.locator("#tree").evaluate("list => list.scrollTo(0, 30000)")
        expect(row(page, "All")).to_have_count(0)
        page.locator(".row.proposal").nth(15).click()

        def position():
            return [page.locator(part).inner_text() for part in ("#tree", "#detail", "[aria-pressed=true]")]

        before = position()
        page.reload()
        settle(page)
        assert position() == before
        expect(page.locator("#search")).to_have_value("item")
        page.locator("#tree").evaluate("list => list.scrollTo(0, 0)")
        expect(row(page, "Aisle 0")).to_have_attribute("aria-expanded", "false")
        choose(page, "All")
        press(page, "ba")
        expect(page.locator("#progress")).to_have_text("2,000 of 2,000 decided")
        press(page, "z")
    assert saved(review) == {}


def test_all_evidence_is_shown_and_runners_up_come_first_in_move(page, review):
    taxonomy = review.board.taxonomy
    first = (
        Evidence("suggestion", "small-model"),
        Evidence("quote", "patterns", "Flashes light a scene.", "a.txt"),
        Evidence("runner-up", "placer", "Shop > Gone", "Shop > Gone", 0.3),
        Evidence("runner-up", "placer", "Shop > Phones > Accessories", "Shop > Phones > Accessories", 0.2),
    )
    second = (
        Evidence("quote", "patterns", "Flashes need batteries.", "b.txt"),
        Evidence("judgement", "large-model", "A kind of camera gear."),
        Evidence("hearsay", "a later source", "Everybody says so.", "the street"),
    )
    for evidence in (first, second):
        more = {"evidence": evidence, "signals": {"likeness": 0.25}, "nearest": ["Drones", "Lenses", "Gone"]}
        record_run(review.store, taxonomy, [propose(taxonomy, "Cameras", "Flashes", **more)])
    with reviewing(page, review):
        choose(page, "Flashes")
        shown = page.locator("#detail").inner_text()
        for piece in (*first, *second):
            assert piece.text.replace(">", "›") in shown
            assert piece.kind == "runner-up" or (piece.by in shown and piece.about in shown)
        expect(page.locator("h3:text('Nearest existing') + ul li")).to_have_text(["Lenses"])
        assert "likeness" not in shown
        page.get_by_text("Signals behind the score").click()
        expect(page.locator(".signals")).to_have_text("likeness0.25")
        press(page, "m")
        expect(page.locator("dialog [role=option]").first).to_contain_text("runner-up 0.20")
        press(page, ["Enter"])
    (added,) = taxograft.apply(review.path, workspace=review.store.folder).additions
    assert added.parent_id == "Shop > Phones > Accessories"


def test_evidence_of_any_kind_shows_its_counts_and_lists(opened):
    def with_items(route):
        reply = route.fetch().json()
        for entry in reply.get("entries", ()):
            entry["evidence"] = [
                {"kind": "items", "by": "shop.csv", "count": 1200, "typical": ["Flip", "Slim"]}
            ]
        route.fulfill(json=reply)

    opened.route("**/changes", with_items)
    opened.reload()
    expect(opened.locator("#detail")).to_contain_text("count: 1,200")
    expect(opened.locator("h3:text('items') ~ ul").first.locator("li")).to_have_text(["Flip", "Slim"])
    opened.unroute_all(behavior="wait")


_LEFT_EDGES = """(node, words) => words.map((word) => {
    const texts = document.createTreeWalker(node, NodeFilter.SHOW_TEXT);
    while (!texts.nextNode().data.includes(word));
    const range = new Range();
    range.setStart(texts.currentNode, texts.currentNode.data.indexOf(word));
    range.setEnd(texts.currentNode, range.startOffset + word.length);
    return range.getBoundingClientRect().left;
})"""


def test_right_to_left_labels_are_drawn_in_their_own_direction(page):
    def runs_left_to_right(locator, *words):
        edges = locator.evaluate(_LEFT_EDGES, list(words))
        return edges == sorted(edges)

    with reviewing(page, review_of(["متجر > صوتيات > سماعات"], [("صوتيات", "مشغل MP3")])):
        assert runs_left_to_right(page.locator(".row.proposal"), "MP3", "مشغل")
        assert runs_left_to_right(page.locator("#detail h2"), "MP3", "مشغل")
        assert runs_left_to_right(page.locator("#detail"), "متجر", "صوتيات")
        press(page, "e")
        assert runs_left_to_right(page.locator("dialog h2"), "Rename", "MP3", "مشغل")
        expect(page.get_by_label("New name")).to_have_css("direction", "rtl")

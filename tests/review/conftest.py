import pytest

import taxograft
from taxograft.review.file_review import FileReview
from taxograft.workspace.board import Board
from taxograft.workspace.location import local_workspace
from taxograft.workspace.store import Store
from tests.review.browsing import CHROMIUM, chromium, reviewing
from tests.review.scenes import SHOP, record_run, shop_proposals, tree


@pytest.fixture
def board(tmp_path):
    store, taxonomy = Store(tmp_path / "workspace"), tree(SHOP)
    record_run(store, taxonomy, shop_proposals(taxonomy))
    return Board(store, taxonomy)


@pytest.fixture
def review(tmp_path):
    """A path list in the current folder, with a run in its default workspace."""
    file = tmp_path / "shop.txt"
    file.write_text("\n".join(SHOP) + "\n", encoding="utf-8")
    store, taxonomy = Store(local_workspace(file)), taxograft.load(file)
    record_run(store, taxonomy, shop_proposals(taxonomy))
    return FileReview(file, store)


@pytest.fixture(scope="module")
def browser():
    if CHROMIUM is None:
        pytest.skip("Chromium is not installed")
    with chromium() as browser:
        yield browser


@pytest.fixture
def page(browser):
    """A tab that fails its test if a script throws or anything is fetched from elsewhere."""
    faults = []
    with browser.new_context() as context:
        context.on("weberror", lambda fault: faults.append(fault.error))
        context.on("request", lambda request: "//127.0.0.1:" in request.url or faults.append(request.url))
        yield context.new_page()
    assert faults == []


@pytest.fixture
def opened(page, review):
    with reviewing(page, review):
        yield page

import pytest

from taxograft.workspace.board import Board
from taxograft.workspace.store import Store
from tests.review.scenes import SHOP, record_run, shop_proposals, tree


@pytest.fixture
def board(tmp_path):
    store, taxonomy = Store(tmp_path / "workspace"), tree(SHOP)
    record_run(store, taxonomy, shop_proposals(taxonomy))
    return Board(store, taxonomy)

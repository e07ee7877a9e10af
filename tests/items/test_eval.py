from taxograft.evals.items import items
from tests.items.shop import FILED, namer, products, write_shop
from tests.scripted import WordEmbedder


def test_hidden_leaves_are_found_named_and_refiled_into():
    write_shop([*FILED, *products("claw hammer", "Shop > Tools > Hammers")])
    report = items("items.csv", model=namer(), embedder=WordEmbedder(), validator="none")
    assert (report.hidden, report.as_proposals, report.named_alike, report.by_one_group) == (2, 2, 2, 0)
    assert (report.leaves, report.false_splits) == (5, 0)
    moves = report.refiling["into the proposals"]
    assert (moves.waiting, moves.moved, moves.right) == (16, 16, 16)

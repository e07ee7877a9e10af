"""Decisions outlive edits, even where every id changes with them."""

import pytest

from taxograft.taxonomy import Concept, Taxonomy
from taxograft.workspace.board import Board
from taxograft.workspace.decisions import Rejections
from taxograft.workspace.pending import PendingChanges
from taxograft.workspace.relocation import Relocation
from tests.review.scenes import (
    SHOP,
    edges_of,
    named,
    propose,
    record_run,
    say,
    shop_proposals,
    standing_additions,
    tree,
)


def edited(old, new):
    return tree(path.replace(old, new) for path in SHOP)


@pytest.mark.parametrize(
    ("old", "new", "parent"),
    [
        ("Shop", "Shop", "Phones > Accessories"),
        ("Shop", "Store", "Phones > Accessories"),
        ("Phones", "Telephony", "Telephony > Accessories"),
        ("Phones > Accessories", "Phones > Extras", "Extras"),
        ("Shop > Phones", "Shop > Mobile > Phones", "Phones > Accessories"),
        ("Phones > Accessories", "Audio > Accessories", "Audio > Accessories"),
    ],
)
def test_a_rejection_follows_its_parent_and_spares_a_namesake(board, old, new, parent):
    say(board, "Cases", "reject")
    after = edited(old, new)
    record_run(board.store, after, [])
    rejections = Rejections(board.store, after)
    assert rejections.covers(propose(after, parent, "case"))
    assert not rejections.covers(propose(after, parent, "Straps"))
    assert not rejections.covers(propose(after, "Cameras > Accessories", "Cases"))


def test_what_was_changed_is_not_proposed_again_but_the_rest_may_be(board):
    say(board, "Headphones", "accept")
    say(board, "Earbuds", "rename", label="In-ears")
    say(board, "Cases", "move", parent="Cameras")
    say(board, "Loudspeakers", "synonym", synonym_of="Speakers")
    say(board, "Drones", "reject")
    say(board, "Drones", "undo")
    after = edited("Shop", "Store")
    rejections = Rejections(board.store, after)
    assert [p.label for p in shop_proposals(after) if rejections.covers(p)] == [
        "Earbuds",
        "Cases",
        "Loudspeakers",
    ]


def test_a_rejection_holds_once_its_proposed_parent_is_in_the_file(board):
    say(board, "Headphones", "rename", label="Headsets")
    say(board, "Earbuds", "reject")
    after = tree([*SHOP, "Shop > Audio > Headsets"])
    assert Rejections(board.store, after).covers(propose(after, "Headsets", "Earbuds"))
    assert "Headsets" not in [entry.label for entry in Board(board.store, after).shown()]


def test_what_still_fits_is_applied_and_the_rest_listed(board):
    for name in ("Headphones", "Earbuds", "Cases"):
        say(board, name, "accept")
    say(board, "Drones", "move", parent="Lenses")
    kept = [*SHOP[1:], "Shop > Audio > Headphone"]
    after = tree(path.replace("Shop", "Store") for path in kept)
    plan = PendingChanges.accepted(Board(board.store, after))
    assert edges_of(after, plan.additions) == {("Headphone", "Earbuds"), ("Lenses", "Drones")}
    assert list(map(str, plan.left_out)) == [
        '"Cases" under "Accessories": its parent is no longer in the file'
    ]
    assert plan.already_there == 1


def test_a_proposal_made_again_under_a_new_id_is_asked_once(board):
    after = edited("Shop", "Store")
    again = record_run(board.store, after, shop_proposals(after))
    board = Board(board.store, after)
    assert board.counts()["undecided"] == 6
    say(board, "Headphones", "reject")
    assert named(board, "Earbuds").state == "rejected"
    assert {a.label for a in standing_additions(board.store, after, again)} == {
        "Cases",
        "Drones",
        "Loudspeakers",
    }


def test_ids_survive_renaming_and_names_survive_renumbering():
    def coded(*labels):
        concepts = [Concept(str(code), label) for code, label in enumerate(("All", *labels))]
        return Taxonomy(concepts, [("0", c.id) for c in concepts[1:]])

    before = coded("Fish", "Meat")
    assert Relocation(before, coded("Seafood", "Meat")).find("1") == "1"
    assert Relocation(before, coded("Eggs", "Fish", "Meat")).find("1") == "2"
    assert Relocation(before, coded("Fish")).find("2") is None

import tempfile
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from taxograft.errors import InputError
from taxograft.taxonomy import Concept, Taxonomy
from taxograft.taxonomy.labels import exact_key
from taxograft.workspace.board import Board
from taxograft.workspace.deciding import Answer, decide
from taxograft.workspace.decisions import with_decisions
from taxograft.workspace.pending import PendingChanges
from taxograft.workspace.store import Store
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


def written(board):
    return edges_of(board.taxonomy, PendingChanges.accepted(board).additions)


def test_only_accepted_proposals_are_written_as_renamed_and_moved(board):
    say(board, "Headphones", "rename", label="  Head   Sets ")
    say(board, "Earbuds", "accept")
    say(board, "Cases", "move", parent="Cameras > Accessories")
    say(board, "Cases", "rename", label="Bags")
    say(board, "Drones", "reject")
    reopened = Board(board.store, board.taxonomy)
    assert written(reopened) == {("Audio", "Head Sets"), ("Head Sets", "Earbuds"), ("Accessories", "Bags")}
    assert reopened.path(named(reopened, "Cases")) == ["Shop", "Cameras", "Accessories"]
    assert reopened.counts() == {"undecided": 2, "accepted": 3, "synonym": 0, "rejected": 1, "dropped": 1}


def test_rejection_takes_descendants_and_undo_returns_them_as_they_were(board):
    say(board, "Earbuds", "accept")
    say(board, "Headphones", "reject")
    assert [named(board, name).state for name in ("Earbuds", "Wireless Earbuds")] == ["rejected"] * 2
    assert written(board) == set()
    board.log.undo("graph")
    board.refresh()
    assert [named(board, name).state for name in ("Earbuds", "Wireless Earbuds")] == ["accepted", "undecided"]


def test_moving_saves_a_child_of_a_rejected_proposal(board):
    say(board, "Headphones", "reject")
    say(board, "Earbuds", "move", parent="Audio")
    assert written(board) == {("Audio", "Earbuds")}
    assert named(board, "Wireless Earbuds").state == "undecided"


def test_a_child_waits_for_its_parent(board):
    say(board, "Earbuds", "accept")
    plan = PendingChanges.accepted(board)
    assert plan.additions == []
    assert list(map(str, plan.left_out)) == ['"Earbuds" under "Headphones": its parent is undecided']


def test_children_of_a_synonym_go_to_its_concept(board):
    say(board, "Headphones", "synonym", synonym_of="Speakers")
    say(board, "Earbuds", "accept")
    assert PendingChanges.accepted(board).synonyms == [("Shop > Audio > Speakers", "Headphones")]
    assert written(board) == {("Speakers", "Earbuds")}


def test_a_dropped_proposal_can_be_rescued(board):
    say(board, "Turntables", "accept")
    assert written(board) == {("Audio", "Turntables")}


def test_bulk_accept_spares_decisions_and_leaves_no_orphan(board):
    say(board, "Cases", "reject")
    decide(board, Answer(accept_above=0.8))
    assert written(board) == {("Audio", "Headphones")}
    assert named(board, "Wireless Earbuds").state == "undecided"
    decide(board, Answer(accept_above=0.0))
    assert len(written(board)) == 5
    assert len(board.log.undo("graph").ids) == 4


@pytest.mark.parametrize(
    ("decision", "details", "message"),
    [
        ("rename", {"label": "speakers"}, "in the file already"),
        ("rename", {"label": "Loudspeakers"}, "Another proposal"),
        ("rename", {"label": " "}, "1 to 500"),
        ("rename", {"label": "a\x00b"}, "control character"),
        ("rename", {}, 'needs "label"'),
        ("move", {"parent": "Accessories"}, "names 2 concepts"),
        ("move", {"parent": "Nowhere"}, "no concept"),
        ("accept", {"lable": "x"}, "lable"),
        ("bless", {}, "'accept'"),
    ],
)
def test_a_decision_that_does_not_fit_is_refused_with_its_whole_step(board, decision, details, message):
    say(board, "Loudspeakers", "accept")
    step = [
        {"id": named(board, "Cases").id, "decision": "accept"},
        {"id": named(board, "Headphones").id, "decision": decision, **details},
    ]
    with pytest.raises(InputError, match=message):
        decide(board, Answer.parse(step))
    assert list(board.log.current()) == [named(board, "Loudspeakers").id]


def test_a_proposal_cannot_move_below_itself(board):
    with pytest.raises(InputError, match="below itself"):
        say(board, "Headphones", "move", parent=named(board, "Wireless Earbuds").id)


def test_where_labels_are_ids_no_name_comes_twice(tmp_path):
    taxonomy = Taxonomy(
        [Concept(n, n) for n in ("Food", "Fruit", "Nuts")], [("Food", "Fruit"), ("Food", "Nuts")]
    )
    store = Store(tmp_path / "w")
    record_run(store, taxonomy, [propose(taxonomy, "Fruit", "Coconut"), propose(taxonomy, "Nuts", "Coconut")])
    board = Board(store, taxonomy)
    with pytest.raises(InputError, match="labels are its ids"):
        decide(
            board, Answer.parse([{"id": next(iter(board.entries)), "decision": "rename", "label": "Food"}])
        )
    decide(board, Answer(accept_above=0.0))
    plan = PendingChanges.accepted(board)
    assert (len(plan.additions), len(plan.left_out)) == (1, 1)


def test_each_proposal_is_shown_once_and_passed_if_any_run_passed_it(board):
    taxonomy = board.taxonomy
    again = [
        propose(taxonomy, "Audio", "Turntable"),
        propose(taxonomy, "Cameras", "Drones", verdict="dropped"),
    ]
    record_run(board.store, taxonomy, again)
    counts = Board(board.store, taxonomy).counts()
    assert (counts["undecided"], counts["dropped"]) == (7, 0)


def test_a_graph_gets_its_proposals_as_the_reviewer_left_them(board):
    say(board, "Headphones", "rename", label="Headsets")
    say(board, "Earbuds", "reject")
    say(board, "Cases", "move", parent="Cameras")
    say(board, "Loudspeakers", "synonym", synonym_of="Speakers")
    proposals = board.store.proposals()
    assert [(p["parent"], p["label"], p["decision"]) for p in with_decisions(board.store, proposals)] == [
        ("Audio", "Headsets", "accepted"),
        ("Headsets", "Earbuds", "rejected"),
        ("Earbuds", "Wireless Earbuds", "rejected"),
        ("Cameras", "Cases", "accepted"),
        ("Cameras", "Drones", None),
        ("Audio", "Loudspeakers", "synonym"),
        ("Audio", "Turntables", None),
    ]
    standing = edges_of(board.taxonomy, standing_additions(board.store, board.taxonomy, proposals))
    assert standing == {("Audio", "Headsets"), ("Cameras", "Cases"), ("Cameras", "Drones")}


TAXONOMY = tree(SHOP)
IDS = [proposal.id for proposal in shop_proposals(TAXONOMY)]
CONCEPTS = [concept.id for concept in TAXONOMY]
REQUESTS = st.one_of(
    st.fixed_dictionaries({"id": st.sampled_from(IDS), "decision": st.sampled_from(names), **details})
    for names, details in [
        (["accept", "reject", "undo"], {}),
        (["rename"], {"label": st.sampled_from(["Speakers", "Cases", "Earbuds", "Lens", "Other"])}),
        (["move"], {"parent": st.sampled_from(IDS + CONCEPTS)}),
        (["synonym"], {"synonym_of": st.sampled_from(CONCEPTS)}),
    ]
)


@given(st.lists(REQUESTS, max_size=15))
def test_any_decisions_give_a_sound_tree_and_can_all_be_undone(requests):
    with tempfile.TemporaryDirectory() as folder:
        store = Store(folder)
        proposals = record_run(store, TAXONOMY, shop_proposals(TAXONOMY))
        board = Board(store, TAXONOMY)
        at_first = board.entries
        for request in requests:
            with suppress(InputError):
                decide(board, Answer.parse([request]))
        assert board.entries == Board(store, TAXONOMY).entries
        for additions in (
            PendingChanges.accepted(board).additions,
            standing_additions(store, TAXONOMY, proposals),
        ):
            grown = TAXONOMY.copy()
            for addition in additions:
                siblings = grown.labels(grown.children(addition.parent_id))
                assert exact_key(addition.label) not in map(exact_key, siblings)
                assert board.entries[addition.id].state != "rejected"
                grown.add(Concept(addition.id, addition.label), addition.parent_id)
        while board.log.undo("graph"):
            board.refresh()
        assert board.entries == at_first

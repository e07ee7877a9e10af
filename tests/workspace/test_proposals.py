"""Evidence, scores, languages and proposed synonyms."""

from pathlib import Path

import pytest

import taxograft
from taxograft.errors import InputError
from taxograft.review.sheet_rows import sheet_cells
from taxograft.taxonomy import Evidence
from taxograft.workspace.board import Board
from taxograft.workspace.deciding import Answer, decide
from taxograft.workspace.pending import PendingChanges
from taxograft.workspace.store import Store
from tests.review.scenes import SHOP, named, propose, record_run, say, standing_additions, tree

TAXONOMY = tree(SHOP)
SPEAKERS = TAXONOMY.resolve("Speakers")
QUOTES = [Evidence("quote", "patterns", text) for text in ("One.", "Two.", "Three.")]


@pytest.fixture
def store():
    return Store("workspace")


def test_evidence_accumulates_and_an_unscored_run_keeps_the_score(store):
    def radios(score, quote, **more):
        return propose(TAXONOMY, "Audio", "Radios", score, evidence=(quote,), **more)

    record_run(store, TAXONOMY, [radios(0.4, QUOTES[0], signals={"fit": 2.0}), radios(None, QUOTES[1])])
    last = record_run(store, TAXONOMY, [radios(None, QUOTES[2])])
    for board in (Board(store, TAXONOMY), Board(store, TAXONOMY, preferred=last)):
        proposal = named(board, "Radios").proposal
        assert (proposal.score, proposal.signals, list(proposal.evidence)) == (0.4, {"fit": 2.0}, QUOTES)


def test_unscored_is_blank_and_taken_only_at_zero(store):
    record_run(store, TAXONOMY, [propose(TAXONOMY, "Audio", "Radios", None)])
    board = Board(store, TAXONOMY)
    assert dict(zip(*sheet_cells(board, dropped=False), strict=True))["score"] == ""
    assert [decide(board, Answer(accept_above=score)) for score in (0.01, 0.0)] == [0, 1]


def test_each_language_is_written_as_its_own(store):
    Path("food.ttl").write_text(
        "@prefix skos: <http://www.w3.org/2004/02/skos/core#> .\n@prefix ex: <http://example.org/> .\n"
        'ex:c1 a skos:Concept ; skos:prefLabel "Food"@en, "Essen"@de .\n'
        'ex:c2 a skos:Concept ; skos:prefLabel "Dairy"@en, "Milchprodukte"@de ; skos:broader ex:c1 .\n'
    )
    for language, label in (("de", "Käse"), ("en", "Yogurt")):
        taxonomy = taxograft.load("food.ttl", language=language)
        proposal = propose(taxonomy, "http://example.org/c2", label, language=language)
        record_run(store, taxonomy, [proposal])
        board = Board(store, taxonomy)
        assert [entry.label for entry in board.shown()] == [label]
        say(board, label, "accept")
    first = taxograft.apply("food.ttl", out="food.ttl", workspace=store.folder, language="en")
    assert [(item.label, item.reason[-13:]) for item in first.left_out] == [("Käse", "--language de")]
    assert not taxograft.apply("food.ttl", out="food.ttl", workspace=store.folder, language="de").left_out
    text = Path("food.ttl").read_text()
    assert [text.count(part) for part in ('"Käse"@de', 'Käse"', '"Yogurt"@en', 'Yogurt"')] == [1, 1, 1, 1]


@pytest.fixture
def board(store):
    record_run(store, TAXONOMY, [propose(TAXONOMY, "Audio", "Loudspeakers", synonym_of=SPEAKERS)])
    return Board(store, TAXONOMY)


@pytest.mark.parametrize("in_bulk", [False, True])
def test_accepting_a_proposed_synonym_makes_a_synonym(board, in_bulk):
    assert standing_additions(board.store, TAXONOMY, board.store.proposals()) == []
    decide(board, Answer(accept_above=0.1)) if in_bulk else say(board, "Loudspeakers", "accept")
    pending = PendingChanges.accepted(board)
    assert (pending.additions, pending.synonyms) == ([], [(SPEAKERS, "Loudspeakers")])


def test_moving_a_proposed_synonym_makes_a_concept(board):
    say(board, "Loudspeakers", "move", parent="Audio")
    say(board, "Loudspeakers", "rename", label="Monitors")
    pending = PendingChanges.accepted(board)
    assert ([addition.label for addition in pending.additions], pending.synonyms) == (["Monitors"], [])


def test_a_proposed_synonym_is_dropped_where_the_file_holds_none(board):
    board = Board(board.store, TAXONOMY, holds_synonyms=False)
    assert (named(board, "Loudspeakers").state, decide(board, Answer(accept_above=0.0))) == ("dropped", 0)
    with pytest.raises(InputError, match="Move or reject"):
        say(board, "Loudspeakers", "accept")

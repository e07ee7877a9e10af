"""The measures, against values worked out on paper."""

from dataclasses import dataclass
from statistics import fmean

import pytest
from hypothesis import given
from hypothesis import strategies as st

from taxograft.evals.lite import read_rating
from taxograft.evals.metrics import Gold, SoftMatch, auc, false_accepts, found_ranks, spreads, wu_palmer
from taxograft.evals.rounds import sampled
from taxograft.evals.sweep import Point, best_threshold
from taxograft.taxonomy import Concept, Taxonomy
from tests.scripted import WordEmbedder

CHILDREN = {
    "all": ["water", "land"],
    "water": ["sea", "lake"],
    "sea": ["Black Sea", "Red Sea", "salt marsh"],
    "lake": ["deep crater lake"],
    "land": ["salt marsh", "dune"],
    "other root": [],
}
EDGES = [(parent, child) for parent, children in CHILDREN.items() for child in children]
WORLD = Taxonomy([Concept(name, name) for name in sorted({*CHILDREN, *(c for _, c in EDGES)})], EDGES)
HIDDEN = ["Black Sea", "Red Sea", "salt marsh", "deep crater lake", "dune"]
SCORES = st.lists(st.sampled_from([0, 0.2, 0.5, 0.7, 1]), min_size=1, max_size=12)


def test_recovery():
    ranking = {
        "sea": ["Dead Sea", "black-sea", "bay", "salt marsh"],
        "land": ["Salt Marsh"],
        "lake": ["Red Sea", "crater lake"],
    }
    found = Gold(WORLD, HIDDEN, SoftMatch(WordEmbedder(), 0.8)).recovery(ranking)
    # Black Sea is second under its parent, and salt marsh first under one of its two.
    assert found.recall == 2 / 5
    assert (found.mrr, found.mrr_found) == pytest.approx((1.5 / 5, 1.5 / 2))
    # Two words of three give a cosine of 2 / sqrt(6) = 0.82; one of two, 0.5.
    assert found.soft_recall == 3 / 5
    # Red Sea went under lake: the common ancestor is at depth 2, and both parents at 3.
    assert (found.wup, found.wup_found) == pytest.approx(((2 + 2 / 3) / 5, (2 + 2 / 3) / 3))
    assert Gold(WORLD, HIDDEN, SoftMatch(WordEmbedder(), 0.85)).recovery(ranking).soft_recall == 2 / 5


def test_nothing_found_has_no_found_figures():
    found = Gold(WORLD, HIDDEN, SoftMatch(WordEmbedder(), 0.8)).recovery({})
    assert (found.recall, found.soft_recall, found.mrr, found.wup) == (0, 0, 0, 0)
    assert found.mrr_found is found.wup_found is None


def test_exact_recall_forgives_case_spacing_and_punctuation_only():
    assert found_ranks(WORLD, HIDDEN, {"sea": ["RedSea", "BLACK  SEA."]}) == {"Red Sea": 1, "Black Sea": 2}
    assert found_ranks(WORLD, HIDDEN, {"land": ["dunes", "the dune"], "water": ["Red Sea"]}) == {}


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [("sea", "sea", 1), ("sea", "water", 4 / 5), ("sea", "land", 2 / 5), ("sea", "other root", 0)],
)
def test_wu_palmer(one, other, expected):
    assert wu_palmer(WORLD, one, other) == wu_palmer(WORLD, other, one) == pytest.approx(expected)


@given(SCORES, SCORES)
def test_auc_is_the_share_of_pairs_in_the_right_order(true, false):
    assert auc(true, false) == pytest.approx(fmean((t > f) + (t == f) / 2 for t in true for f in false))


@given(SCORES, SCORES)
def test_false_accepts_are_the_fewest_that_any_threshold_with_that_recall_allows(true, false):
    cuts = [cut for cut in true if 10 * sum(score >= cut for score in true) >= 9 * len(true)]
    assert false_accepts(true, false) == min(fmean(score >= cut for score in false) for cut in cuts)


def test_spreads_leave_out_what_a_seed_lacks():
    @dataclass
    class Row:
        seed: int
        always: float
        once: float | None
        never: float | None = None

    summary = spreads([Row(0, 1, None), Row(1, 2, 7), Row(2, 6, None)])
    assert (summary["always"].mean, summary["always"].deviation) == pytest.approx((3, 7**0.5))
    assert (summary["once"].mean, summary["once"].deviation) == (7, None)
    assert summary["never"] is None
    assert "seed" not in summary


def test_the_best_threshold_is_the_highest_that_loses_nothing():
    points = [Point(0, 0.4, 0.6, 9), Point(0.3, 0.4, 0.6, 7), Point(0.6, 0.4, 0.5, 4), Point(0.9, 0, 0, 0)]
    assert best_threshold(points) == 0.3
    assert best_threshold([Point(0, 0, 0, 9), Point(0.9, 0, 0, 0)]) == 0


@given(st.integers(0, 30), st.integers(1, 20), st.integers(0, 99))
def test_a_larger_sample_holds_the_smaller(count, most, seed):
    small, large = sampled(range(count), most, seed), sampled(range(count), most + 3, seed)
    assert small == sorted(set(small))
    assert len(small) == min(most, count)
    assert set(small) <= set(large)


@pytest.mark.parametrize(
    ("text", "rating"),
    [("7", 7), (" **Score:** 8/10.", 8), ("0\nThey overlap.", 0), ("9.5", 9.5), ("10 out of 10", 10)]
    + [(text, None) for text in ("", "11", "-3", "4/5", "3 of them overlap", "Good", "1. Clarity: 9")],
)
def test_reading_a_rating(text, rating):
    assert read_rating(text) == rating

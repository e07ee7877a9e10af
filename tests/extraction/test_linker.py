"""What the linker finds where no names are supplied."""

from itertools import combinations, pairwise

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from taxograft.taxonomy.triples import HIERARCHICAL
from taxograft.text import findings
from taxograft.text.encoder import word_vectors
from taxograft.text.lattice import Lattice
from taxograft.text.passage import Passage
from taxograft.text.sentences import key_of

_WORDS = "a the A is are subclass of such as , . : ( ) [ ] and not cats dog Rex pet - \n\n # é 猫 2 ``` it"
texts = st.lists(st.sampled_from(_WORDS.split(" ")), max_size=40).map(" ".join) | st.text(max_size=60)


def found(text, **options):
    return findings.in_text(Passage(text), {relation: relation for relation in HIERARCHICAL}, **options)


def test_the_lattice_agrees_with_counting_every_cut():
    spans = [(0, 1), (0, 2), (1, 3), (2, 3), (3, 5), (4, 5)]
    scores = np.random.default_rng(0).normal(size=len(spans))
    cuts = {
        cut: np.exp(scores[list(cut)].sum())
        for size in range(len(spans))
        for cut in combinations(range(len(spans)), size)
        if all(spans[a][1] <= spans[b][0] for a, b in pairwise(cut))
    }
    total = sum(cuts.values())
    chances, log_total = Lattice(np.array(spans), np.array([0, 0, 0, 1, 1])).chances(scores)
    assert log_total == pytest.approx(np.log(total))
    assert chances == pytest.approx([sum(cuts[c] for c in cuts if at in c) / total for at in range(6)])


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(texts)
def test_any_record_gives_only_quotes_that_it_has_with_both_names(blank_vectors, text):
    for triple in found(text, threshold=0.2):
        assert triple.quote and triple.quote in text
        assert key_of(triple.subject) in key_of(triple.quote)
        assert key_of(triple.object) in key_of(triple.quote)


@pytest.mark.real
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Port and sherry are classified as fortified wines. Vermouth is not classified as a spirit.",
            {"port is-a fortified wine", "sherry is-a fortified wine"},
        ),
        ("She classified the letters by date. The family hierarchy had never allowed such curiosity.", set()),
    ],
)
def test_prose_about_classes(text, expected):
    assert {" ".join(triple.edge).lower() for triple in found(text)} == expected


@pytest.mark.real
@pytest.mark.parametrize("text", ["", "A \ud800 trout.", "Trout swim upstream. " * 130])
def test_every_word_has_a_vector_however_long_the_text(text):
    passage = Passage(text)
    assert word_vectors(passage).any(axis=1).tolist() == [True] * len(passage.tokens)

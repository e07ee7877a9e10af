"""What the patterns and the linker of supplied names find, with no language model."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.ensemble import HistGradientBoostingClassifier

from taxograft.llms4ol.classifiers import Forest
from taxograft.llms4ol.given import link_given
from taxograft.taxonomy.merging import merge
from taxograft.taxonomy.triples import DEFAULT_RELATIONS, Triple
from taxograft.text import findings
from taxograft.text.passage import Passage
from taxograft.text.sentences import key_of
from training.given_linker import forest_json


def found(text, relations=DEFAULT_RELATIONS):
    return findings.in_text(Passage(text, relations), {relation: relation for relation in relations})


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("A trout is a kind of fish.", {"trout is-a fish"}),
        ("We sell tools such as saws and chisels.", {"saw is-a tool", "chisel is-a tool"}),
        ("Ferns, mosses and other plants like shade.", {"fern is-a plant", "moss is-a plant"}),
        ("Kinds of boat:\n\n- Canoes: narrow.\n- Barges\n", {"canoe is-a boat", "barge is-a boat"}),
        ("A lock consists of a cylinder and a bolt.", {"cylinder part-of lock", "bolt part-of lock"}),
        ("Gout is caused by uric acid.", {"uric acid causes gout"}),
        (
            "The *lid* is made of\ncopper. It is used for steaming.",
            {"lid made-of copper", "lid used-for steaming"},
        ),
        ("The iPhone is a type of smartphone.", {"iPhone is-a smartphone"}),
        ("A whale is not a kind of fish. Salt doesn't cause gout. Is a bat a kind of bird?", set()),
        ("```\nA trout is a kind of fish.\n```", set()),
        ("We walked home in the rain, and nobody spoke. The next day was a long one.", set()),
    ],
)
def test_plain_statements(text, expected):
    assert {" ".join(triple.edge) for triple in found(text)} == expected


def test_a_relation_of_the_users_own_is_found_by_its_name():
    text = "Aspirin treats headaches. Scabies is treated with permethrin. Gout is a kind of arthritis."
    assert {triple.edge for triple in found(text, ("treats",))} == {
        ("aspirin", "treats", "headache"),
        ("permethrin", "treats", "scabies"),
    }


_WORDS = "a the A is are kind of such as , . : ( ) and other not cats dog Rex part made causes"
_WORDS += " - \n \n\n # é 猫 2 ``` it"


@given(st.lists(st.sampled_from(_WORDS.split(" ")), max_size=40).map(" ".join) | st.text(max_size=60))
def test_any_text_gives_only_quotes_that_it_has_with_both_names(text):
    for triple in found(text):
        assert triple.quote and triple.quote in text
        assert key_of(triple.subject) in key_of(triple.quote)
        assert key_of(triple.object) in key_of(triple.quote)


@given(
    st.lists(st.sampled_from(["oak", "tree", "red oak", "pine", "absent", "", "("]), min_size=2, unique=True)
)
def test_every_given_name_is_linked(names):
    links = link_given(Passage("The red oak is an oak. Oaks and pines are trees."), [], names, [])
    assert {end for link in links for end in (link.narrower, link.broader)} == set(names)


@given(st.lists(st.tuples(*[st.sampled_from(["cat", "Cats", "pet", "pets", "animal", "being"])] * 2)))
def test_merged_links_have_one_spelling_and_no_cycle(links):
    from graphlib import TopologicalSorter

    kept = [
        t for t in merge([Triple(a, "is-a", b, f"{n}") for n, (a, b) in enumerate(links)]) if not t.reason
    ]
    names = {name for triple in kept for name in (triple.subject, triple.object)}
    assert len(names) == len(set(map(key_of, names)))
    above = {name: [triple.object for triple in kept if triple.subject == name] for name in names}
    assert set(TopologicalSorter(above).static_order()) == names
    assert bool(kept) == any(key_of(a) != key_of(b) for a, b in links)


def test_trees_read_from_json_agree_with_scikit_learn():
    rows = np.random.default_rng(0).integers(0, 9, (300, 4)).astype(float)
    model = HistGradientBoostingClassifier(max_iter=10).fit(rows, rows[:, 0] > rows[:, 1])
    assert Forest(forest_json(model))(rows) == pytest.approx(model.decision_function(rows), abs=0.01)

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
from taxograft.text.grounding import ground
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


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("We keep fasteners, e.g. rivets and screws.", {"rivet is-a fastener", "screw is-a fastener"}),
        ("We keep fasteners (rivets and screws).", {"rivet is-a fastener", "screw is-a fastener"}),
        ("We keep two fasteners: rivets and screws.", {"rivet is-a fastener", "screw is-a fastener"}),
        ("They fish from a round boat, called a coracle.", {"coracle is-a round boat"}),
        ("We studied Basque, a language with many cases.", {"Basque instance-of language"}),
        ("In May we studied Basque, a language of Spain.", {"Basque instance-of language of Spain"}),
        ("They use a type of boat, called a coracle.", {"coracle is-a boat"}),
        ("We sell boats, in particular, canoes.", {"canoe is-a boat"}),
        ("RESULTS:\nSaws and drills have a long life.", set()),
        ("We ran trials (about 200 saws and 30 drills).", set()),
        ("Some injuries, such as pressure ulcers in patients, increased.", {"pressure ulcer is-a injury"}),
        ("The wren is one of the songbirds.", {"wren is-a songbird"}),
        (
            "Sedges form dauciform roots, lateral roots covered with hairs.",
            {"dauciform root is-a lateral root"},
        ),
        ("After the storm, a boat was found. We packed the tent, a stove, and a lamp.", set()),
        ("Clouds form droplets. The boat belongs to the club. Sanding is a technique.", set()),
        ("Saws are not only made of steel. No, a trout is a kind of fish.", {"trout is-a fish"}),
        ("Saws are not cheap, but they are made of steel.", {"saw made-of steel"}),
        ("We sell no tools such as saws.", {"saw is-a tool"}),
    ],
)
def test_ordinary_prose(text, expected):
    assert {" ".join(triple.edge) for triple in found(text)} == expected


@pytest.mark.parametrize(
    "text",
    [
        "Neither saws nor drills are made of wood.",
        "Neither saws, files, nor drills are made of wood.",
        "No saws or drills are made of wood.",
        "None of the drills are made of wood.",
        "No drills, however old, are made of wood.",
        "Few drills are made of wood.",
        "Drills are no longer made of wood.",
        "Drills aren't made of wood.",
        "Drills are made of neither wood nor glass.",
        "It is not true that drills are made of wood.",
        "It is a myth that drills are made of wood.",
        "There is no evidence that drills are made of wood.",
        "We did not find that drills are made of wood.",
        "Nobody thinks that drills are made of wood.",
        "We asked whether drills are made of wood.",
        "Drills are wrongly classified as wood.",
        "Neither a drill nor a saw is a wood.",
        "No kinds of wood include drills.",
    ],
)
def test_what_is_denied_is_neither_found_nor_taken_from_a_model(text):
    assert found(text) == []
    claim = Triple("drill", "made-of", "wood")
    ground(Passage(text), claim, lambda name: False)
    assert claim.reason.startswith("denied")


@pytest.mark.parametrize("name", ["elaiophores", "osmophores"])
def test_a_link_may_span_sentences_and_a_denial_of_something_else(name):
    text = "Osmophores emit scent. They store starch. Bees visit elaiophores. Neither gland has a nectary."
    claim = Triple(name, "is-a", "gland")
    ground(Passage(text), claim, lambda name: False)
    assert (claim.reason, claim.subject.lower()) == ("", name[:-1]) and claim.quote.endswith("nectary.")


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

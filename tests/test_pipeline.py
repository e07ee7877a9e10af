"""What holds for every source of proposals, since all share one subgraph."""

import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command

import taxograft
from taxograft import graph
from taxograft.engine import identity
from taxograft.tools import Host, make_validate_children
from taxograft.validators.signals import SIGNALS
from taxograft.validators.weights import Question, fit, log_odds, shipped
from tests.extraction.test_place import Scorer
from tests.scripted import WordEmbedder, proposing

pytestmark = pytest.mark.usefixtures("marked_terms")

PETS = """format-version: 1.2

[Term]
id: P:1
name: animal

[Term]
id: P:2
name: dog
synonym: "hound" EXACT []
synonym: "puppy" NARROW []
is_a: P:1

[Term]
id: P:3
name: cat
is_a: P:1

[Term]
id: P:4
name: war dog
is_obsolete: true
"""
THREAD = {"configurable": {"thread_id": "1"}}
OPTIONS = {"embedder": WordEmbedder(), "validator": "none"}


@pytest.fixture(autouse=True)
def pets(own_folders):
    Path("pets.obo").write_text(PETS)


def by_expand(name, **options):
    options = OPTIONS | {"only": ["dog"], "depth": 1, "guidance": name} | options
    return taxograft.expand("pets.obo", model=proposing({"dog": [name]}), **options).proposals[0]


def by_place(name, **options):
    return taxograft.place("pets.obo", [name], model=Scorer("dog"), **OPTIONS | options).proposals[0]


def by_extract(name, *more, **options):
    texts = [
        {"id": f"note {n}", "text": text} for n, text in enumerate([f"A {name} is a kind of dog.", *more])
    ]
    found = taxograft.extract(texts, into="pets.obo", read="none", model=Scorer("dog"), **OPTIONS | options)
    return next(proposal for proposal in found.proposals if proposal.label == name)


def reasons(name):
    tool = make_validate_children(Host(settings={"validator": "none"}))
    [verdict] = tool.invoke({"taxonomy": "pets.obo", "parent": "dog", "children": [name]})
    found = [verdict.get("reason", ""), *(way(name).reason for way in (by_expand, by_place, by_extract))]
    return {reason.partition(":")[0] for reason in found}


def test_every_way_in_drops_a_retired_name_and_a_rejected_one():
    assert reasons("war dog") == {"deprecated"}
    assert reasons("guard dog") == {""}
    Path("sheet.csv").write_text("parent,label,decision\ndog,guard dog,reject\n")
    taxograft.apply("pets.obo", "sheet.csv")
    Path("pets.obo").write_text(f"{PETS}\n[Term]\nid: P:5\nname: bird\nis_a: P:1\n")
    assert reasons("guard dog") == {"decided before"}


def test_only_an_exact_synonym_is_a_duplicate():
    assert (by_expand("hounds").reason, by_expand("puppy").reason) == ("duplicate: of dog", "")
    assert taxograft.load("pets.obo").resolve("puppy") == "P:2"


def test_names_that_differ_in_a_mark_all_stand():
    names = ["1/2 inch", "12 inch", "1-2 inch", "-12 inch", "Type A-", "Type A"]
    sizes = {"Sizes": ["3 inch", "Type B"]}
    result = taxograft.expand(sizes, model=proposing({"Sizes": names}), validator="none", k=9, depth=1)
    assert [p.label.casefold() for p in result.passed] == [name.casefold() for name in names]
    placed = taxograft.place(sizes, names, model=Scorer("Sizes"), embedder=WordEmbedder())
    assert [found["term"] for found in placed.placements] == names


@pytest.mark.parametrize("way", [by_expand, by_place, by_extract])
def test_every_source_can_be_validated(way):
    assert way("guard dog", validator="semantic-v1", threshold=0.5).score == pytest.approx(0.707, abs=0.01)
    assert way("guard dog", validator="semantic-v1", threshold=0.9).cause == "low score"


@pytest.mark.parametrize(
    ("built", "inputs"),
    [
        (graph.build_placement_graph, {"terms": ["guard dog"]}),
        (graph.build_extraction_graph, {"documents": [{"text": "A guard dog is a kind of dog."}]}),
    ],
)
def test_every_graph_can_pause_for_review(built, inputs):
    compiled = built(Scorer("dog"), embedder=WordEmbedder(), checkpointer=InMemorySaver())
    paused = compiled.invoke({"taxonomy": "pets.obo", "settings": {"review": True}} | inputs, THREAD)
    [asked] = paused["__interrupt__"][0].value["proposals"]
    ended = compiled.invoke(Command(resume=[{"id": asked["id"], "decision": "reject"}]), THREAD)
    assert [(p["label"], p["decision"]) for p in ended["proposals"]] == [("guard dog", "rejected")]


def test_the_state_shows_each_waves_verdicts_and_why_a_branch_stops():
    compiled = graph.build_expansion_graph(proposing({"dog": ["pug", "cat"], "cat": ["manx", "tabby"]}))
    inputs = {"taxonomy": "pets.obo", "settings": {"validator": "none", "expand_root": False}}
    inputs["settings"]["min_accepted"] = 2
    heard = json.loads(json.dumps(list(compiled.stream(inputs, stream_mode=["updates", "custom"]))))
    updates = {
        name: update for mode, step in reversed(heard) if mode == "updates" for name, update in step.items()
    }
    verdicts = [(c["label"], c["reason"]) for c in updates["vet"]["tasks"][0]["candidates"]]
    assert verdicts == [("pug", ""), ("cat", "duplicate: of cat")]
    assert updates["recurse"]["branches"] == [
        {"concept": "dog", "added": ["pug"], "stop": "too few passed: 1, where m is 2"},
        {"concept": "cat", "added": ["manx", "tabby"], "stop": None},
    ]
    additions = [p["label"] for mode, event in heard if mode == "custom" for p in event.get("passed", ())]
    assert additions == ["pug", "manx", "tabby"]


def test_a_proposal_has_its_evidence_and_names_what_made_it():
    quoted = by_extract("pug", "A pug is used for hunting.")
    assert [(e.about, e.text) for e in quoted.evidence] == [
        ("note 0", "A pug is a kind of dog."),
        ("note 1", "A pug is used for hunting."),
        ("", "In 2 documents"),
    ]
    assert quoted.made_by == ["pattern"]
    placed = by_place("guard dog")
    assert placed.made_by == ["your terms", "scorer"]
    assert {e.about for e in placed.evidence if e.kind == "runner-up"} == {"P:1", "P:3"}
    assert placed.signals["ends_with_parent"] == 1
    assert by_expand("sheep dog").score is None
    assert by_expand("sheep dog", validator="ranker").signals["parent_cosine"] == pytest.approx(
        0.707, abs=0.01
    )


def test_other_weights_or_prompts_make_another_run(monkeypatch):
    def run_id(weights):
        model = Scorer("dog")
        model.identity = weights
        return taxograft.place("pets.obo", ["pug"], model=model, **OPTIONS).run_id

    first = run_id("first")
    assert run_id("first") == first != run_id("second")
    monkeypatch.setattr(identity, "_shipped", lambda: "other prompts")
    assert run_id("first") != first


def test_a_signal_that_was_not_measured_is_an_error():
    with pytest.raises(KeyError):
        log_odds({"parent_cosin": 1.0}, [{"parent_cosine": 0.5}])
    assert set(shipped()["placer"]["shortlist"]) <= set(SIGNALS)


@settings(max_examples=15)
@given(st.integers(1, 30), st.integers(1, 30))
def test_fitting_a_yes_or_no_finds_its_odds(yes, no):
    questions = [Question([None, {"x": 1.0}], 1, yes), Question([None, {"x": 1.0}], 0, no)]
    assert 2.718282 ** fit(questions, {"x": 0.0}, {"x": 100.0})["x"] == pytest.approx(yes / no, rel=0.01)


@pytest.mark.parametrize("name", ["expansion_graph", "extraction_graph", "placement_graph"])
def test_studio_can_look_into_the_shared_subgraph(name):
    assert {"vet:normalize", "vet:select", "vet:commit"} <= set(
        getattr(graph, name).get_graph(xray=True).nodes
    )

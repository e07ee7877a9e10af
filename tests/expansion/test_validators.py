import json
from itertools import chain

import pytest

import taxograft
from taxograft.engine.resources import Resources
from taxograft.example import GROCERY
from taxograft.formats import from_inline
from taxograft.settings import ExpandSettings
from taxograft.taxonomy import proposal_id
from taxograft.validators.calibration import Trial, separating_threshold
from taxograft.validators.classifier import Classifier, training_batches
from taxograft.validators.protocol import Assessment, Candidate
from taxograft.validators.sameness import Pair, one_holds_the_other
from tests.scripted import SMALLEST_MODEL, ScriptedChat, WordEmbedder, proposing

CARS = from_inline(
    {"Transport": {"Cars": ["Sports Cars", "Electric Cars", "Class A Cars"], "Boats": ["Canoes"]}}
)


def assess(taxonomy, parent, labels, resources, **settings):
    validator = resources.validation(taxonomy, ExpandSettings.parse(settings)).validator
    candidates = [Candidate(taxonomy.resolve(parent), label) for label in labels]
    return dict(zip(labels, validator.assess(taxonomy, candidates), strict=True))


@pytest.mark.parametrize(
    ("accept", "is_type", "redundant", "passes"),
    [
        (True, True, False, True),
        (False, True, False, False),
        (True, False, False, False),
        (True, True, True, False),
    ],
)
def test_the_judge_follows_the_papers_rule(accept, is_type, redundant, passes):
    verdict = {"accept": accept, "is_type_of_parent": is_type, "is_redundant": redundant}
    judge = ScriptedChat(answer=lambda _: json.dumps(verdict | {"confidence": 0.8, "reason": "so"}))
    (assessment,) = assess(CARS, "Cars", ["Vans"], Resources(judge=judge), validator="judge").values()
    assert assessment.passes(0) == passes
    assert not passes or assessment.score == 0.8


def test_semantic_v1_sees_the_parent_and_v2_its_children_too():
    resources = Resources(embedder=WordEmbedder())
    one = assess(CARS, "Boats", ["Racing Boats", "Sea Canoes"], resources, validator="semantic-v1")
    two = assess(CARS, "Boats", ["Sea Canoes"], resources, validator="semantic-v2")
    assert one["Racing Boats"].score == pytest.approx(0.5**0.5, abs=0.01)
    assert one["Sea Canoes"].score == pytest.approx(0, abs=0.01)
    assert two["Sea Canoes"].score == pytest.approx(0.5**0.5 / 3, abs=0.01)


def test_the_threshold_parts_hidden_leaves_from_faults():
    class ByLabel:
        def assess(self, taxonomy, candidates):
            return [Assessment(float(candidate.label)) for candidate in candidates]

    def scoring(*scores):
        return [Candidate("", str(score)) for score in scores]

    trial = Trial(CARS, scoring(0.2, 0.45, 0.5, 0.6, 0.7), {"random": scoring(0.1, 0.3, 0.4)})
    assert separating_threshold(ByLabel(), trial, fallback=0.9) == 0.45
    assert separating_threshold(ByLabel(), Trial(CARS, scoring(0.2), trial.faults), fallback=0.9) == 0.9


@pytest.mark.real
def test_the_ranker_names_the_concept_that_a_synonym_repeats():
    labels = ["Electrical Cars", "Class B Cars", "Hybrid Cars", "Hybrid Automobiles", "Bananas"]
    found = assess(CARS, "Cars", labels, Resources(proposing({})))
    assert (found["Electrical Cars"].objection, found["Electrical Cars"].details) == (
        "synonym",
        "of Electric Cars",
    )
    assert found["Electrical Cars"].duplicate_of == CARS.resolve("Electric Cars")
    assert not found["Class B Cars"].objection
    assert found["Hybrid Automobiles"].duplicate_of == proposal_id(CARS.resolve("Cars"), "Hybrid Cars")
    assert found["Hybrid Cars"].score > 0.5 > found["Bananas"].score


@pytest.mark.real
def test_a_leafs_first_child_is_not_taken_for_its_synonym():
    shop = from_inline({"Shop": {"Aquariums": ["Aquarium Filters"], "Bikes": ["Bike Lights"]}})
    resources = Resources(proposing({}))
    assert not assess(shop, "Aquarium Filters", ["Canister Filters"], resources)["Canister Filters"].objection
    twin = assess(shop, "Bike Lights", ["Bicycle Lights"], resources)["Bicycle Lights"]
    assert (twin.objection, twin.details) == ("synonym", "of Bike Lights")


@pytest.mark.real
def test_the_smallest_model_expands_end_to_end():
    result = taxograft.expand(GROCERY, model=SMALLEST_MODEL, only=["Fruit", "Berries"], depth=1)
    assert not result.failures
    assert {"Oranges", "Raspberries"} & {proposal.label for proposal in result.passed}
    assert all(proposal.reason for proposal in result.proposals if not proposal.passed)


def test_the_classifier_is_shown_every_edge_as_true_and_none_as_false():
    taxonomy = taxograft.load(GROCERY)
    edges = {(taxonomy.label(parent), taxonomy.label(child)) for parent, child in taxonomy.edges()}
    shown = {True: set(), False: set()}
    for (path, child), is_true in chain.from_iterable(training_batches(taxonomy, seed=0)):
        shown[is_true].add((path[-1], child))
    assert shown[True] == edges
    assert len(shown[False]) > 4 * len(edges)
    assert shown[False].isdisjoint(edges)


@pytest.mark.real
def test_the_classifier_learns_its_seed_and_is_trained_once(monkeypatch):
    taxonomy = taxograft.load(GROCERY)
    classifier = Classifier.for_taxonomy(taxonomy, seed=0)
    edges = [Candidate(parent, taxonomy.label(child)) for parent, child in taxonomy.edges()]
    upside_down = [Candidate(child, taxonomy.label(parent)) for parent, child in taxonomy.edges()]
    true, false = ([a.score for a in classifier.assess(taxonomy, some)] for some in (edges, upside_down))
    assert sum(true) > sum(false)
    monkeypatch.delattr(Classifier, "_train")
    again = Classifier.for_taxonomy(taxograft.load(GROCERY), seed=0).assess(taxonomy, edges)
    assert [assessment.score for assessment in again] == pytest.approx(true, abs=1e-3)


@pytest.mark.parametrize(
    ("one", "other", "overlap"),
    [
        ("Matcha", "Matcha Green Tea", True),
        ("Moroccan Mint Tea", "Mint Teas", True),
        ("Mint Tea", "Jasmine Tea", False),
        ("Organic Tea", "Non-Organic Tea", False),
    ],
)
def test_candidates_overlap_where_one_has_all_the_others_words(one, other, overlap):
    assert one_holds_the_other(Pair(one, other, 0.0, path=["Tea", "Green Tea"])) == overlap

import random
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

import taxograft
from taxograft.engine.resources import Resources
from taxograft.errors import InputError
from taxograft.evals.exams import FAULT_KINDS, malformed, set_exam
from taxograft.evals.validators import validators
from taxograft.taxonomy import Concept
from taxograft.taxonomy.labels import name_key
from taxograft.taxonomy.negatives import NEGATIVE_KINDS
from taxograft.validators.protocol import Assessment
from tests.evals.scenes import judge, nature
from tests.scripted import WordEmbedder

NATURE = nature(synonyms=True)


def run(**options):
    return validators(NATURE, **{"seed": 0, "embedder": WordEmbedder()} | options)


def test_a_judge_that_knows_the_taxonomy_is_perfect():
    knowing = judge(lambda parent, label: label in NATURE.children(parent))
    [score] = run(validator="judge", judge_model=knowing).seeds
    assert (score.auc, score.true_passed, score.true_edges) == (1, 1, 7)
    assert set(score.faults) == {*NEGATIVE_KINDS, "synonym", "malformed"}
    assert {(fault.false_accepts, fault.passed) for fault in score.faults.values()} == {(0, 0)}


def test_passing_everything_is_chance():
    report = run(validator="none", kinds=["random", "synonym"], sample=3, seed=None, seeds=[0, 1])
    assert report.summary["auc"].mean == 0.5
    assert {kind: row["false_accepts"].mean for kind, row in report.faults.items()} == {
        "random": 1,
        "synonym": 1,
    }
    assert [(score.true_edges, score.faults["synonym"].edges) for score in report.seeds] == [(3, 3)] * 2


def test_the_six_negatives_weigh_the_same_and_the_other_faults_nothing():
    # A cosine cannot tell an edge from its reverse.
    [score] = run(validator="semantic-v1").seeds
    assert score.faults["reversed"].auc == pytest.approx(0.5, abs=0.15)
    assert score.auc == pytest.approx(sum(score.faults[kind].auc for kind in NEGATIVE_KINDS) / 6)


def test_synonyms_caught_and_siblings_lost(monkeypatch):
    def assess(_, candidates):
        """Takes every bird for a duplicate, and names the right concept for every frog."""
        twins = {"bird": lambda _: "bird", "frog": lambda label: label.removeprefix("true ")}
        return [
            Assessment(0.9, "duplicate", duplicate_of=twins[c.parent](c.label))
            if c.parent in twins
            else Assessment(0.6)
            for c in candidates
        ]

    validation = SimpleNamespace(validator=SimpleNamespace(assess=assess), threshold=0.5)
    monkeypatch.setattr(Resources, "validation", lambda *_, **__: validation)
    [score] = run(kinds=["synonym"]).seeds
    exam = set_exam(NATURE, 0, ["synonym"], None)
    synonyms, true = [c.parent for c in exam.faults["synonym"]], [c.parent for c in exam.true]
    birds, frogs = synonyms.count("bird"), synonyms.count("frog")
    assert min(birds, frogs) > 0
    assert score.synonyms_caught == (birds + frogs) / len(synonyms)
    assert score.synonyms_named == frogs / (birds + frogs)
    assert score.siblings_lost == (true.count("bird") + true.count("frog")) / 7 > 0
    assert score.auc is None


@given(st.integers(0, 999), st.none() | st.integers(1, 9))
def test_no_fault_is_true_and_no_answer_is_visible(seed, most):
    exam = set_exam(NATURE, seed, FAULT_KINDS, most)
    for edge in exam.true:
        assert edge.label in NATURE.children(edge.parent)
    for edge in (*exam.true, *exam.faults["synonym"]):
        assert not exam.visible.named(edge.label)
    for kind, edges in exam.faults.items():
        for edge in edges:
            assert edge.label not in NATURE.children(edge.parent)
            assert edge.parent in (exam.grown if kind == "reversed" else exam.visible)
    assert exam.visible.fingerprint() == set_exam(NATURE, seed, ["random"], 1).visible.fingerprint()


@given(st.sampled_from(["sea", "MedicalClinic", "Emission Trading", "x"]), st.randoms(use_true_random=False))
def test_a_malformed_label_is_another_name(label, chance):
    assert name_key(malformed(label, chance)) != name_key(label)


def test_a_malformed_label_keeps_the_style():
    assert " " not in "".join(malformed("MedicalClinic", random.Random(seed)) for seed in range(9))


def test_accessories_are_filed_under_their_product():
    shop = nature()
    shop.add(Concept("kit", "Bird Accessories"), "animal")
    for word in ("cage", "perch", "bath", "feeder", "swing", "bell", "ladder", "mirror"):
        shop.add(Concept(word, word), "kit")
    exam = set_exam(shop, 0, ["accessory"], None)
    hidden = {id for id in shop.children("kit") if id not in exam.visible}
    assert hidden
    assert {(edge.parent, edge.label) for edge in exam.faults["accessory"]} == {("bird", id) for id in hidden}


def test_real_synonyms_are_exact_and_in_the_language(shared_data):
    plants = taxograft.load(shared_data / "real" / "po.obo")
    labels = [edge.label for edge in set_exam(plants, 0, ["synonym"], None).faults["synonym"]]
    assert len(labels) > 100
    assert not [
        label for label in labels if any(word in label for word in ("Spanish", "Japanese", "(related)"))
    ]


@pytest.mark.parametrize("options", [{"kinds": ["odd"]}, {"kinds": ["accessory"]}, {"sample": -1}])
def test_bad_options(options):
    with pytest.raises(InputError):
        run(validator="none", **options)

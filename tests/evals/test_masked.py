from pathlib import Path

import pytest

from taxograft.engine.resources import Resources
from taxograft.errors import InputError
from taxograft.evals.ablation import ablation
from taxograft.evals.masked import masked
from taxograft.taxonomy import Concept, Taxonomy
from taxograft.taxonomy.masking import hide_families, hide_leaves
from tests.evals.scenes import embedders, judge, nature, oracle
from tests.scripted import ScriptedChat, concept_in, proposing

NATURE = nature()


def run(model, **options):
    return masked(NATURE, model=model, **{"preset": "paper", "validator": "none"} | embedders() | options)


def test_a_model_that_knows_the_answers_finds_them_all():
    model = oracle(NATURE)
    report = run(model, seeds=[0, 1])
    assert [(s.recall, s.soft_recall, s.wup, s.hidden, s.passed) for s in report.seeds] == [
        (1, 1, 1, 7, 7)
    ] * 2
    assert report.seeds[0].found != report.seeds[1].found
    assert report.summary["recall"].deviation == 0
    asked = [concept_in(prompt) for prompt in model.prompts]
    assert len(asked) == 2 * (39 - 7 - 1), "each visible concept but the root, and no addition"
    assert "nature" not in asked


def test_ranks_follow_the_model_where_there_is_no_validator():
    groups = hide_leaves(NATURE, 0).hidden_by_parent().values()
    expected = sum(1 / (2 + place) for group in groups for place in range(len(group))) / 7
    assert run(oracle(NATURE, ["wrong"]), seed=0, hidden_parents=True).seeds[0].mrr == pytest.approx(expected)


def test_what_the_validator_drops_still_counts_before_validation():
    options = {"validator": "judge", "judge_model": judge(lambda *_: False), "hidden_parents": True}
    [score] = run(oracle(NATURE), seed=0, **options).seeds
    assert (score.recall, score.passed, score.candidate_recall) == (0, 0, 1)
    assert sorted(score.dropped) == sorted(hide_leaves(NATURE, 0).hidden)


def test_a_sample_is_scored_on_its_own_hidden_children():
    model = oracle(NATURE)
    report = run(model, seed=0, sample=2)
    children = hide_leaves(NATURE, 0).hidden_by_parent()
    assert report.design.hidden_parents
    assert report.seeds[0].hidden == sum(len(children[concept_in(prompt)]) for prompt in model.prompts) < 7
    assert (report.seeds[0].concepts, report.seeds[0].recall) == (2, 1)


def test_hiding_families_expands_concepts_that_look_like_leaves():
    model = oracle(NATURE)
    [score] = run(model, seed=0, hide="families", hidden_parents=True).seeds
    [parent] = hide_families(NATURE, 0).hidden_by_parent()
    assert [concept_in(prompt) for prompt in model.prompts] == [parent]
    assert (score.hidden, score.recall) == (5, 1)


def test_failures_are_counted_and_their_children_missed():
    [score] = run(ScriptedChat(answer=lambda _: "Here are the names:"), seed=0, hidden_parents=True).seeds
    assert (score.failures, score.hidden, score.recall) == (score.concepts, 7, 0)


@pytest.mark.parametrize(
    "options",
    [
        {"preset": "default", "validator": "ranker"},
        {"validator": "semantic-v2", "context": "full", "sweep_threshold": True},
        {"validator": "judge", "context": "subtree", "hide": "families"},
    ],
)
def test_hidden_concepts_reach_no_prompt_index_training_or_calibration(options, monkeypatch):
    learnt_from = []
    validation = Resources.validation

    def watched(self, taxonomy, *arguments, **more):
        learnt_from.append(str(taxonomy.to_json()))
        return validation(self, taxonomy, *arguments, **more)

    monkeypatch.setattr(Resources, "validation", watched)
    model, judging, given = proposing(lambda label: [f"new {label}"]), judge(lambda *_: True), embedders()
    run(model, seed=3, hidden_parents=True, judge_model=judging, **given | options)
    hide = hide_families if "hide" in options else hide_leaves
    seen = "\n".join([*model.prompts, *judging.prompts, *given["embedder"].seen, *learnt_from])
    assert learnt_from
    assert model.prompts
    assert {c.id for c in NATURE if c.label.split()[0] not in seen} == set(hide(NATURE, 3).hidden)


def test_a_swept_threshold_keeps_the_hidden_concepts_and_drops_the_rest():
    # A true child shares one of its two words with the parent (0.71); the others, one of three.
    model = oracle(NATURE, ["quite wrong"])
    report = run(model, seed=0, validator="semantic-v1", sweep_threshold=True, hidden_parents=True)
    assert report.settings["threshold"] == pytest.approx(0.70, abs=0.011)
    assert (report.seeds[0].recall, report.seeds[0].passed) == (1, 7)


@pytest.mark.parametrize(
    "options",
    [
        {"seeds": []},
        {"seeds": [-1]},
        {"sample": 0},
        {"hide": "roots"},
        {"soft_threshold": 2},
        {"sweep_threshold": True},
        {"only": ["animal"]},
        {"no_such_setting": 1},
    ],
)
def test_bad_options_are_refused_before_any_work(options):
    model = oracle(NATURE)
    with pytest.raises(InputError):
        run(model, **options)
    assert not model.prompts


def test_a_taxonomy_with_nothing_to_hide():
    with pytest.raises(InputError, match="too small"):
        masked(Taxonomy([Concept("a", "a"), Concept("b", "b")], [("a", "b")]), model=proposing({}))


def test_the_ablation_gives_each_validator_the_same_candidates():
    model, lenient = oracle(NATURE, ["quite wrong"]), judge(lambda *_: True)
    report = ablation(
        NATURE,
        validators=["none", "semantic-v1", "judge"],
        model=model,
        judge_model=ScriptedChat(
            answer=lambda prompt: "Fine." if "wrong" in prompt else lenient.answer(prompt)
        ),
        threshold=0.6,
        plot="sweep.svg",
        **embedders(),
    )
    cells = {(c.context, c.validator): {k: v and v.mean for k, v in c.summary.items()} for c in report.cells}
    parents = len(hide_leaves(NATURE, 0).hidden_by_parent())
    assert len(set(model.prompts)) == 3 * parents
    for context in ("local", "subtree", "full"):
        assert (cells[context, "none"]["recall"], cells[context, "none"]["passed"]) == (1, 7 + parents)
        assert (cells[context, "semantic-v1"]["recall"], cells[context, "semantic-v1"]["passed"]) == (1, 7)
        assert (cells[context, "judge"]["passed"], cells[context, "judge"]["unreadable"]) == (7, parents)
    curve = {point.threshold: (point.recall, point.passed) for point in report.sweeps["semantic-v1"]}
    assert [curve[0.0], curve[0.6], curve[0.9]] == [(1, 7 + parents), (1, 7), (0, 0)]
    assert "Threshold" in Path("sweep.svg").read_text()


@pytest.mark.parametrize(
    "options", [{"plot": "no/folder.png"}, {"plot": "a.txt"}, {"contexts": ["local", "x"]}]
)
def test_the_ablation_checks_its_options_first(options):
    model = oracle(NATURE)
    with pytest.raises(InputError):
        ablation(NATURE, model=model, validators=["none"], **embedders() | options)
    assert not model.prompts

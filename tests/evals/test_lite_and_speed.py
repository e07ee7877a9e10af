import os
from pathlib import Path

import pytest

from taxograft.evals.lite import lite
from taxograft.evals.speed import speed
from taxograft.models.protocol import Reply, Usage
from tests.evals.scenes import nature, oracle
from tests.scripted import ScriptedChat, concept_in, proposing

NATURE = nature()


def rating(prompt):
    if prompt.startswith("Concept:"):
        return "They look distinct."
    return "2" if "lesser" in prompt else "8"


def run_lite(**options):
    model = proposing(lambda label: [f"lesser {label}"])
    return lite(NATURE, model=model, validator="none", min_accepted=1, depth=2, **options)


def test_lite_rates_both_sides_and_never_scores_an_unreadable_verdict():
    report = run_lite(judge_model=ScriptedChat(answer=rating), only=["bird"])
    assert (report.seed.nodes, report.seed.edges, report.seed.depth) == (39, 38, 4)
    assert (report.expanded.nodes, report.expanded.edges, report.expanded.depth) == (41, 40, 5)
    assert report.settings["k"] == 3
    assert report.seed.ratings["SCA"].mean == report.seed.ratings["HRR"].mean == 8
    assert report.expanded.ratings["SCA"].mean == pytest.approx((39 * 8 + 2 * 2) / 41)
    assert (report.additions["HRR"].mean, report.additions["HRR"].rated) == (2, 2)
    families = report.seed.ratings["HRE/HRI"]
    assert (families.mean, families.rated, families.unreadable) == (None, 0, 9)
    assert report.additions["HRE/HRI"].unreadable == 1


def test_lite_on_a_sample():
    report = run_lite(judge_model=ScriptedChat(answer=rating), sample=3, questions=4)
    assert report.expanded.nodes == 39 + 3 * 2
    assert report.seed.ratings["SCA"].rated == report.expanded.ratings["HRR"].rated == 4


class Counting:
    """Reads ten tokens a call and writes two, and notes the cache that it runs with."""

    name, window, reply_limit, notice = "counting", 4096, 2048, ""

    def __init__(self):
        self.usage = Usage()
        self.caches = set()

    def count_tokens(self, text):
        return 1

    def chat(self, prompts, **_):
        self.caches.add(os.environ["TAXOGRAFT_CACHE"])
        self.usage.input_tokens += 10 * len(prompts)
        self.usage.output_tokens += 2 * len(prompts)
        return [Reply("something else") for _ in prompts]


def test_speed_runs_both_sides_on_the_same_concepts():
    def knowing(model):
        return ScriptedChat(answer=lambda prompt: "Hi" if prompt == "Hello" else model.answer(prompt))

    ours, theirs = knowing(oracle(NATURE)), knowing(proposing(lambda label: [f"odd {label}"]))
    options = {"validator": "none", "hidden_parents": True, "baseline_validator": False}
    report = speed(NATURE, model=ours, baseline_model=theirs, **options)
    measured, baseline = report.measured, report.baseline
    assert sorted(map(concept_in, ours.prompts[1:])) == sorted(map(concept_in, theirs.prompts[1:]))
    assert measured.concepts == baseline.concepts == len(theirs.prompts) - 1
    assert (measured.recovered, baseline.recovered, report.hidden) == (7, 0, 7)
    assert (baseline.settings["preset"], measured.settings["preset"]) == ("paper", "default")
    assert report.speedup == pytest.approx(baseline.expanding_seconds / measured.expanding_seconds)
    assert measured.recovered_per_minute == pytest.approx(7 * 60 / measured.expanding_seconds)


def test_speed_counts_a_concept_whose_family_the_model_finds_complete():
    model = ScriptedChat(answer=lambda prompt: "none")
    measured = speed(NATURE, model=model, baseline_model=None, validator="none", sample=5).measured
    assert (measured.concepts, measured.passed) == (5, 0)


def test_speed_leaves_loading_out_and_uses_a_cache_of_its_own():
    model, cache = Counting(), os.environ["TAXOGRAFT_CACHE"]
    report = speed(NATURE, model=model, baseline_model=None, validator="none", sample=5)
    assert (report.measured.input_tokens, report.measured.output_tokens) == (50, 10)
    assert report.baseline is report.speedup is None
    assert cache not in model.caches
    assert os.environ["TAXOGRAFT_CACHE"] == cache
    assert not any(path.is_file() for path in Path(cache).rglob("*"))

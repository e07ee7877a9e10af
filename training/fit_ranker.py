"""Fit the ranker's weights, and print how each part does on taxonomies left out of the fit.

    python training/fit_ranker.py [HEAD...]

The heads are same, listed, adapted, unaided and given; by default all. Only the last needs a model.
"""

import json
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from cases import Cases, adapted_cases, all_cases, wanted_cases
from sklearn.metrics import roc_auc_score

from taxograft.models.concept_index import ConceptIndex
from taxograft.models.embeddings import embedder_for
from taxograft.models.loading import language_model
from taxograft.models.protocol import ScoringModel
from taxograft.settings import DEFAULT_MODEL
from taxograft.validators.pairing import pairings_of
from taxograft.validators.pools import LOWEST_RANKED
from taxograft.validators.protocol import Candidate
from taxograft.validators.ranker import listed_signals
from taxograft.validators.sameness import likeliest_twins, pair_signals, suspects
from taxograft.validators.shape import Shape
from taxograft.validators.signals import SIGNALS, measure, model_signals
from taxograft.validators.weights import Question, Signals, Weights, fit, probabilities, shipped, table

WEIGHTS = Path(__file__).parents[1] / "taxograft/validators/weights.json"
OF_PARENTS_ONLY = ("leaf", "closest_child", "mean_child")
FOLDS = 7
CUTS = (0.5, 0.7, 0.75, 0.8, 0.85)
STRENGTHS = {"same": 1.0, "listed": 0.03, "adapted": 0.03, "given": 0.05, "unaided": 0.05}
# Less likely items would teach the given head nothing that is worth asking the model about.
LOWEST_ASKED = -4.6
# Under leaves, labels.jsonl also counts true but empty names as good. The shipped bias goes this far its way.
LENIENCE = 0.3
# At the ranker's one threshold, this trades a little precision for the obvious children of sparse trees.
BOLDNESS = 0.25
# Labels do not say what an owner wants first: the gaps in families, and new levels once those are full.
PRIORITIES = {"bias": 0.55, "leaf": -1.05, "leaf:fullness": 0.25, "below_addition": -0.5}
# Too few examples nearly repeat a concept elsewhere, and by chance they speak for doing so.
LISTED_SIGNALS = [name for name in SIGNALS if name != "elsewhere_too_close"]
PARTS = {
    "the list's probabilities": "listed|pool_new|pool_derived",
    "the pool's other names": "closest_better|better_|_to_better|within_better|pool_cosine",
    "the tree's shape": "fullness|below_|divided",
    "embeddings": "cosine|close|_fit|mean_child|rival|sameness|votes",
}


@dataclass(frozen=True)
class Row:
    taxonomy: int
    signals: Signals
    good: bool
    weight: float = 1.0


def fitted(rows: Sequence[Row], strength: float) -> Weights:
    names = [name for name in rows[0].signals if name != "adapted"]
    # The signals of a pair of names have none of a parent's.
    names += [f"leaf:{name}" for name in names if "sameness" in names and name not in OF_PARENTS_ONLY]
    spreads = table(names, [row.signals for row in rows]).std(axis=0) + 0.02
    # A leaf's second weight is held nearer to zero, being only a correction.
    leeway = {n: strength**0.5 / s / (2.5 if ":" in n else 1) for n, s in zip(names, spreads, strict=True)}
    leeway["bias"] = 10.0
    questions = [Question([None, row.signals], row.good, row.weight) for row in rows]
    weights = fit(questions, dict.fromkeys(leeway, 0.0), leeway, steps=2000)
    return {name: round(weight, 4) for name, weight in weights.items()}


def held_out_scores(rows: Sequence[Row], strength: float) -> np.ndarray:
    heads = [fitted([row for row in rows if row.taxonomy % FOLDS != fold], strength) for fold in range(FOLDS)]
    return np.array([probabilities(heads[row.taxonomy % FOLDS], [row.signals])[0] for row in rows])


def report(name: str, rows: Sequence[Row], strength: float) -> None:
    strict = [not row.signals.get("lenient") for row in rows]
    scores, good = held_out_scores(rows, strength)[strict], np.array([row.good for row in rows])[strict]
    cuts = "  ".join(f"{cut}: {sum(good[scores >= cut])} of {sum(scores >= cut)}" for cut in CUTS)
    print(f"{name:36} AUC {roc_auc_score(good, scores):.3f}  good from {cuts}")


Offer = tuple[Candidate, str, str]
"""A name under a parent, the concept that it repeats if any, and a concept to leave unseen."""


def own_names(cases: Cases) -> list[Offer]:
    """A concept's synonyms repeat it; the concepts themselves repeat nothing."""
    visible = cases.mask.visible
    concepts = [cases.with_synonyms[concept.id] for concept in visible if visible.parents(concept.id)]
    offers = [(Candidate(visible.parents(c.id)[0], name), c.id, "") for c in concepts for name in c.synonyms]
    # Models offer a parent's own synonym mostly where there are no children to go by.
    emptier = [c for n, c in enumerate(concepts) if n % 4 == 0 or not visible.children(c.id)]
    offers += [(Candidate(c.id, name), c.id, "") for c in emptier for name in c.synonyms[:1]]
    deep = [c for c in concepts if len(visible.path(c.id)) > 2]
    offers += [(Candidate(visible.path(c.id)[-3], name), c.id, "") for c in deep for name in c.synonyms[:1]]
    return offers + [(Candidate(visible.parents(c.id)[0], c.label), "", c.id) for c in concepts]


def sameness_rows(cases: Cases, index: ConceptIndex) -> list[Row]:
    """Hidden leaves and good additions repeat nothing, though a leaf's first child is often very like it."""
    visible, full = cases.mask.visible, cases.mask.full
    new = [Candidate(full.parents(id)[0], full.label(id)) for id in cases.mask.hidden]
    new += [candidate for candidate, good in cases.listed if good]
    offers = [(candidate, "", "") for candidate in new] + (own_names(cases) if cases.planted else [])
    candidates, twins, unseen = zip(*offers, strict=True)
    pairs = [
        (pair, near.id == twin)
        for pairing, twin in zip(pairings_of(visible, index, candidates, unseen), twins, strict=True)
        for near, pair in suspects(pairing)
    ]
    signals = pair_signals(index, [pair for pair, _ in pairs])
    return [Row(cases.taxonomy, known, same) for known, (_, same) in zip(signals, pairs, strict=True)]


def listed_rows(cases: Cases, index: ConceptIndex, same: Weights, lenient: bool) -> list[Row]:
    taxonomy = cases.mask.visible
    shape = Shape(cases.seed or taxonomy)
    examples = [(c, good) for c, good in cases.listed if c.pool and c.pool["listed"] > LOWEST_RANKED]
    pairings = pairings_of(taxonomy, index, [candidate for candidate, _ in examples])
    twins = likeliest_twins(index, same, pairings)
    rows = listed_signals(taxonomy, shape, pairings, LISTED_SIGNALS)
    return [
        Row(cases.taxonomy, row | {"sameness": twin[1], "lenient": lenient}, good, 0.5 if lenient else 1.0)
        for row, twin, (_, good) in zip(rows, twins, examples, strict=True)
    ]


def given_rows(cases: Cases, index: ConceptIndex, same: Weights, model: ScoringModel | None) -> list[Row]:
    asked = [
        (c, good) for c, good in cases.listed if not model or (c.pool and c.pool["listed"] > LOWEST_ASKED)
    ]
    examples = asked + cases.planted
    pairings = pairings_of(cases.mask.visible, index, [candidate for candidate, _ in examples])
    twins = likeliest_twins(index, same, pairings)
    answers = model_signals(model, pairings) if model else [{} for _ in pairings]
    true_edges = sum(good for _, good in cases.planted)
    rows = []
    for pairing, twin, answer, (candidate, good) in zip(pairings, twins, answers, examples, strict=True):
        if candidate.pool:
            # They teach what generators get wrong, which planted faults do not show.
            weight = 0.5 if good else 0.25
        else:
            weight = len(cases.planted) / true_edges - 1 if good else 1.0
        signals = measure(pairing, shipped()["ranker"]["unaided"]) | {"sameness": twin[1]} | answer
        rows.append(Row(cases.taxonomy, signals, good, weight))
    return rows


def rows_of(head: str, same: Weights) -> list[Row]:
    def indexed(some: Iterable[Cases]) -> Iterator[tuple[Cases, ConceptIndex]]:
        for cases in some:
            yield cases, ConceptIndex(embedder_for(None, cases.mask.full.language), cases.mask.visible)

    if head == "same":
        return [row for each in indexed(all_cases()) for row in sameness_rows(*each)]
    if head == "adapted":
        return [row for each in indexed(adapted_cases()) for row in listed_rows(*each, same, False)]
    if head == "listed":
        sets = ((wanted_cases(), False), (all_cases(), True))
        return [
            row
            for some, lenient in sets
            for each in indexed(some)
            for row in listed_rows(*each, same, lenient)
        ]
    model = language_model(DEFAULT_MODEL) if head == "given" else None
    assert model is None or isinstance(model, ScoringModel)
    return [row for each in indexed(all_cases()) for row in given_rows(*each, same, model)]


def without(rows: Sequence[Row], unwanted: str) -> list[Row]:
    return [
        replace(row, signals={n: x for n, x in row.signals.items() if not re.search(unwanted, n)})
        for row in rows
    ]


def main(wanted: Sequence[str]) -> None:
    heads = shipped()["ranker"]
    for head in (head for head in STRENGTHS if head in wanted):
        rows = rows_of(head, heads["same"])
        report(head, rows, STRENGTHS[head])
        weights = heads[head] = dict(fitted(rows, STRENGTHS[head]))
        if head == "adapted":
            for part, unwanted in PARTS.items():
                report(f"  without {part}", without(rows, unwanted), STRENGTHS[head])
            for name, shift in PRIORITIES.items():
                weights[name] = round(weights[name] + shift, 4)
        if head == "listed":
            weights["bias"] = round(weights["bias"] + LENIENCE * weights.pop("lenient") + BOLDNESS, 4)
            weights["leaf"] = round(weights["leaf"] + LENIENCE * weights.pop("leaf:lenient"), 4)
        heads[head] = {name: weight for name, weight in weights.items() if weight}
    WEIGHTS.write_text(json.dumps(shipped(), indent=1) + "\n")


if __name__ == "__main__":
    main(sys.argv[1:] or list(STRENGTHS))

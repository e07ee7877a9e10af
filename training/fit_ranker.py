"""Fit the ranker's weights, and print how each part does on taxonomies left out of the fit.

python training/fit_ranker.py
"""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from cases import Cases, all_cases
from sklearn.metrics import roc_auc_score

from taxograft.models.concept_index import ConceptIndex
from taxograft.models.embeddings import embedder_for
from taxograft.models.loading import language_model
from taxograft.models.protocol import ScoringModel
from taxograft.settings import DEFAULT_MODEL
from taxograft.taxonomy.language import guess_language
from taxograft.validators.pairing import pairings_of
from taxograft.validators.protocol import Candidate
from taxograft.validators.sameness import likeliest_twins, pair_signals, suspects
from taxograft.validators.signals import measure, model_signals
from taxograft.validators.weights import Question, Signals, Weights, fit, probability, shipped, value_of

WEIGHTS = Path(__file__).parents[1] / "taxograft/validators/weights.json"
OF_PARENTS_ONLY = ("leaf", "closest_child", "mean_child")
FOLDS = 7
CUTS = (0.5, 0.7, 0.75, 0.8, 0.85)
# Less likely items seldom get past the screen, so the model is not asked about them.
LOWEST_ASKED = -4.6
PARTS = {
    "the list's probability": "listed",
    "the second question": "kind",
    "embeddings": "cosine|close|_fit|mean_child|rival|sameness",
    "words": "^(?!.*(listed|kind|cosine|close|_fit|mean_child|rival|sameness|leaf$))",
}


@dataclass(frozen=True)
class Row:
    taxonomy: int
    signals: Signals
    good: bool
    weight: float = 1.0


def fitted(rows: Sequence[Row], strength: float) -> Weights:
    names = list(rows[0].signals)
    names += [f"leaf:{name}" for name in names if "leaf" in names and name not in OF_PARENTS_ONLY]
    spreads = np.array([[value_of(name, row.signals) for name in names] for row in rows]).std(axis=0) + 0.02
    # A leaf's second weight is held nearer to zero, being only a correction.
    leeway = {n: strength**0.5 / s / (2.5 if ":" in n else 1) for n, s in zip(names, spreads, strict=True)}
    leeway["bias"] = 10.0
    questions = [Question([None, row.signals], row.good, row.weight) for row in rows]
    weights = fit(questions, dict.fromkeys(leeway, 0.0), leeway, steps=2000)
    return {name: round(weight, 4) for name, weight in weights.items()}


def held_out_scores(rows: Sequence[Row], strength: float) -> np.ndarray:
    heads = [fitted([row for row in rows if row.taxonomy % FOLDS != fold], strength) for fold in range(FOLDS)]
    return np.array([probability(heads[row.taxonomy % FOLDS], row.signals) for row in rows])


def report(name: str, rows: Sequence[Row], strength: float) -> None:
    scores, good = held_out_scores(rows, strength), np.array([row.good for row in rows])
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


def head_rows(cases: Cases, index: ConceptIndex, same: Weights, model: ScoringModel) -> dict[str, list[Row]]:
    examples = cases.listed + cases.planted
    pairings = pairings_of(cases.mask.visible, index, [candidate for candidate, _ in examples])
    twins = likeliest_twins(index, same, pairings)
    asked = [i for i, (c, _) in enumerate(examples) if c.logprob is None or c.logprob > LOWEST_ASKED]
    answers = dict(zip(asked, model_signals(model, [pairings[i] for i in asked]), strict=True))
    as_given = [replace(pairings[i], candidate=replace(examples[i][0], logprob=None)) for i in asked]
    given_answers = dict(zip(asked, model_signals(model, as_given), strict=True))
    true_edges = sum(good for _, good in cases.planted)
    rows: dict[str, list[Row]] = {"screen": [], "listed": [], "given": [], "unaided": []}
    for i, (pairing, (candidate, good)) in enumerate(zip(pairings, examples, strict=True)):
        plain = measure(pairing, shipped()["ranker"]["screen"]) | {"sameness": twins[i][1]}
        if candidate.logprob is None:
            weight = len(cases.planted) / true_edges - 1 if good else 1.0
            uses = {"given": plain | answers[i], "unaided": plain}
        else:
            # They teach the other heads what generators get wrong, which planted faults do not show.
            weight = 0.5 if good else 0.25
            listed = plain | {"listed": candidate.logprob}
            uses = {"screen": listed, "unaided": plain}
            if i in answers:
                uses |= {"listed": listed | answers[i], "given": plain | given_answers[i]}
        for name, signals in uses.items():
            row_weight = 1.0 if name in ("screen", "listed") else weight
            rows[name].append(Row(cases.taxonomy, signals, good, row_weight))
    return rows


def without(rows: Sequence[Row], unwanted: str) -> list[Row]:
    return [
        replace(row, signals={n: x for n, x in row.signals.items() if not re.search(unwanted, n)})
        for row in rows
    ]


def main() -> None:
    model = language_model(DEFAULT_MODEL)
    assert isinstance(model, ScoringModel)
    taxonomies = [
        (cases, ConceptIndex(embedder_for(None, guess_language(visible)), visible))
        for cases in all_cases()
        for visible in [cases.mask.visible]
    ]
    rows = {"same": [row for taxonomy in taxonomies for row in sameness_rows(*taxonomy)]}
    strengths = {"same": 1.0, "screen": 0.05, "listed": 0.05, "given": 0.05, "unaided": 0.05}
    same = fitted(rows["same"], strengths["same"])
    for taxonomy in taxonomies:
        for name, more in head_rows(*taxonomy, same, model).items():
            rows.setdefault(name, []).extend(more)
    for name, strength in strengths.items():
        report(name, rows[name], strength)
    report(
        "listed, under leaves", [row for row in rows["listed"] if row.signals["leaf"]], strengths["listed"]
    )
    for part, unwanted in PARTS.items():
        report(f"listed, without {part}", without(rows["listed"], unwanted), strengths["listed"])
    heads = {name: fitted(rows[name], strength) for name, strength in strengths.items()}
    WEIGHTS.write_text(json.dumps(shipped() | {"ranker": heads}, indent=1) + "\n")


if __name__ == "__main__":
    main()

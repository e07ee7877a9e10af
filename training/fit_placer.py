"""Fit the weights that `place` ships with, on hidden leaves of taxonomies.

    python training/fit_placer.py

All come from the English taxonomies in training/taxonomies, and the default model.
"""

import json
from pathlib import Path

import numpy as np
from cases import taxonomies

from taxograft.models.embeddings import embedder_for
from taxograft.models.loading import language_model
from taxograft.models.protocol import ScoringModel
from taxograft.settings import DEFAULT_MODEL, PLACEMENT_EMBEDDER
from taxograft.taxonomy import Taxonomy
from taxograft.validators.placer import Placer, familiarity
from taxograft.validators.weights import Question, Weights, fit, log_odds, shipped

WEIGHTS = Path(__file__).parents[1] / "taxograft/validators/weights.json"
LEAVES_FOR_MODEL = 5
FAMILIAR_SHARE = 0.98


def model_questions(placer: Placer, model: ScoringModel, count: int) -> list[Question]:
    questions = []
    for leaf in placer.leaves(count):
        shortlist = placer.shortlist(placer.parents.of_leaf(leaf))
        ids = [pairing.candidate.parent for pairing, _ in shortlist]
        if (parent := placer.taxonomy.main_parent(leaf)) in ids:
            placer.add_model_signals(model, [shortlist])
            questions.append(Question([signals for _, signals in shortlist], ids.index(parent)))
    return questions


def rounded(weights: Weights) -> Weights:
    return {name: round(weight, 3) for name, weight in weights.items()}


def main() -> None:
    """The weights under "asked" are not fitted: a chat model's choice outweighs odds of about four to one."""
    model = language_model(DEFAULT_MODEL)
    assert isinstance(model, ScoringModel)
    weights = shipped()["placer"]

    def placer_of(taxonomy: Taxonomy) -> Placer:
        return Placer(taxonomy, embedder_for(PLACEMENT_EMBEDDER), lambda: model)

    # A sparse tree's leaf is often an only child, and would teach that terms belong under leaves.
    own = [placer_of(t) for name, t in taxonomies().items() if t.language == "en" and "sparse" not in name]
    practice = [question for placer in own for question in placer.practice()]
    weights["shortlist"] = rounded(fit(practice, dict.fromkeys(weights["leeway"], 0.0), weights["leeway"]))
    known = [familiarity(p.parents.of_leaf(leaf)[0]) for p in own for leaf in p.leaves(400)]
    weights["least_familiarity"] = round(float(np.quantile(known, 1 - FAMILIAR_SHARE)), 3)

    questions = [q for placer in own for q in model_questions(placer, model, LEAVES_FOR_MODEL)]
    prior = dict.fromkeys(weights["scored"], 0.0) | {"shortlist": 1.0}
    weights["scored"] = rounded(fit(questions, prior, dict.fromkeys(prior, 3**-0.5)))
    WEIGHTS.write_text(json.dumps(shipped(), indent=1) + "\n")
    before = sum(q.right == 0 for q in questions)
    after = sum(np.argmax(log_odds(weights["scored"], q.choices)) == q.right for q in questions)
    print(f"Of {len(questions)} shortlisted leaves, first without the model: {before}; with it: {after}.")


if __name__ == "__main__":
    main()

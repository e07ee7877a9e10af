"""Fit the weights that `place` ships with, on hidden leaves of taxonomies.

    python training/fit_placer.py PLACEMENT_FOLDER [MODEL]

The shortlist's weights come from the English taxonomies in training/taxonomies. The weights of the
language model's scores come from those and from the folder's `*_train.taxo` files; no scored term is read.
"""

import json
import sys
from pathlib import Path

import numpy as np

from taxograft import formats
from taxograft.evals.placement import read_training_split
from taxograft.models.embeddings import embedder_for
from taxograft.models.loading import language_model
from taxograft.models.protocol import ScoringModel
from taxograft.settings import DEFAULT_MODEL, PLACEMENT_EMBEDDER
from taxograft.taxonomy import Taxonomy
from taxograft.taxonomy.language import guess_language
from taxograft.validators.placer import Placer, familiarity
from taxograft.validators.weights import Question, Weights, fit, log_odds, shipped

WEIGHTS = Path(__file__).parents[1] / "taxograft/validators/weights.json"
LEAVES_OF_OWN, LEAVES_OF_SPLIT = 1, 36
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


def main(folder: Path, spec: str = DEFAULT_MODEL) -> None:
    """The weights under "asked" are not fitted: a chat model's choice outweighs odds of about four to one."""
    model = language_model(spec)
    assert isinstance(model, ScoringModel)
    weights = shipped()["placer"]

    def placer_of(taxonomy: Taxonomy) -> Placer:
        return Placer(taxonomy, embedder_for(PLACEMENT_EMBEDDER), lambda: model)

    files = sorted((Path(__file__).parent / "taxonomies").glob("*.txt"))
    own = [placer_of(t) for t in (formats.read(file).taxonomy for file in files) if guess_language(t) == "en"]
    splits = [placer_of(read_training_split(file)) for file in sorted(folder.glob("*_train.taxo"))]
    practice = [question for placer in own for question in placer.practice()]
    weights["shortlist"] = rounded(fit(practice, dict.fromkeys(weights["leeway"], 0.0), weights["leeway"]))
    known = [familiarity(p.parents.of_leaf(leaf)[0]) for p in own + splits for leaf in p.leaves(400)]
    weights["least_familiarity"] = round(float(np.quantile(known, 1 - FAMILIAR_SHARE)), 3)

    questions = [q for placer in splits for q in model_questions(placer, model, LEAVES_OF_SPLIT)]
    questions += [q for placer in own for q in model_questions(placer, model, LEAVES_OF_OWN)]
    prior = dict.fromkeys(weights["scored"], 0.0) | {"shortlist": 1.0}
    weights["scored"] = rounded(fit(questions, prior, dict.fromkeys(prior, 3**-0.5)))
    WEIGHTS.write_text(json.dumps(shipped(), indent=1) + "\n")
    before = sum(q.right == 0 for q in questions)
    after = sum(np.argmax([log_odds(weights["scored"], c) for c in q.choices]) == q.right for q in questions)
    print(f"Of {len(questions)} shortlisted leaves, first without the model: {before}; with it: {after}.")


if __name__ == "__main__":
    main(Path(sys.argv[1]), *sys.argv[2:])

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
from taxograft.nodes.placement.choice import Question, fit_choice
from taxograft.nodes.placement.placer import Placer
from taxograft.settings import DEFAULT_MODEL, PLACEMENT_EMBEDDER
from taxograft.taxonomy import Taxonomy
from taxograft.taxonomy.language import guess_language

WEIGHTS = Path(__file__).parents[1] / "taxograft/nodes/placement/weights.json"
LEAVES_OF_OWN, LEAVES_OF_SPLIT = 1, 36
FAMILIAR_SHARE = 0.98
# Not fitted: a chat model's choice outweighs odds of about four to one.
VOTE = 1.5


def model_questions(placer: Placer, model: ScoringModel, count: int) -> list[Question]:
    leaves = placer.leaves(count)
    found = [placer.neighbourhoods.of_leaf(leaf) for leaf in leaves]
    shortlists = [placer.shortlist(candidates) for candidates in found]
    questions = []
    for leaf, candidates, shortlist in zip(leaves, found, shortlists, strict=True):
        if (parent := placer.taxonomy.main_parent(leaf)) in shortlist:
            [rows] = placer.model_features(model, [candidates], [shortlist])
            questions.append((rows, list(shortlist).index(parent)))
    return questions


def main(folder: Path, spec: str = DEFAULT_MODEL) -> None:
    model = language_model(spec)
    assert isinstance(model, ScoringModel)
    weights: dict[str, object] = {"vote": VOTE}

    def placer_of(taxonomy: Taxonomy) -> Placer:
        return Placer(taxonomy, embedder_for(PLACEMENT_EMBEDDER), lambda: model, weights=weights)

    files = sorted((Path(__file__).parent / "taxonomies").glob("*.txt"))
    own = [placer_of(t) for t in (formats.read(file).taxonomy for file in files) if guess_language(t) == "en"]
    splits = [placer_of(read_training_split(file)) for file in sorted(folder.glob("*_train.taxo"))]
    practice = [question for placer in own for question in placer.practice()]
    weights["shortlist"] = fit_choice(practice, np.zeros(practice[0][0].shape[1]), 1.0).round(3).tolist()
    familiarity = [p.neighbourhoods.of_leaf(leaf).familiarity for p in own + splits for leaf in p.leaves(400)]
    weights["least_familiarity"] = round(float(np.quantile(familiarity, 1 - FAMILIAR_SHARE)), 3)

    questions = [q for placer in splits for q in model_questions(placer, model, LEAVES_OF_SPLIT)]
    questions += [q for placer in own for q in model_questions(placer, model, LEAVES_OF_OWN)]
    fitted = fit_choice(questions, np.eye(questions[0][0].shape[1])[0], 3.0)
    weights["model"] = fitted.round(3).tolist()
    WEIGHTS.write_text(json.dumps(weights) + "\n")
    before = sum(right == 0 for _, right in questions)
    after = sum((rows @ fitted).argmax() == right for rows, right in questions)
    print(f"Of {len(questions)} shortlisted leaves, first without the model: {before}; with it: {after}.")


if __name__ == "__main__":
    main(Path(sys.argv[1]), *sys.argv[2:])

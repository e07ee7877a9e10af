"""Fit the weights that `extract --into` finds terms with, on the passages in terms.txt.

python training/fit_terms.py
"""

import json
import re
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from taxograft.text import term_tagger
from taxograft.text.lattice import Numbers
from taxograft.text.passage import Passage

PENALTY = 0.003
VECTOR_WIDTH = 384
# How freely a weight may grow: a neighbour's vector says less than the word's own, and a form says much.
NEIGHBOUR_SCALE, FORM_SCALE = 0.5, 2.0


def lesson(marked: str) -> tuple[Numbers, list[int]]:
    terms = re.finditer(r"\[.*?\]", marked)
    spans = [(term.start() - 2 * n, term.end() - 2 * n - 2) for n, term in enumerate(terms)]
    passage = Passage(re.sub(r"[\[\]]", "", marked))
    places = term_tagger.words_of(passage)

    def role(start: int, end: int) -> int:
        first = next((first for first, last in spans if first < end and start < last), None)
        if first is None:
            return term_tagger.OUTSIDE
        return term_tagger.FIRST if start <= first else term_tagger.FURTHER

    return term_tagger.features(passage.text, places), [role(*place) for place in places]


def main() -> None:
    lines = Path(__file__).with_name("terms.txt").read_text(encoding="utf-8").splitlines()
    lessons = [lesson(line.partition("\t")[2]) for line in lines if not line.startswith("#")]
    rows = np.vstack([features for features, _ in lessons])
    scale = np.full((3, rows.shape[1] // 3), FORM_SCALE)
    scale[:, :VECTOR_WIDTH] = [[1], [NEIGHBOUR_SCALE], [NEIGHBOUR_SCALE]]
    mean, scale = rows.mean(axis=0), scale.ravel() / rows.std(axis=0)
    model = LogisticRegression(C=PENALTY, max_iter=1000)
    model.fit((rows - mean) * scale, [role for _, roles in lessons for role in roles])
    words = (model.coef_ * scale).T
    fitted = {"words": np.vstack([words, model.intercept_ - mean @ words]).round(4).tolist()}
    target = Path(term_tagger.__file__).with_name("term_weights.json")
    target.write_text(json.dumps(fitted, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    main()

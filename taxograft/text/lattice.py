"""Let overlapping spans compete: a semi-Markov model over the ways to cut each sentence into names."""

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.floating]
Indexes = NDArray[np.integer]


class Lattice:
    """A path through a sentence takes a span, which has a score, or one plain word, which has none."""

    def __init__(self, spans: Indexes, sentence_of: Indexes) -> None:
        words = np.arange(len(sentence_of))
        starts, ends = np.r_[spans[:, 0], words], np.r_[spans[:, 1], words + 1]
        sentence = sentence_of[starts]
        # Each sentence has a node more than it has words, so that no path runs on into the next.
        self._from, self._to = starts + sentence, ends + sentence
        opening = np.searchsorted(sentence_of, sentence)
        self._first = opening + sentence
        self._last = np.searchsorted(sentence_of, sentence, side="right") + sentence
        order = np.argsort(starts - opening, kind="stable")
        self._steps = np.split(order, np.flatnonzero(np.diff((starts - opening)[order])) + 1)

    def chances(self, scores: Numbers) -> tuple[Numbers, float]:
        """Each span's probability, and the log of the summed weight of all paths."""
        weights = np.r_[scores, np.zeros(len(self._from) - len(scores))]
        ahead, back = np.full((2, self._to.max(initial=0) + 1), -np.inf)
        ahead[self._first] = back[self._last] = 0
        for step in self._steps:
            np.logaddexp.at(ahead, self._to[step], ahead[self._from[step]] + weights[step])
        for step in reversed(self._steps):
            np.logaddexp.at(back, self._from[step], back[self._to[step]] + weights[step])
        chances = np.exp(ahead[self._from] + weights + back[self._to] - ahead[self._last])
        return chances[: len(scores)], ahead[np.unique(self._last)].sum()

"""Learn which of several rows is the right one: a conditional logit."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax

Numbers = NDArray[np.float64]
Question = tuple[Numbers, int]
"""A row of features for each choice, and the number of the right row."""


def fit_choice(questions: Sequence[Question], prior: Numbers, firmness: float) -> Numbers:
    """The likeliest weights. `firmness` holds them near `prior`, which few questions hardly move."""

    def loss(weights: Numbers) -> tuple[float, Numbers]:
        shift = weights - prior
        total, slope = firmness * shift @ shift / 2, firmness * shift
        for rows, right in questions:
            logits = rows @ weights
            total -= log_softmax(logits)[right]
            slope = slope + softmax(logits) @ rows - rows[right]
        return float(total), slope

    return np.asarray(minimize(loss, prior, jac=True, method="L-BFGS-B", options={"maxiter": 60}).x)

"""Linear models over named signals, and the one way in which they are fitted."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit

Signals = dict[str, float]
Weights = Mapping[str, float]


@dataclass(frozen=True)
class Question:
    """Which of several choices is right. A yes or no is a choice between the signals and none."""

    choices: Sequence[Signals | None]
    right: int
    weight: float = 1.0


@cache
def shipped() -> Any:
    """What the scripts in training/ have fitted."""
    return json.loads(files(__package__).joinpath("weights.json").read_bytes())


def log_odds(weights: Weights, rows: Sequence[Signals]) -> list[float]:
    # Summed without BLAS, whose last digits would depend on the other rows.
    return list((table(list(weights), rows) * list(weights.values())).sum(axis=1).tolist())


def probabilities(weights: Weights, rows: Sequence[Signals]) -> list[float]:
    return list(expit(log_odds(weights, rows)).tolist())


def table(names: Sequence[str], rows: Sequence[Signals]) -> NDArray[np.float64]:
    """Under a leaf a signal means something else, so it may have a second weight, "leaf:NAME".

    A signal that was not measured is an error, never a zero.
    """
    values = np.ones((len(rows), len(names)))
    for column, name in enumerate(names):
        for factor in name.split(":") if name != "bias" else ():
            values[:, column] *= [row[factor] for row in rows]
    return values


def fit(questions: Sequence[Question], prior: Weights, leeway: Weights, steps: int = 60) -> Weights:
    """A conditional logit. Each weight is held near its prior, within about its `leeway`."""
    if not questions:
        return prior
    choices = [choice for question in questions for choice in question.choices]
    rows = np.zeros((len(choices), len(prior)))
    rows[[choice is not None for choice in choices]] = table(
        list(prior), [c for c in choices if c is not None]
    )
    sizes, counts = np.array([len(q.choices) for q in questions]), np.array([q.weight for q in questions])
    starts = np.cumsum(sizes) - sizes
    right, start = starts + [q.right for q in questions], np.array(list(prior.values()))
    scales = np.array([leeway[name] for name in prior])

    def loss(shift: Any) -> tuple[float, Any]:
        logits = rows @ (start + scales * shift)
        totals = np.logaddexp.reduceat(logits, starts)
        surplus = np.exp(logits - totals.repeat(sizes))
        surplus[right] -= 1
        slope = shift + scales * ((surplus * counts.repeat(sizes)) @ rows)
        return float(shift @ shift / 2 + counts @ (totals - logits[right])), slope

    shift = minimize(loss, np.zeros(len(prior)), jac=True, method="L-BFGS-B", options={"maxiter": steps}).x
    return dict(zip(prior, (start + scales * shift).tolist(), strict=True))

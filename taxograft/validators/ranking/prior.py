"""The ranker's weights, which training/fit_ranker.py fits."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from scipy.special import expit


@dataclass(frozen=True)
class Head:
    """A logistic model. A signal that is absent counts as zero."""

    bias: float
    weights: Mapping[str, float]

    def probability(self, signals: Mapping[str, float]) -> float:
        return float(expit(self.bias + sum(self.weights.get(name, 0.0) * x for name, x in signals.items())))


@dataclass(frozen=True)
class Prior:
    same: Head
    """Whether two names mean one concept."""
    screen: Head
    """Whether an item from list continuation is a good addition, before the model is asked more."""
    listed: Head
    """The same, with the model's answers."""
    given: Head
    """Whether a name from elsewhere belongs under its parent. A rare name is no worse for that."""
    unaided: Head
    """The same, where the model's probabilities cannot be read."""


@cache
def shipped_prior() -> Prior:
    heads = json.loads(files(__package__).joinpath("prior.json").read_text(encoding="utf-8"))["heads"]
    return Prior(**{name: Head(**head) for name, head in heads.items()})

"""Find a validator's threshold by hiding some of the user's own leaves."""

from dataclasses import dataclass

import numpy as np

from taxograft.taxonomy import Taxonomy
from taxograft.taxonomy.masking import Mask, hide_leaves
from taxograft.taxonomy.negatives import Negatives
from taxograft.validators.protocol import Candidate, Validator

_FEWEST_LEAVES = 5


@dataclass(frozen=True)
class Trial:
    """Hidden true edges and planted faults, as candidates under the visible taxonomy."""

    visible: Taxonomy
    true: list[Candidate]
    faults: dict[str, list[Candidate]]


def calibration_mask(taxonomy: Taxonomy, seed: int, most_leaves: int) -> Mask:
    return hide_leaves(taxonomy, seed, share=min(0.1, most_leaves / len(taxonomy)))


def trial_of(mask: Mask, seed: int) -> Trial:
    """A reversed edge needs its hidden leaf as the parent, so it is left to callers that add the leaf."""
    negatives = Negatives(mask.full, seed)
    true = []
    faults: dict[str, list[Candidate]] = {}
    for leaf in mask.hidden:
        parent = mask.full.parents(leaf)[0]
        true.append(Candidate(parent, mask.full.label(leaf)))
        for edge in negatives.around(parent, leaf):
            if edge.parent in mask.visible:
                faults.setdefault(edge.kind, []).append(Candidate(edge.parent, mask.full.label(edge.child)))
    return Trial(mask.visible, true, faults)


def separating_threshold(validator: Validator, trial: Trial, fallback: float) -> float:
    """The score that best parts true edges from faults, with a passed fault costing two missed edges."""
    faults = [candidate for candidates in trial.faults.values() for candidate in candidates]
    if len(trial.true) < _FEWEST_LEAVES or not faults:
        return fallback
    scores = np.array([a.score for a in validator.assess(trial.visible, trial.true + faults)])
    true, false = scores[: len(trial.true)], scores[len(trial.true) :]
    return float(max(sorted(true), key=lambda cut: (true >= cut).mean() - 2 * (false >= cut).mean()))

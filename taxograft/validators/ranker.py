"""Score candidates cheaply first, and spend the language model only on the promising ones."""

import random
from collections.abc import Sequence
from functools import cached_property
from itertools import islice

import numpy as np

from taxograft.models.concept_index import ConceptIndex
from taxograft.models.protocol import ScoringModel
from taxograft.taxonomy import Reason, Taxonomy, proposal_id
from taxograft.validators.pairing import Pairing, pairings_of
from taxograft.validators.protocol import Assessment, Candidate
from taxograft.validators.sameness import (
    Pair,
    likeliest_twins,
    one_holds_the_other,
    pair_signals,
    sameness,
)
from taxograft.validators.signals import measure, model_signals
from taxograft.validators.weights import probability, shipped

_WORTH_ASKING = 0.4
_NEAREST_SHOWN = 3
_SIBLINGS_LOST = 0.04
_SAMENESS_SAMPLE = 150
_SAMENESS_RANGE = (0.2, 0.8)
_USUAL_SAMENESS = 0.4
# The user's leaves have siblings, so they cannot show how like its parent a first child may be.
_LEAF_SAMENESS = 0.5


class Ranker:
    """Each set of weights answers one question.

    same: whether two names mean one concept. screen: whether an item from list continuation is a good
    addition, before the model is asked more. listed: the same, with its answers. given: whether a name from
    elsewhere belongs under its parent, however rare it is. unaided: the same, without the model.
    """

    def __init__(self, seed: Taxonomy, index: ConceptIndex, model: ScoringModel | None) -> None:
        self._seed = seed
        self._index = index
        self._model = model
        self._weights = shipped()["ranker"]

    def assess(self, taxonomy: Taxonomy, candidates: Sequence[Candidate]) -> list[Assessment]:
        pairings = pairings_of(taxonomy, self._index, candidates)
        twins = likeliest_twins(self._index, self._weights["same"], pairings)
        assessments = []
        for pairing, (twin, likelihood) in zip(pairings, twins, strict=True):
            logprob = pairing.candidate.logprob
            signals = measure(pairing, self._weights["screen"]) | {
                "sameness": likelihood,
                "listed": logprob or 0.0,
            }
            score = probability(self._weights["unaided" if logprob is None else "screen"], signals)
            nearest = taxonomy.labels(n.id for n in pairing.neighbours if n.id in self._seed)[:_NEAREST_SHOWN]
            assessments.append(Assessment(score, nearest=nearest, signals=signals))
            of_leaf = twin.id == pairing.candidate.parent and not pairing.family.children
            if likelihood >= (_LEAF_SAMENESS if of_leaf else self.sameness_limit):
                _object(assessments[-1], Reason.SYNONYM, f"of {taxonomy.label(twin.id)}", twin.id)
        if self._model:
            asked = [i for i, s in enumerate(pairings) if _is_worth_asking(s.candidate, assessments[i])]
            for i, more in zip(asked, model_signals(self._model, [pairings[i] for i in asked]), strict=True):
                assessments[i].signals |= more
                weights = self._weights["given" if candidates[i].logprob is None else "listed"]
                assessments[i].score = probability(weights, assessments[i].signals)
        self._drop_rewordings(pairings, assessments)
        return assessments

    @cached_property
    def sameness_limit(self) -> float:
        """Set so that few of the user's own leaves would be taken for a repeat of another concept."""
        seed = self._seed
        leaves = [id for id in self._index.ids if seed.parents(id) and not seed.children(id)]
        if len(leaves) < 1 / _SIBLINGS_LOST:
            return _USUAL_SAMENESS
        sample = random.Random(0).sample(leaves, min(len(leaves), _SAMENESS_SAMPLE))
        candidates = [Candidate(seed.parents(id)[0], seed.label(id)) for id in sample]
        pairings = pairings_of(seed, self._index, candidates, unseen=sample)
        scores = [
            likelihood for _, likelihood in likeliest_twins(self._index, self._weights["same"], pairings)
        ]
        return float(np.clip(np.quantile(scores, 1 - _SIBLINGS_LOST), *_SAMENESS_RANGE))

    def _drop_rewordings(self, pairings: Sequence[Pairing], assessments: Sequence[Assessment]) -> None:
        """Of one parent's candidates that mean the same or overlap, the best scored stands."""
        families: dict[str, list[int]] = {}
        for i in sorted(range(len(pairings)), key=lambda i: -assessments[i].score):
            if not assessments[i].objection and assessments[i].score >= _WORTH_ASKING:
                families.setdefault(pairings[i].candidate.parent, []).append(i)
        rivals = [
            (i, j) for group in families.values() for n, i in enumerate(group) for j in islice(group, n)
        ]
        pairs = [
            Pair(one.label, better.label, float(one.vector @ better.vector), path=one.path)
            for one, better in ((pairings[i], pairings[j]) for i, j in rivals)
        ]
        for (i, j), pair, signals in zip(rivals, pairs, pair_signals(self._index, pairs), strict=True):
            if assessments[i].objection or assessments[j].objection:
                continue
            better = pairings[j].label
            id = proposal_id(pairings[j].candidate.parent, better)
            if sameness(self._weights["same"], pair, signals) >= min(self.sameness_limit, _USUAL_SAMENESS):
                _object(assessments[i], Reason.SYNONYM, f"of {better}", id)
            elif one_holds_the_other(pair):
                _object(assessments[i], Reason.OVERLAP, f"with {better}", id)


def _object(assessment: Assessment, reason: Reason, details: str, twin: str) -> None:
    assessment.objection, assessment.details, assessment.duplicate_of = reason, details, twin


def _is_worth_asking(candidate: Candidate, so_far: Assessment) -> bool:
    return candidate.logprob is None or (not so_far.objection and so_far.score >= _WORTH_ASKING)

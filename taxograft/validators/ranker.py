"""Score candidates by their signals, and name the concepts that they repeat."""

import random
from collections.abc import Collection, Sequence
from functools import cached_property
from itertools import islice

import numpy as np

from taxograft.models.concept_index import ConceptIndex
from taxograft.models.protocol import ScoringModel
from taxograft.prompts.probes import under_rule
from taxograft.taxonomy import Reason, Taxonomy, proposal_id
from taxograft.validators.pairing import Pairing, pairings_of
from taxograft.validators.protocol import Assessment, Candidate
from taxograft.validators.sameness import (
    Pair,
    likeliest_twins,
    one_holds_the_other,
    sameness,
)
from taxograft.validators.shape import Shape
from taxograft.validators.signals import among, measure, model_signals
from taxograft.validators.weights import Signals, probabilities, shipped

_PROMISING = 0.4
_FORBIDDEN_LEAD = 0.5
_NEAREST_SHOWN = 3
_SIBLINGS_LOST = 0.04
_SAMENESS_SAMPLE = 150
_SAMENESS_RANGE = (0.2, 0.8)
_USUAL_SAMENESS = 0.4
# The user's leaves have siblings, so they cannot show how like its parent a first child may be.
_LEAF_SAMENESS = 0.5
_LISTED_SAMENESS = 0.6


class Ranker:
    """Each set of weights answers one question.

    same: whether two names mean one concept. listed: whether the owner would add an item from list
    continuation. adapted: the same, where the model has an adapter. given: whether a name from elsewhere
    belongs under its parent, however rare it is. unaided: the same, without the model.
    """

    def __init__(
        self, seed: Taxonomy, index: ConceptIndex, model: ScoringModel | None, guidance: str = ""
    ) -> None:
        self._guidance = guidance
        self._seed = seed
        self._index = index
        self._model = model
        self._weights = shipped()["ranker"]

    def assess(self, taxonomy: Taxonomy, candidates: Sequence[Candidate]) -> list[Assessment]:
        pairings = pairings_of(taxonomy, self._index, candidates)
        twins = likeliest_twins(self._index, self._weights["same"], pairings)
        rows = [{"sameness": likelihood} for _, likelihood in twins]
        scores = self._listed_scores(taxonomy, pairings, rows) | self._given_scores(pairings, rows)
        assessments = []
        for i, (pairing, (twin, likelihood)) in enumerate(zip(pairings, twins, strict=True)):
            nearest = taxonomy.labels(n.id for n in pairing.neighbours if n.id in self._seed)[:_NEAREST_SHOWN]
            assessments.append(Assessment(scores[i], nearest=nearest, signals=rows[i]))
            if likelihood >= self._limit_for(pairing, twin.id, scores[i]):
                _object(assessments[-1], Reason.SYNONYM, f"of {taxonomy.label(twin.id)}", twin.id)
        self._drop_forbidden(candidates, assessments)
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

    def _limit_for(self, pairing: Pairing, twin: str, score: float) -> float:
        # A list's good items are often very like a sibling, and their score has weighed that already.
        if pairing.candidate.pool and score >= _PROMISING:
            return _LISTED_SAMENESS
        of_leaf = twin == pairing.candidate.parent and not pairing.family.children
        return _LEAF_SAMENESS if of_leaf else self.sameness_limit

    def _listed_scores(
        self, taxonomy: Taxonomy, pairings: Sequence[Pairing], rows: list[Signals]
    ) -> dict[int, float]:
        scores: dict[int, float] = {}
        for adapted, weights in enumerate((self._weights["listed"], self._weights["adapted"])):
            listed = [i for i, p in enumerate(pairings) if p.candidate.pool.get("adapted") == adapted]
            measured = listed_signals(taxonomy, self._shape, [pairings[i] for i in listed], weights)
            for i, signals in zip(listed, measured, strict=True):
                rows[i] |= signals
            scores |= zip(listed, probabilities(weights, [rows[i] for i in listed]), strict=True)
        return scores

    def _given_scores(self, pairings: Sequence[Pairing], rows: list[Signals]) -> dict[int, float]:
        given = [i for i, pairing in enumerate(pairings) if not pairing.candidate.pool]
        weights = self._weights["given" if self._model else "unaided"]
        for i in given:
            rows[i] |= measure(pairings[i], weights)
        if self._model and given:
            for i, more in zip(given, model_signals(self._model, [pairings[i] for i in given]), strict=True):
                rows[i] |= more
        return dict(zip(given, probabilities(weights, [rows[i] for i in given]), strict=True))

    @cached_property
    def _shape(self) -> Shape:
        return Shape(self._seed)

    def _drop_forbidden(self, candidates: Sequence[Candidate], assessments: Sequence[Assessment]) -> None:
        """A small model ignores rules while it lists names, but mostly knows afterwards which break them."""
        if not self._guidance or not self._model:
            return
        asked = [(c, a) for c, a in zip(candidates, assessments, strict=True) if a.passes(_PROMISING)]
        scores = self._model.score([pair for c, _ in asked for pair in under_rule(self._guidance, c.label)])
        for (_, assessment), forbidden, allowed in zip(asked, scores[::2], scores[1::2], strict=True):
            if forbidden - allowed > _FORBIDDEN_LEAD:
                assessment.objection = Reason.AGAINST_GUIDANCE

    def _drop_rewordings(self, pairings: Sequence[Pairing], assessments: Sequence[Assessment]) -> None:
        """Of one parent's candidates that mean the same or overlap, the best scored stands."""
        families: dict[str, list[int]] = {}
        for i in sorted(range(len(pairings)), key=lambda i: -assessments[i].score):
            if not assessments[i].objection and assessments[i].score >= _PROMISING:
                families.setdefault(pairings[i].candidate.parent, []).append(i)
        rivals = [
            (i, j) for group in families.values() for n, i in enumerate(group) for j in islice(group, n)
        ]
        pairs = [
            Pair(one.label, better.label, float(one.vector @ better.vector), path=one.path)
            for one, better in ((pairings[i], pairings[j]) for i, j in rivals)
        ]
        chances = sameness(self._index, self._weights["same"], pairs)
        for (i, j), pair, chance in zip(rivals, pairs, chances, strict=True):
            if assessments[i].objection or assessments[j].objection:
                continue
            better = pairings[j].label
            id = proposal_id(pairings[j].candidate.parent, better)
            if chance >= min(self.sameness_limit, _USUAL_SAMENESS):
                _object(assessments[i], Reason.SYNONYM, f"of {better}", id)
            elif one_holds_the_other(pair):
                _object(assessments[i], Reason.OVERLAP, f"with {better}", id)


def _object(assessment: Assessment, reason: Reason, details: str, twin: str) -> None:
    assessment.objection, assessment.details, assessment.duplicate_of = reason, details, twin


def listed_signals(
    taxonomy: Taxonomy, shape: Shape, pairings: Sequence[Pairing], names: Collection[str]
) -> list[Signals]:
    pools: dict[str, list[Pairing]] = {}
    for pairing in pairings:
        pools.setdefault(pairing.candidate.parent, []).append(pairing)
    shapes = {parent: shape.signals(taxonomy, parent) for parent in pools}
    return [
        measure(p, names)
        | shapes[p.candidate.parent]
        | {**p.candidate.pool}
        | among(pools[p.candidate.parent], p)
        for p in pairings
    ]

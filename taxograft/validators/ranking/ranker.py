"""Score candidates cheaply first, and spend the language model only on the promising ones."""

import random
from collections.abc import Sequence
from functools import cached_property
from itertools import islice

import numpy as np

from taxograft.models.concept_index import ConceptIndex
from taxograft.models.protocol import ScoringModel
from taxograft.taxonomy import Taxonomy, proposal_id
from taxograft.validators.protocol import Assessment, Candidate
from taxograft.validators.ranking.prior import shipped_prior
from taxograft.validators.ranking.sameness import (
    Pair,
    likeliest_twins,
    one_holds_the_other,
    pair_signals,
    sameness,
)
from taxograft.validators.ranking.setting import Setting, settings_of
from taxograft.validators.ranking.signals import model_signals, plain_signals, with_leaf_terms

_WORTH_ASKING = 0.4
_NEAREST_SHOWN = 3
_SIBLINGS_LOST = 0.04
_SAMENESS_SAMPLE = 150
_SAMENESS_RANGE = (0.2, 0.8)
_USUAL_SAMENESS = 0.4
# The user's leaves have siblings, so they cannot show how like its parent a first child may be.
_LEAF_SAMENESS = 0.5


class Ranker:
    def __init__(self, seed: Taxonomy, index: ConceptIndex, model: ScoringModel | None) -> None:
        self._seed = seed
        self._index = index
        self._model = model
        self._prior = shipped_prior()

    def assess(self, taxonomy: Taxonomy, candidates: Sequence[Candidate]) -> list[Assessment]:
        settings = settings_of(taxonomy, self._index, candidates)
        twins = likeliest_twins(self._index, self._prior.same, settings)
        signals = [plain_signals(s) | {"sameness": p} for s, (_, p) in zip(settings, twins, strict=True)]
        assessments = []
        for setting, known, (twin, likelihood) in zip(settings, signals, twins, strict=True):
            head = self._prior.unaided if setting.candidate.logprob is None else self._prior.screen
            nearest = taxonomy.labels(near.id for near in setting.neighbours[:_NEAREST_SHOWN])
            assessment = Assessment(head.probability(with_leaf_terms(known, setting)), nearest=nearest)
            of_leaf = twin.id == setting.candidate.parent and not setting.family.children
            if likelihood >= (_LEAF_SAMENESS if of_leaf else self.sameness_limit):
                assessment.objection, assessment.duplicate_of = (
                    f"synonym: of {taxonomy.label(twin.id)}",
                    twin.id,
                )
            assessments.append(assessment)
        if self._model:
            asked = [i for i, s in enumerate(settings) if _is_worth_asking(s.candidate, assessments[i])]
            for i, more in zip(asked, model_signals(self._model, [settings[i] for i in asked]), strict=True):
                head = self._prior.given if candidates[i].logprob is None else self._prior.listed
                assessments[i].score = head.probability(with_leaf_terms(signals[i] | more, settings[i]))
        self._drop_rewordings(settings, assessments)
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
        settings = settings_of(seed, self._index, candidates, unseen=sample)
        scores = [likelihood for _, likelihood in likeliest_twins(self._index, self._prior.same, settings)]
        return float(np.clip(np.quantile(scores, 1 - _SIBLINGS_LOST), *_SAMENESS_RANGE))

    def _drop_rewordings(self, settings: Sequence[Setting], assessments: Sequence[Assessment]) -> None:
        """Of one parent's candidates that mean the same or overlap, the best scored stands."""
        families: dict[str, list[int]] = {}
        for i in sorted(range(len(settings)), key=lambda i: -assessments[i].score):
            if not assessments[i].objection and assessments[i].score >= _WORTH_ASKING:
                families.setdefault(settings[i].candidate.parent, []).append(i)
        rivals = [
            (i, j) for group in families.values() for n, i in enumerate(group) for j in islice(group, n)
        ]
        pairs = [
            Pair(one.label, better.label, float(one.vector @ better.vector), path=one.path)
            for one, better in ((settings[i], settings[j]) for i, j in rivals)
        ]
        for (i, j), pair, signals in zip(rivals, pairs, pair_signals(self._index, pairs), strict=True):
            if assessments[i].objection or assessments[j].objection:
                continue
            better = settings[j].candidate
            if sameness(self._prior.same, pair, signals) >= min(self.sameness_limit, _USUAL_SAMENESS):
                assessments[i].objection = f"synonym: of {better.label}"
            elif one_holds_the_other(pair):
                assessments[i].objection = f"overlap: with {better.label}"
            else:
                continue
            assessments[i].duplicate_of = proposal_id(better.parent, better.label)


def _is_worth_asking(candidate: Candidate, so_far: Assessment) -> bool:
    return candidate.logprob is None or (not so_far.objection and so_far.score >= _WORTH_ASKING)

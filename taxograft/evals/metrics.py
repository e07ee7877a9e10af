"""ReLTEx's measures of recovery (section 5.2), and those of a validator."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from statistics import fmean, stdev
from typing import Any

from taxograft.errors import InputError
from taxograft.models.concept_index import ConceptIndex
from taxograft.models.embeddings import embedder_for
from taxograft.models.protocol import Embedder
from taxograft.taxonomy import Proposal, Taxonomy
from taxograft.taxonomy.labels import exact_key

SOFT_THRESHOLD = 0.80

Ranking = Mapping[str, Sequence[str]]
"""For each parent's id, the labels that were added under it, best first."""


@dataclass(frozen=True)
class SoftMatch:
    """When SR@K takes two labels for one concept."""

    embedder: Embedder
    threshold: float

    @classmethod
    def of(cls, embedder: Embedder | str | None, threshold: float, language: str | None) -> "SoftMatch":
        if not 0 < threshold <= 1:
            raise InputError(f"Cannot use {threshold} as SR@K's threshold. Give a cosine from 0 to 1.")
        if embedder is None or isinstance(embedder, str):
            embedder = embedder_for(embedder, language)
        return cls(embedder, threshold)

    def described(self) -> dict[str, Any]:
        return {"embedder": self.embedder.name, "threshold": self.threshold}


@dataclass(frozen=True)
class Recovery:
    """A "found" figure is None where nothing was found."""

    recall: float
    soft_recall: float
    mrr: float
    mrr_found: float | None
    wup: float
    wup_found: float | None


class Gold:
    """Hidden concepts, to score rankings against. One with several parents may be found under any."""

    def __init__(self, full: Taxonomy, hidden: Sequence[str], soft: SoftMatch) -> None:
        self._full = full
        self._hidden = hidden
        self._threshold = soft.threshold
        self._index = ConceptIndex(soft.embedder, full, hidden)

    def recovery(self, ranking: Ranking) -> Recovery:
        full, count = self._full, len(self._hidden)
        ranks = found_ranks(full, self._hidden, ranking)
        reciprocals = [1 / rank for rank in ranks.values()]
        offered_under: dict[str, list[str]] = {}
        for parent, labels in ranking.items():
            for label in labels:
                offered_under.setdefault(exact_key(label), []).append(parent)
        closeness = [
            max(wu_palmer(full, offered, true) for offered in parents for true in full.parents(id))
            for id in self._hidden
            if (parents := offered_under.get(exact_key(full.label(id))))
        ]
        return Recovery(
            recall=len(ranks) / count,
            soft_recall=fmean(id in ranks or self._nearly_found(id, ranking) for id in self._hidden),
            mrr=sum(reciprocals) / count,
            mrr_found=fmean(reciprocals) if reciprocals else None,
            wup=sum(closeness) / count,
            wup_found=fmean(closeness) if closeness else None,
        )

    def _nearly_found(self, id: str, ranking: Ranking) -> bool:
        labels = [label for parent in self._full.parents(id) for label in ranking.get(parent, ())]
        vectors = self._index.vectors([self._full.label(id), *labels])
        return bool((vectors[1:] @ vectors[0] >= self._threshold).any())


def ranking_of(proposals: Iterable[Proposal]) -> Ranking:
    """By falling score; ties keep the model's order."""
    ranking: dict[str, list[str]] = {}
    for proposal in sorted(proposals, key=lambda p: -(p.score or 0)):
        ranking.setdefault(proposal.parent_id, []).append(proposal.label)
    return ranking


def found_ranks(full: Taxonomy, hidden: Iterable[str], ranking: Ranking) -> dict[str, int]:
    """The hidden concepts that stand under a true parent, each with its best rank, from 1."""
    found = {}
    for id in hidden:
        key = exact_key(full.label(id))
        ranks = [
            rank
            for parent in full.parents(id)
            for rank, label in enumerate(ranking.get(parent, ()), 1)
            if exact_key(label) == key
        ]
        if ranks:
            found[id] = min(ranks)
    return found


def wu_palmer(taxonomy: Taxonomy, one: str, other: str) -> float:
    """On the shortest paths from a root, whose depth is 1."""
    first, second = taxonomy.path(one), taxonomy.path(other)
    return 2 * len(set(first) & set(second)) / (len(first) + len(second))


def auc(true: Sequence[float], false: Sequence[float]) -> float:
    from sklearn.metrics import roc_auc_score

    return float(roc_auc_score([1] * len(true) + [0] * len(false), [*true, *false]))


def false_accepts(true: Sequence[float], false: Sequence[float], recall: float = 0.9) -> float:
    """The share of faults that pass at the highest threshold that keeps this share of true edges."""
    kept = math.ceil(round(recall * len(true), 9))
    cut = sorted(true, reverse=True)[kept - 1]
    return fmean(score >= cut for score in false)


@dataclass(frozen=True)
class Spread:
    mean: float
    deviation: float | None
    """The sample standard deviation; None for a single value."""


def spreads(rows: Sequence[Any]) -> dict[str, Spread | None]:
    """Over the seeds, for each number in these dataclasses. A seed that lacks a figure is left out of it."""
    columns: dict[str, list[float]] = {}
    for row in rows:
        for name, value in asdict(row).items():
            if name != "seed" and (value is None or isinstance(value, int | float)):
                columns.setdefault(name, []).extend([] if value is None else [value])
    return {
        name: Spread(fmean(values), stdev(values) if len(values) > 1 else None) if values else None
        for name, values in columns.items()
    }

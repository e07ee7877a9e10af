"""The LLMs4OL 2026 measures of how like the gold graph a predicted one is."""

from collections.abc import Callable, Iterable, Sequence
from statistics import fmean
from typing import Any

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import fuzz, process
from scipy.optimize import linear_sum_assignment

from taxograft.models.protocol import Embedder
from taxograft.taxonomy import Concept, Taxonomy
from taxograft.taxonomy.triples import IS_A, Edge

Similarity = Callable[[Sequence[str], Sequence[str]], NDArray[np.floating]]
"""From two lists of names, a matrix of likenesses between 0 and 1."""

_LEAST_LIKENESS = 0.90
_ROUNDING = 1e-9


def fuzzy(first: Sequence[str], second: Sequence[str]) -> NDArray[np.floating]:
    return process.cdist(first, second, scorer=fuzz.ratio, dtype=np.float64) / 100


def semantic(embedder: Embedder) -> Similarity:
    def cosines(first: Sequence[str], second: Sequence[str]) -> NDArray[np.floating]:
        vectors = embedder.embed([*first, *second])
        return vectors[: len(first)] @ vectors[len(first) :].T

    return cosines


def normalized(edges: Iterable[Sequence[str]]) -> set[Edge]:
    cleaned = ([" ".join(name.lower().split()) for name in edge] for edge in edges)
    return {(subject, relation, other) for subject, relation, other in cleaned}


def graph_similarity(
    gold: Iterable[Sequence[str]], predicted: Iterable[Sequence[str]], similarity: Similarity | None = None
) -> dict[str, float]:
    """Of one record: exact, or after each predicted triple has taken the form of a close gold one."""
    wanted, found = normalized(gold), normalized(predicted)
    if similarity and wanted and found:
        found = _aligned(sorted(wanted), sorted(found), similarity)
    parts = {
        "edge_f1": 2 * len(wanted & found) / (len(wanted) + len(found)) if wanted or found else 1.0,
        "neighborhood_similarity": _mean_jaccard(_neighbourhoods(wanted), _neighbourhoods(found)),
        "taxonomy_similarity": _mean_jaccard(_lineages(wanted), _lineages(found)),
    }
    return parts | {"graph_similarity": fmean(parts.values())}


def _aligned(gold: list[Edge], predicted: list[Edge], similarity: Similarity) -> set[Edge]:
    likeness = sum(similarity([e[at] for e in predicted], [e[at] for e in gold]) for at in range(3)) / 3
    assert isinstance(likeness, np.ndarray)
    for row, column in zip(*linear_sum_assignment(likeness, maximize=True), strict=True):
        if likeness[row, column] >= _LEAST_LIKENESS - _ROUNDING:
            predicted[row] = gold[column]
    return set(predicted)


def _neighbourhoods(edges: set[Edge]) -> dict[str, set[Any]]:
    around: dict[str, set[Any]] = {}
    for subject, relation, other in edges:
        around.setdefault(subject, set()).add(("out", relation, other))
        around.setdefault(other, set()).add(("in", relation, subject))
    return around


def _lineages(edges: set[Edge]) -> dict[str, set[Any]]:
    links = [(other, subject) for subject, relation, other in edges if relation == IS_A]
    names = {name for link in links for name in link}
    taxonomy = Taxonomy((Concept(name, name) for name in names), links)
    return {name: {*taxonomy.ancestors(name), *taxonomy.walk([name])} - {name} for name in names}


def _mean_jaccard(first: dict[str, set[Any]], second: dict[str, set[Any]]) -> float:
    pairs = ((first.get(node, set()), second.get(node, set())) for node in first.keys() | second.keys())
    return fmean([len(a & b) / len(a | b) for a, b in pairs if a or b] or [0.0])

"""What each threshold would pass of one fixed set of scored candidates."""

from collections.abc import Sequence
from dataclasses import dataclass

from taxograft.evals.metrics import Gold, Ranking, ranking_of
from taxograft.evals.rounds import Round
from taxograft.evals.system import System
from taxograft.taxonomy import Proposal

THRESHOLDS = tuple(step / 100 for step in range(100))


@dataclass(frozen=True)
class Point:
    threshold: float
    recall: float
    soft_recall: float
    passed: float


def sweep(round: Round, system: System, gold: Gold) -> list[Point]:
    """The graph runs once with no threshold. It keeps each parent's best k, so a threshold only cuts."""
    passed = round.run(system.but(threshold=0.0)).passed
    points = []
    for threshold in THRESHOLDS:
        ranking = _at(passed, threshold)
        found = gold.recovery(ranking)
        points.append(Point(threshold, found.recall, found.soft_recall, sum(map(len, ranking.values()))))
    return points


def best_threshold(points: Sequence[Point]) -> float:
    """The paper chose by recovery: ours is the highest threshold that costs neither R@K nor SR@K."""
    best = max((point.recall, point.soft_recall) for point in points)
    if not any(best):
        return 0.0
    return max(point.threshold for point in points if (point.recall, point.soft_recall) == best)


def _at(proposals: Sequence[Proposal], threshold: float) -> Ranking:
    return ranking_of(proposal for proposal in proposals if (proposal.score or 0) >= threshold)

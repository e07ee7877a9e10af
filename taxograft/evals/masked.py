"""ReLTEx's masked benchmark (section 6.1): hide leaves, expand what is left, and look for them."""

import time
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from taxograft.errors import InputError
from taxograft.evals.metrics import (
    SOFT_THRESHOLD,
    Gold,
    Recovery,
    SoftMatch,
    Spread,
    found_ranks,
    ranking_of,
    spreads,
)
from taxograft.evals.rounds import SEEDS, Design, Round, rounds_of
from taxograft.evals.sweep import best_threshold, sweep
from taxograft.evals.system import System, TaxonomyLike
from taxograft.models.protocol import Embedder
from taxograft.taxonomy import Reason, Taxonomy


@dataclass(frozen=True)
class SeedScore(Recovery):
    seed: int
    concepts: int
    hidden: int
    candidate_recall: float
    """Recall before validation: of every candidate, passed or dropped, however many there were."""
    candidates: int
    passed: int
    unreadable: int
    """Candidates that were dropped because the judge's verdict could not be read."""
    failures: int
    """Concepts that the model failed on. Their hidden children count as missed."""
    seconds_per_concept: float
    """As run: loading and training are in it, and replies from the cache take no time."""
    found: list[str] = field(default_factory=list)
    dropped: dict[str, str] = field(default_factory=dict)
    """Hidden concepts that were generated under their parent but not passed, with the reasons."""


@dataclass(frozen=True)
class MaskedReport:
    settings: dict[str, Any]
    design: Design
    soft_match: dict[str, Any]
    seeds: list[SeedScore]
    summary: dict[str, Spread | None]


def masked(
    taxonomy: TaxonomyLike,
    *,
    seeds: Sequence[int] = SEEDS,
    hide: str = "leaves",
    hidden_parents: bool = False,
    sample: int | None = None,
    sweep_threshold: bool = False,
    soft_embedder: Embedder | str | None = None,
    soft_threshold: float = SOFT_THRESHOLD,
    **options: Any,
) -> MaskedReport:
    """`options` are those of `taxograft.expand`. A `sample` is of the parents that have hidden children.

    With `sweep_threshold`, the threshold is chosen on a further mask, of what no seed hides.
    """
    system = System.of(**options)
    design = Design(hide, hidden_parents or sample is not None, sample)
    full = system.read(taxonomy)
    soft = SoftMatch.of(soft_embedder, soft_threshold, full.language)
    rounds = rounds_of(full, seeds, design, system)
    if sweep_threshold:
        system = system.but(threshold=_swept_threshold(full, rounds, design, system, soft))
    scores = [score_round(round, system, Gold(full, round.hidden, soft)) for round in rounds]
    return MaskedReport(system.described(), design, soft.described(), scores, spreads(scores))


def score_round(round: Round, system: System, gold: Gold) -> SeedScore:
    start = time.perf_counter()
    result = round.run(system)
    seconds = time.perf_counter() - start
    full, ranking = round.mask.full, ranking_of(result.passed)
    found = found_ranks(full, round.hidden, ranking)
    missed = [id for id in round.hidden if id not in found]
    dropped = {
        id: proposal.reason
        for proposal in result.proposals
        for id in missed
        if proposal.parent_id in full.parents(id) and found_ranks(full, [id], ranking_of([proposal]))
    }
    return SeedScore(
        **asdict(gold.recovery(ranking)),
        seed=round.seed,
        concepts=len(round.parents),
        hidden=len(round.hidden),
        candidate_recall=(len(found) + len(dropped)) / len(round.hidden),
        candidates=len(result.proposals),
        passed=len(result.passed),
        unreadable=sum(proposal.cause is Reason.UNREADABLE_VERDICT for proposal in result.proposals),
        failures=len(result.failures),
        seconds_per_concept=seconds / len(round.parents),
        found=full.labels(found),
        dropped={full.label(id): reason for id, reason in dropped.items()},
    )


def _swept_threshold(
    full: Taxonomy, rounds: Sequence[Round], design: Design, system: System, soft: SoftMatch
) -> float:
    if system.settings.threshold is not None or system.settings.validator == "none":
        raise InputError("A sweep chooses a validator's threshold. Name a validator, and no threshold.")
    unscored = full.without(id for round in rounds for id in round.mask.hidden)
    tuning = Round.draw(unscored, rounds[0].seed, Design(design.hide, True, design.sample), system)
    system.resources.say("Sweeping the threshold on a separate mask")
    return best_threshold(sweep(tuning, system, Gold(unscored, tuning.hidden, soft)))

"""How well a validator tells hidden true edges from planted faults."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from taxograft.errors import InputError, ModelError
from taxograft.evals.exams import FAULT_KINDS, Exam, set_exam
from taxograft.evals.metrics import Spread, auc, false_accepts, spreads
from taxograft.evals.rounds import SEEDS, distinct_seeds
from taxograft.evals.system import System, TaxonomyLike
from taxograft.taxonomy import Reason
from taxograft.taxonomy.negatives import NEGATIVE_KINDS
from taxograft.validators.protocol import Assessment, Validator

_TRUE = "true"
_BATCH = 64


@dataclass(frozen=True)
class FaultScore:
    edges: int
    auc: float
    false_accepts: float
    """At the threshold that keeps 90% of the true edges."""
    passed: float
    """At the validator's own threshold."""


@dataclass(frozen=True)
class ValidatorScore:
    seed: int
    threshold: float
    true_edges: int
    true_passed: float
    auc: float | None
    """The mean over those of the paper's six negatives that were planted."""
    synonyms_caught: float | None
    """Real synonyms that were dropped as a duplicate."""
    synonyms_named: float | None
    """Of those, the share where the right concept was named."""
    siblings_lost: float
    """True edges that were dropped as a duplicate."""
    faults: dict[str, FaultScore]


@dataclass(frozen=True)
class ValidatorsReport:
    settings: dict[str, Any]
    sample: int | None
    seeds: list[ValidatorScore]
    summary: dict[str, Spread | None]
    faults: dict[str, dict[str, Spread | None]]


def validators(
    taxonomy: TaxonomyLike,
    *,
    seeds: Sequence[int] = SEEDS,
    kinds: Sequence[str] = FAULT_KINDS,
    sample: int | None = None,
    **options: Any,
) -> ValidatorsReport:
    """`options` are those of `taxograft.expand`. `sample` caps the edges of each kind, true or false."""
    if unknown := [kind for kind in kinds if kind not in FAULT_KINDS]:
        raise InputError(f'There is no kind of fault "{unknown[0]}". Choose from {", ".join(FAULT_KINDS)}.')
    system = System.of(**options)
    full = system.read(taxonomy)
    scores = [
        _score(set_exam(full, seed, kinds, sample), system.but(seed=seed))
        for seed in distinct_seeds(seeds, system)
    ]
    faults = {
        kind: spreads(rows)
        for kind in FAULT_KINDS
        if (rows := [score.faults[kind] for score in scores if kind in score.faults])
    }
    return ValidatorsReport(system.described(), sample, scores, spreads(scores), faults)


def _score(exam: Exam, system: System) -> ValidatorScore:
    if not exam.faults:
        raise InputError("This taxonomy allows no fault of the chosen kinds. Choose others.")
    validation = system.validation(exam.visible)
    threshold = validation.threshold
    verdicts = _assess(exam, validation.validator, system)
    true = verdicts.pop(_TRUE)

    def passed(assessments: list[Assessment]) -> float:
        return fmean(assessment.passes(threshold) for assessment in assessments)

    faults = {
        kind: FaultScore(
            edges=len(false),
            auc=auc(_merits(true), _merits(false)),
            false_accepts=false_accepts(_merits(true), _merits(false)),
            passed=passed(false),
        )
        for kind, false in verdicts.items()
    }
    negatives = [faults[kind].auc for kind in NEGATIVE_KINDS if kind in faults]
    named_rightly = [
        assessment.duplicate_of == original
        for assessment, original in zip(verdicts.get("synonym", []), exam.originals, strict=True)
        if _is_duplicate(assessment, threshold)
    ]
    return ValidatorScore(
        seed=system.settings.seed,
        threshold=threshold,
        true_edges=len(true),
        true_passed=passed(true),
        auc=fmean(negatives) if negatives else None,
        synonyms_caught=len(named_rightly) / len(exam.originals) if exam.originals else None,
        synonyms_named=fmean(named_rightly) if named_rightly else None,
        siblings_lost=fmean(_is_duplicate(assessment, threshold) for assessment in true),
        faults=faults,
    )


def _assess(exam: Exam, validator: Validator, system: System) -> dict[str, list[Assessment]]:
    """Each kind apart, so that a fault never competes with the true edge that it was made from."""
    groups = {_TRUE: exam.true} | exam.faults
    verdicts: dict[str, list[Assessment]] = {kind: [] for kind in groups}
    # Reversed edges come last: they show the validator the hidden leaves.
    for kind in sorted(groups, key=lambda kind: kind == "reversed"):
        taxonomy = exam.grown if kind == "reversed" else exam.visible
        for start in range(0, len(groups[kind]), _BATCH):
            system.resources.say(f"Scoring {kind} edges, {start} of {len(groups[kind])}")
            verdicts[kind] += validator.assess(taxonomy, groups[kind][start : start + _BATCH])
    if error := next((one.error for group in verdicts.values() for one in group if one.error), ""):
        raise ModelError(f"The validator failed on an edge: {error}. The same command tries it again.")
    return verdicts


def _merits(assessments: list[Assessment]) -> list[float]:
    """An objection drops a candidate whatever its score, so it ranks below all that have none."""
    return [assessment.score - 2 * bool(assessment.objection) for assessment in assessments]


def _is_duplicate(assessment: Assessment, threshold: float) -> bool:
    named = assessment.duplicate_of is not None or assessment.objection in (
        Reason.JUDGED_REDUNDANT,
        Reason.SYNONYM,
    )
    return named and not assessment.passes(threshold)

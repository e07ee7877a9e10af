"""ReLTEx's ablation (appendix D): each context with each validator, and the sweep of thresholds."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass
from pathlib import Path
from statistics import fmean
from typing import Any, get_args

from taxograft.errors import InputError
from taxograft.evals.masked import score_round
from taxograft.evals.metrics import SOFT_THRESHOLD, Gold, SoftMatch, Spread, spreads
from taxograft.evals.rounds import Design, rounds_of
from taxograft.evals.sweep import Point, sweep
from taxograft.evals.system import System, TaxonomyLike
from taxograft.models.protocol import Embedder
from taxograft.settings import ContextName

CONTEXTS = get_args(ContextName)
VALIDATORS = ("none", "classifier", "semantic-v1", "semantic-v2", "judge")
_WITHOUT_THRESHOLD = ("none", "judge")
# In one wave no prompt shows an earlier addition, so every validator gets the same candidates.
_ONE_WAVE = 1024


@dataclass(frozen=True)
class Cell:
    context: str
    validator: str
    summary: dict[str, Spread | None]


@dataclass(frozen=True)
class AblationReport:
    settings: dict[str, Any]
    design: Design
    soft_match: dict[str, Any]
    seeds: list[int]
    cells: list[Cell]
    sweeps: dict[str, list[Point]]
    """For each validator with a threshold, over the first context's candidates; the mean over seeds."""


def ablation(
    taxonomy: TaxonomyLike,
    *,
    seeds: Sequence[int] = (0,),
    contexts: Sequence[str] = CONTEXTS,
    validators: Sequence[str] = VALIDATORS,
    sample: int | None = None,
    plot: Path | str | None = None,
    soft_embedder: Embedder | str | None = None,
    soft_threshold: float = SOFT_THRESHOLD,
    **options: Any,
) -> AblationReport:
    """`options` are those of `taxograft.expand`; the preset is `paper` unless they name another."""
    options.setdefault("preset", "paper")
    system = System.of(**options).but(wave_size=_ONE_WAVE)
    variants = [system.but(context=context, validator=name) for context in contexts for name in validators]
    if not variants:
        raise InputError("Give at least one context and one validator.")
    if plot is not None:
        _check_plot(Path(plot))
    design = Design("leaves", hidden_parents=True, sample=sample)
    full = system.read(taxonomy)
    soft = SoftMatch.of(soft_embedder, soft_threshold, full.language)
    exams = [(round, Gold(full, round.hidden, soft)) for round in rounds_of(full, seeds, design, system)]
    cells = []
    sweeps: dict[str, list[Point]] = {}
    for variant in variants:
        context, name = variant.settings.context, variant.settings.validator
        system.resources.say(f"The {context} context with the validator {name}")
        cells.append(Cell(context, name, spreads([score_round(r, variant, gold) for r, gold in exams])))
        if context == contexts[0] and name not in _WITHOUT_THRESHOLD:
            sweeps[name] = _mean_curve([sweep(round, variant, gold) for round, gold in exams])
    if plot is not None:
        _draw(sweeps, Path(plot))
    described = system.described(omit={"context", "validator"})
    return AblationReport(described, design, soft.described(), [r.seed for r, _ in exams], cells, sweeps)


def _mean_curve(curves: Sequence[list[Point]]) -> list[Point]:
    return [
        Point(points[0].threshold, *map(fmean, zip(*(astuple(point)[1:] for point in points), strict=True)))
        for points in zip(*curves, strict=True)
    ]


def _check_plot(path: Path) -> None:
    if path.suffix.lower() not in (".png", ".svg", ".pdf") or not path.parent.is_dir() or path.is_dir():
        raise InputError(
            f"Cannot write the plot to {path}. Name a .png, .svg or .pdf file in a folder that exists."
        )


def _draw(sweeps: dict[str, list[Point]], path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(10, 3), layout="constrained")
    panels = (("recall", "R@K, %", 100), ("soft_recall", "SR@K, %", 100), ("passed", "Candidates passed", 1))
    for axes, (measure, title, scale) in zip(figure.subplots(1, len(panels)), panels, strict=True):
        for name, points in sweeps.items():
            values = [scale * getattr(point, measure) for point in points]
            axes.step([point.threshold for point in points], values, label=name, where="post")
        axes.set(xlabel="Threshold", title=title, ylim=(0, None))
    if sweeps:
        figure.axes[-1].legend()
    figure.savefig(path)

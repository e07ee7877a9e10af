"""The evals' reports as text."""

from collections.abc import Mapping, Sequence
from typing import Any

from taxograft.evals.ablation import AblationReport
from taxograft.evals.lite import LiteReport, Rating
from taxograft.evals.masked import MaskedReport
from taxograft.evals.metrics import Spread
from taxograft.evals.rounds import Design
from taxograft.evals.speed import SpeedReport
from taxograft.evals.sweep import best_threshold
from taxograft.evals.validators import ValidatorsReport

_PERCENT, _COUNT = ".1%", ",.0f"

Rows = Sequence[tuple[str, str, str]]
"""A title, the name of a figure, and its format."""

_MASKED: Rows = (
    ("R@K", "recall", _PERCENT),
    ("SR@K", "soft_recall", _PERCENT),
    ("MRR overall", "mrr", _PERCENT),
    ("MRR found", "mrr_found", _PERCENT),
    ("Wu-Palmer overall", "wup", _PERCENT),
    ("Wu-Palmer found", "wup_found", _PERCENT),
    ("Recall before validation", "candidate_recall", _PERCENT),
    ("Hidden", "hidden", _COUNT),
    ("Concepts expanded", "concepts", _COUNT),
    ("Candidates", "candidates", _COUNT),
    ("Passed", "passed", _COUNT),
    ("Unreadable verdicts", "unreadable", _COUNT),
    ("Failed concepts", "failures", _COUNT),
    ("Seconds a concept, as run", "seconds_per_concept", ".2f"),
)
_VALIDATOR: Rows = (
    ("AUC, the paper's negatives", "auc", ".3f"),
    ("Threshold", "threshold", ".2f"),
    ("True edges", "true_edges", _COUNT),
    ("True edges passed", "true_passed", _PERCENT),
    ("True edges lost as duplicates", "siblings_lost", _PERCENT),
    ("Synonyms caught as duplicates", "synonyms_caught", _PERCENT),
    ("  with the right concept named", "synonyms_named", _PERCENT),
)
_FAULT: Rows = (
    ("Edges", "edges", _COUNT),
    ("AUC", "auc", ".3f"),
    ("Passed at 90% recall", "false_accepts", _PERCENT),
    ("Passed at its threshold", "passed", _PERCENT),
)
_PACE: Rows = (
    ("Concepts per second", "concepts_per_second", ".3f"),
    ("Hidden recovered per minute", "recovered_per_minute", ".2f"),
    ("Concepts generated for", "concepts", _COUNT),
    ("Failed concepts", "failures", _COUNT),
    ("Passed", "passed", _COUNT),
    ("Hidden recovered", "recovered", _COUNT),
    ("Loading, s", "loading_seconds", ".1f"),
    ("Training and calibration, s", "preparing_seconds", ".1f"),
    ("Expanding, s", "expanding_seconds", ".1f"),
    ("First results after, s", "first_results_seconds", ".1f"),
    ("Tokens read", "input_tokens", _COUNT),
    ("Tokens written", "output_tokens", _COUNT),
    ("Peak memory of this process, MB", "peak_megabytes", _COUNT),
    ("Model in Ollama, MB", "server_megabytes", _COUNT),
)


def masked_lines(report: MaskedReport) -> list[str]:
    return [
        *_by_seed(_MASKED, report.seeds, report.summary),
        "",
        *_method(report.settings, report.design, report.soft_match),
    ]


def ablation_lines(report: AblationReport) -> list[str]:
    measures = [
        row for row in _MASKED if row[1] in ("recall", "soft_recall", "passed", "unreadable", "failures")
    ]
    rows = [["Context", "Validator", *(title for title, _, _ in measures)]]
    rows += [[cell.context, cell.validator, *_spreads(measures, cell.summary)] for cell in report.cells]
    best = ", ".join(f"{name} {best_threshold(points):.2f}" for name, points in report.sweeps.items())
    return [
        *_aligned(rows),
        "",
        *([f"The highest thresholds that lose no recall here: {best}."] if best else []),
        *_method(report.settings, report.design, report.soft_match),
    ]


def validators_lines(report: ValidatorsReport) -> list[str]:
    faults = [["Fault", *(title for title, _, _ in _FAULT)]]
    faults += [[kind, *_spreads(_FAULT, summary)] for kind, summary in report.faults.items()]
    return [
        *_by_seed(_VALIDATOR, report.seeds, report.summary),
        "",
        *_aligned(faults),
        "",
        _settings("Method", report.settings),
    ]


def lite_lines(report: LiteReport) -> list[str]:
    def rated(rating: Rating) -> str:
        unreadable = f", {rating.unreadable} unreadable" if rating.unreadable else ""
        return f"{_figure(rating.mean, '.2f')} ({rating.rated} rated{unreadable})"

    seed, expanded = report.seed, report.expanded
    rows = [["", "Seed", "Expanded", "Additions alone"]]
    for measure, rating in report.additions.items():
        rows.append([measure, rated(seed.ratings[measure]), rated(expanded.ratings[measure]), rated(rating)])
    for count in ("nodes", "edges", "depth"):
        rows.append([count.capitalize(), f"{getattr(seed, count):,}", f"{getattr(expanded, count):,}", ""])
    scope = "every concept" if report.sample is None else f"a sample of {report.sample} concepts"
    return [
        *_aligned(rows),
        "",
        f"Rated from 0 to 10 by {report.judge}, after expanding {scope}.",
        _settings("Method", report.settings),
    ]


def speed_lines(report: SpeedReport) -> list[str]:
    sides = {"Measured": report.measured} | ({"Baseline": report.baseline} if report.baseline else {})
    rows = [["", *sides]]
    rows += [
        [title, *(_figure(getattr(p, name), form) for p in sides.values())] for title, name, form in _PACE
    ]
    return [
        *_aligned(rows),
        "",
        *([f"{report.speedup:.2f} times the baseline's concepts per second."] if report.speedup else []),
        *(_settings(title, pace.settings) for title, pace in sides.items()),
        _design(report.design),
    ]


def _by_seed(measures: Rows, scores: Sequence[Any], summary: Mapping[str, Spread | None]) -> list[str]:
    rows = [["", *(f"Seed {score.seed}" for score in scores), "Mean"]]
    for (title, name, form), mean in zip(measures, _spreads(measures, summary), strict=True):
        rows.append([title, *(_figure(getattr(score, name), form) for score in scores), mean])
    return _aligned(rows)


def _spreads(measures: Rows, summary: Mapping[str, Spread | None]) -> list[str]:
    def shown(spread: Spread | None, form: str) -> str:
        if spread is None:
            return "-"
        return f"{spread.mean:{form}}" + ("" if spread.deviation is None else f" ± {spread.deviation:{form}}")

    return [shown(summary[name], form) for _, name, form in measures]


def _figure(value: float | None, form: str) -> str:
    return "-" if value is None else format(value, form)


def _aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]


def _method(settings: Mapping[str, Any], design: Design, soft_match: Mapping[str, Any]) -> list[str]:
    return [_settings("Method", settings), _design(design), _settings("SR@K", soft_match)]


def _settings(title: str, settings: Mapping[str, Any]) -> str:
    return (
        f"{title}: {', '.join(f'{name} {value}' for name, value in settings.items() if value is not None)}."
    )


def _design(design: Design) -> str:
    concepts = "the parents that have hidden children" if design.hidden_parents else "the visible concepts"
    share = "all" if design.sample is None else f"up to {design.sample}"
    return f"Hid {design.hide}; expanded {share} of {concepts}."

"""The `taxograft eval` commands that measure expansion."""

from pathlib import Path
from typing import Annotated, Any

import typer

from taxograft.cli.eval_options import AsJson, Benchmark, HiddenParents, finish, run_eval
from taxograft.cli.run_options import METHOD, with_options

_EXPANDING = f"preset context k under {METHOD}"
_SOFT = "soft_embedder soft_threshold"
_ParentSample = Annotated[
    int | None, typer.Option(metavar="N", help="Expand this many of the parents that have hidden children.")
]


@with_options(f"seeds {_SOFT} {_EXPANDING}")
def masked(
    taxonomy: Benchmark,
    hide: Annotated[
        str, typer.Option(metavar="leaves|families", help="Some children of a parent, or all of them.")
    ] = "leaves",
    hidden_parents: HiddenParents = False,
    sample: _ParentSample = None,
    sweep: Annotated[bool, typer.Option("--sweep", help="Choose the threshold on a separate mask.")] = False,
    as_json: AsJson = False,
    **options: Any,
) -> None:
    """Hide a fifth of the concepts, expand the rest, and count those found again. Seeds 0, 1 and 2."""
    from taxograft.cli.eval_tables import masked_lines
    from taxograft.evals.masked import masked

    report = run_eval(
        masked,
        taxonomy,
        hide=hide,
        hidden_parents=hidden_parents,
        sample=sample,
        sweep_threshold=sweep,
        **options,
    )
    finish(report, masked_lines(report), as_json, sum(score.failures for score in report.seeds))


@with_options(f"seeds {_SOFT} preset k under {METHOD.replace('validator', '')}")
def ablation(
    taxonomy: Benchmark,
    contexts: Annotated[
        list[str] | None, typer.Option("--context", metavar="NAME", help="Repeat for each; by default all.")
    ] = None,
    validators: Annotated[
        list[str] | None,
        typer.Option(
            "--validator", metavar="NAME", help="Repeat for each; by default none and the paper's four."
        ),
    ] = None,
    sample: _ParentSample = None,
    plot: Annotated[
        Path | None, typer.Option(metavar="OUT", help="Draw the sweep: .png, .svg or .pdf.")
    ] = None,
    as_json: AsJson = False,
    **options: Any,
) -> None:
    """Each context with each validator, and a sweep of thresholds. Seed 0 and the paper preset."""
    from taxograft.cli.eval_tables import ablation_lines
    from taxograft.evals.ablation import ablation

    report = run_eval(
        ablation, taxonomy, contexts=contexts, validators=validators, sample=sample, plot=plot, **options
    )
    finish(
        report, ablation_lines(report), as_json, sum(cell.summary["failures"].mean for cell in report.cells)
    )


@with_options(f"seeds preset {METHOD}")
def validators(
    taxonomy: Benchmark,
    kinds: Annotated[
        list[str] | None,
        typer.Option(
            "--kind",
            metavar="NAME",
            help="reversed, sibling, grandparent, same-depth, nearby, random, synonym, accessory or "
            "malformed. Repeat for each; by default all.",
        ),
    ] = None,
    sample: Annotated[
        int | None, typer.Option(metavar="N", help="At most this many edges of each kind.")
    ] = None,
    as_json: AsJson = False,
    **options: Any,
) -> None:
    """How well a validator tells hidden true edges from planted faults. Seeds 0, 1 and 2."""
    from taxograft.cli.eval_tables import validators_lines
    from taxograft.evals.validators import validators

    report = run_eval(validators, taxonomy, kinds=kinds, sample=sample, **options)
    finish(report, validators_lines(report), as_json)


@with_options(f"seed {_EXPANDING}")
def lite(
    taxonomy: Benchmark,
    sample: Annotated[
        int | None, typer.Option(metavar="N", help="Expand this many concepts, not all.")
    ] = None,
    depth: Annotated[int | None, typer.Option(metavar="N", help="Levels of additions.")] = None,
    questions: Annotated[
        int | None, typer.Option(metavar="N", help="The most questions behind each figure (200).")
    ] = None,
    as_json: AsJson = False,
    **options: Any,
) -> None:
    """Expand with k = 3, and have --judge-model rate the taxonomy before and after."""
    from taxograft.cli.eval_tables import lite_lines
    from taxograft.evals.lite import lite

    report = run_eval(lite, taxonomy, sample=sample, depth=depth, questions=questions, **options)
    columns = (report.seed.ratings, report.expanded.ratings, report.additions)
    unanswered = sum(rating.failed for column in columns for rating in column.values())
    finish(report, lite_lines(report), as_json, report.failures + unanswered)


@with_options(f"seed {_EXPANDING}")
def speed(
    taxonomy: Benchmark,
    sample: Annotated[int | None, typer.Option(metavar="N", help="Expand this many concepts (32).")] = None,
    hidden_parents: HiddenParents = False,
    baseline_model: Annotated[
        str | None,
        typer.Option(metavar="SPEC", help="The same model in Ollama; by default SmolLM2 1.7B at Q4_K_M."),
    ] = None,
    baseline: Annotated[bool, typer.Option(help="Run the baseline too.")] = True,
    baseline_validator: Annotated[
        bool,
        typer.Option(help="Train and run the baseline's classifier. Leaving it out favours the baseline."),
    ] = True,
    as_json: AsJson = False,
    **options: Any,
) -> None:
    """Concepts per second from an empty cache, beside the paper's pipeline through Ollama."""
    from functools import partial

    from taxograft.cli.eval_tables import speed_lines
    from taxograft.evals.speed import BASELINE_MODEL, speed

    report = run_eval(
        partial(speed, baseline_model=(baseline_model or BASELINE_MODEL) if baseline else None),
        taxonomy,
        sample=sample,
        hidden_parents=hidden_parents,
        baseline_validator=baseline_validator,
        **options,
    )
    failures = sum(pace.failures for pace in (report.measured, report.baseline) if pace)
    finish(report, speed_lines(report), as_json, failures)

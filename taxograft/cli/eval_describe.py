"""`taxograft eval describe`"""

from typing import Annotated, Any

import typer

from taxograft.cli.eval_options import AsJson, Benchmark, finish
from taxograft.cli.run_options import READING, with_options


@with_options(f"model judge_model validator embedder seed {READING}")
def describe(
    taxonomy: Benchmark,
    sample: Annotated[int, typer.Option(metavar="N", min=1, help="Hide this many leaves.")] = 30,
    as_json: AsJson = False,
    **options: Any,
) -> None:
    """Hide leaves, draft their definitions and translations, and compare. --json has every pair."""
    from taxograft.cli.progress import showing_progress
    from taxograft.evals import describing

    with showing_progress("Describing", "concept") as listener:
        report = describing.describe(taxonomy, sample=sample, listener=listener, **options)
    lines = [f"{'':18}Hidden  Drafted  Agreement"]
    for score in report.scores:
        measure = "the same name" if score.field.startswith("label") else "mean cosine"
        agreement = "" if score.agreement is None else f"{score.agreement:.2f} ({measure})"
        lines.append(f"{score.field:18}{score.hidden:<8}{score.drafted:<9}{agreement}".rstrip())
    lines.append(f"\nOn {report.concepts:,} leaves. A draft that differs from the file may still be right.")
    finish(report, lines, as_json, report.failures)

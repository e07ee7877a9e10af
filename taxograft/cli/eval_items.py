"""`taxograft eval items`."""

from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from taxograft.cli.eval_options import AsJson, finish
from taxograft.cli.run_options import with_options


@with_options("model validator judge_model embedder language seed")
def items(
    file: Annotated[Path, typer.Argument(metavar="ITEMS", help="Items with their right categories.")],
    taxonomy: Annotated[
        Path | None, typer.Option(metavar="FILE", help="By default the items' paths are the taxonomy.")
    ] = None,
    half: Annotated[
        Literal["all", "tuning", "test"], typer.Option(help="Which half of the families is scored.")
    ] = "all",
    as_json: AsJson = False,
    **options: Any,
) -> None:
    """Hide leaves, leave their items on the parent, and see what `expand --items` and `refile` do."""
    from taxograft.cli.progress import showing_progress
    from taxograft.evals import items as measure

    with showing_progress("Expanding", "concept") as listener:
        report = measure.items(file, taxonomy, half=half, listener=listener, **options)

    def of(part: int, whole: int) -> str:
        return f"{part:,} of {whole:,}" + (f" ({part / whole:.0%})" if whole else "")

    lines = [
        f"Hidden leaves recovered as groups: {of(report.as_groups, report.hidden)}",
        f"  by a group whose name passed: {of(report.as_proposals, report.hidden)}",
        f"  and named like the hidden leaf: {of(report.named_alike, report.hidden)}",
        f"  by leaving each parent's items together: {of(report.by_one_group, report.hidden)}",
        f"With nothing hidden: {len(report.unprompted):,} passed; "
        f"leaves split: {of(report.false_splits, report.leaves)}",
    ]
    lines += (
        f"Refiled {kind}: moved {of(moves.moved, moves.waiting)}; right: {of(moves.right, moves.moved)}"
        + f"; in the right branch but too high: {moves.too_high:,}" * bool(moves.too_high)
        for kind, moves in report.refiling.items()
    )
    finish(report, lines, as_json, report.failures)

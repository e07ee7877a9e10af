"""`taxograft expand`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from taxograft.cli.file_options import Columns, IdRange, Language, TaxonomyFile, Workspace, parse_columns
from taxograft.cli.messages import invitation, report_failures
from taxograft.cli.run_options import (
    Concurrency,
    Context,
    Embedder,
    JudgeModel,
    Model,
    Preset,
    Ray,
    RayWorkers,
    Seed,
    Threshold,
    Validator,
    WaveSize,
)

if TYPE_CHECKING:
    from taxograft.api.running import Result


def _option(name: str, metavar: str, text: str) -> Any:
    return typer.Option(name, metavar=metavar, help=text)


def expand(
    file: TaxonomyFile,
    output: Annotated[
        Path | None, typer.Option("-o", "--output", metavar="OUT", help="By default NAME.expanded.EXT.")
    ] = None,
    under: Annotated[
        list[str] | None, _option("--under", "CONCEPT", "Expand this subtree: an id, a label or 'A > B'.")
    ] = None,
    only: Annotated[list[str] | None, _option("--only", "CONCEPT", "Expand this concept alone.")] = None,
    k: Annotated[int | None, _option("-k", "N", "The most that is added under one concept (5).")] = None,
    depth: Annotated[
        int | None, _option("--depth", "N", "Levels of additions (2); 1 does not recurse.")
    ] = None,
    max_new: Annotated[int | None, _option("--max-new", "N", "Stop after this many additions.")] = None,
    model: Model = None,
    preset: Preset = None,
    validator: Validator = None,
    context: Context = None,
    threshold: Threshold = None,
    min_accepted: Annotated[
        int | None, _option("--min-accepted", "M", "Recurse only below at least this many additions.")
    ] = None,
    max_drop: Annotated[
        float | None, _option("--max-drop", "DELTA", "Do not recurse where the mean score falls by more.")
    ] = None,
    judge_model: JudgeModel = None,
    embedder: Embedder = None,
    guidance: Annotated[str | None, _option("--guidance", "TEXT", "House rules: 'no brand names'.")] = None,
    language: Language = None,
    column: Columns = None,
    id_range: IdRange = None,
    seed: Seed = None,
    workspace: Workspace = None,
    concurrency: Concurrency = None,
    wave_size: WaveSize = None,
    ray: Ray = None,
    ray_workers: RayWorkers = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only estimate the calls and the time.")] = False,
) -> None:
    """Propose new concepts, and write the taxonomy with those that passed."""
    from taxograft import formats
    from taxograft.cli.outputs import default_output, open_store, record_output
    from taxograft.cli.progress import showing_progress
    from taxograft.settings import ExpandSettings
    from taxograft.taxonomy.scope import concepts_in_scope
    from taxograft.workspace.location import existing_workspace

    settings = ExpandSettings.parse(
        {
            "under": under,
            "only": only,
            "k": k,
            "depth": depth,
            "max_new": max_new,
            "model": model,
            "preset": preset,
            "validator": validator,
            "context": context,
            "threshold": threshold,
            "min_accepted": min_accepted,
            "max_drop": max_drop,
            "judge_model": judge_model,
            "embedder": embedder,
            "guidance": guidance,
            "language": language,
            "columns": parse_columns(column),
            "seed": seed,
            "concurrency": concurrency,
            "wave_size": wave_size,
            "ray": ray,
            "ray_workers": ray_workers,
        }
    )
    source = formats.read(file, language=language, columns=settings.columns)
    concepts_in_scope(source.taxonomy, settings.under, settings.only, expand_root=True)
    if dry_run:
        from taxograft.cli.dry_run import show_estimate

        show_estimate(source.taxonomy, settings, existing_workspace(file, workspace))
        return
    store = open_store(file, workspace)
    formats.check_output(source, output or default_output(store, file, "expanded"), id_range)

    from taxograft.api import expanding
    from taxograft.api.running import writing_on_interrupt

    with writing_on_interrupt(output, file):
        with showing_progress("Expanding", "concept") as listener:
            given: dict[str, Any] = settings.model_dump() | {"workspace": store.folder}
            result = expanding.expand(source.taxonomy, listener=listener, **given)
        # Chosen only now, since the user may have edited the last output during the run.
        out = output or default_output(store, file, "expanded")
        notes = expanding.write_expanded(source, store, result.run_id, out, id_range)
        record_output(store, out)
        _show(result)
        print(*notes, f"Wrote {out}. {invitation('addition', file, workspace)}", sep="\n")
    report_failures(result.failures, "concept")


def _show(result: "Result") -> None:
    from taxograft.cli.summary import tally, tree_lines

    if result.passed:
        print(*tree_lines(result.passed), sep="\n", end="\n\n")
    print(f"Passed: {len(result.passed):,}")
    print(f"Dropped: {tally(p.reason for p in result.proposals if not p.passed)}")
    print(f"Branches stopped: {tally(stop['reason'] for stop in result.stops)}")
    low = [p.score for p in result.proposals if p.reason.startswith("low score")]
    if low and not result.passed:
        print(f"The best score was {max(low):.2f}. Lower --threshold to pass more; the replies are reused.")

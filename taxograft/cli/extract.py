"""`taxograft extract`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from taxograft.cli.file_options import Columns, Language, Workspace, parse_columns
from taxograft.cli.messages import invitation, report_failures
from taxograft.cli.run_options import (
    Concurrency,
    Embedder,
    Examples,
    Model,
    Preset,
    Ray,
    RayWorkers,
    Read,
    Relations,
    WaveSize,
    parse_relations,
)
from taxograft.errors import InputError

if TYPE_CHECKING:
    from taxograft.api.extracting import Extracted

_SHOWN = 30


def extract(
    documents: Annotated[
        list[Path],
        typer.Argument(
            metavar="DOCS...", help="Text, Markdown, HTML, PDF, DOCX, JSON Lines, folders, or LLMs4OL JSON."
        ),
    ],
    output: Annotated[
        Path | None,
        typer.Option(
            "-o",
            "--output",
            metavar="OUT",
            help="The triples, as .json, .csv, .xlsx or .ttl. By default NAME.extracted.json.",
        ),
    ] = None,
    into: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Link names to this taxonomy, and propose the new ones."),
    ] = None,
    examples: Examples = None,
    relations: Relations = None,
    read: Read = None,
    model: Model = None,
    preset: Preset = None,
    embedder: Embedder = None,
    language: Language = None,
    column: Columns = None,
    workspace: Workspace = None,
    concurrency: Concurrency = None,
    wave_size: WaveSize = None,
    ray: Ray = None,
    ray_workers: RayWorkers = None,
) -> None:
    """Find the links that documents state, each with its quote."""
    from taxograft.cli.outputs import default_output, record_output
    from taxograft.cli.progress import showing_progress
    from taxograft.settings import ExtractSettings
    from taxograft.workspace.location import local_workspace
    from taxograft.workspace.store import Store

    settings = ExtractSettings.parse(
        {
            "examples": examples and str(examples),
            "relations": parse_relations(relations),
            "read": read,
            "model": model,
            "preset": preset,
            "embedder": embedder,
            "language": language,
            "columns": parse_columns(column),
            "concurrency": concurrency,
            "wave_size": wave_size,
            "ray": ray,
            "ray_workers": ray_workers,
        }
    )
    for path in (*documents, into, examples):
        if path is not None and not path.exists():
            raise InputError(f"There is no file or folder {path}. Check its name.")

    from taxograft.api import extracting
    from taxograft.api.running import writing_on_interrupt

    if output:
        extracting.check_output(output, *documents, into, examples)
    store = Store(local_workspace(into or documents[0], workspace))
    with writing_on_interrupt(output):
        with showing_progress("Reading", "passage") as listener:
            given: dict[str, Any] = {**settings.model_dump(), "workspace": store.folder}
            result = extracting.extract(documents, into=into, listener=listener, **given)
        out = output or default_output(store, Path(f"{documents[0].resolve().stem}.json"), "extracted")
        result.write(out)
        record_output(store, out)
        _show(result, into)
        print(f"Wrote {out}." + (f" {invitation('proposal', into, workspace)}" if into else ""))
    report_failures(result.failures, "document")


def _show(result: "Extracted", into: Path | None) -> None:
    from taxograft.cli.summary import tally, tree_lines

    edges = list(dict.fromkeys(triple.edge for triple in result.triples))
    lines = list(tree_lines(result.passed)) if into else [" | ".join(edge) for edge in edges[:_SHOWN]]
    if not into and len(edges) > _SHOWN:
        lines.append(f"and {len(edges) - _SHOWN:,} more")
    if lines:
        print(*lines, sep="\n", end="\n\n")
    print(f"Triples: {tally(triple.relation for triple in result.triples)}")
    print(f"Dropped triples: {tally(triple.reason for triple in result.dropped)}")
    if into:
        print(f"Proposals passed: {len(result.passed):,}")
        print(f"Proposals dropped: {tally(p.reason for p in result.proposals if not p.passed)}")

"""The `taxograft eval` commands that measure extraction and placement."""

from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from taxograft.cli.eval_options import AsJson, finish, given
from taxograft.cli.run_options import with_options

_Sample = Annotated[int | None, typer.Option(metavar="N", min=1, help="Score only this many.")]


@with_options("seed examples relations read model validator")
def triples(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="LLMs4OL Task A or B records, with their gold.")
    ],
    predictions: Annotated[
        Path | None, typer.Argument(metavar="[SUBMISSION]", help="Score this file, instead of extracting.")
    ] = None,
    preset: Annotated[
        list[str] | None, typer.Option(metavar="default|paper", help="The method. Repeat to compare.")
    ] = None,
    sample: _Sample = None,
    timed: Annotated[
        bool, typer.Option("--timed", help="Measure CPU time, without the reply cache.")
    ] = False,
    as_documents: Annotated[
        bool, typer.Option("--as-documents", help="Read the texts as a user's documents, not as records.")
    ] = False,
    semantic_embedder: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="The embedder of semantic matching; by default a MiniLM."),
    ] = None,
    as_json: AsJson = False,
    **options: Any,
) -> None:
    """Graph similarity and F1 of extracted triples, as the LLMs4OL 2026 challenge measures them."""
    from taxograft.cli.progress import showing_progress
    from taxograft.evals import triples as measure

    options |= given(
        presets=preset, sample=sample, semantic_embedder=semantic_embedder, as_documents=as_documents
    )
    with showing_progress("Reading", "record") as listener:
        report = measure.triples(file, predictions=predictions, timed=timed, listener=listener, **options)
    lines = []
    for score in report.scores:
        lines += [score.system, f"  {'':15}Edge F1  Neighbourhood  Taxonomy  Graph similarity"]
        for mode, parts in score.similarity.items():
            lines.append("  {:15}{:<9.3f}{:<15.3f}{:<10.3f}{:.3f}".format(mode, *parts.values()))
        lines.append(f"  {'':15}Precision  Recall  F1     Gold triples")
        for kind, parts in score.f1.items():
            lines.append(
                "  {:15}{:<11.3f}{:<8.3f}{:<7.3f}{:,}".format(kind.replace("_", "-"), *parts.values())
            )
        if score.cpu_seconds_per_record is not None:
            lines.append(f"  {score.cpu_seconds_per_record:.2f} s of CPU time a record")
        lines.append("")
    lines.append(f"Scored {report.records:,} records; semantic matching by {report.semantic_embedder}.")
    if report.left_out:
        lines.append(f"Left out {report.left_out:,} records that the linker was fitted on.")
    finish(report, lines, as_json, sum(score.failures for score in report.scores))


@with_options("read model validator preset")
def prose(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help='JSON Lines with "id", "text", and "triples" or "terms".')
    ],
    half: Annotated[
        Literal["first", "second", "both"], typer.Option(help="Of every two documents, score this one.")
    ] = "both",
    as_json: AsJson = False,
    **options: Any,
) -> None:
    """F1 of the is-a links, or of the terms, that `extract` finds in ordinary prose."""
    from taxograft.cli.progress import showing_progress
    from taxograft.evals import prose as measure

    with showing_progress("Reading", "passage") as listener:
        report = measure.prose(file, half=half, listener=listener, **options)
    lines = [f"{'':44}Documents  Gold   Precision  Recall  F1     CPU seconds"]
    for s in report.scores:
        figures = f"{s.precision:<11.3f}{s.recall:<8.3f}{s.f1:<7.3f}{s.cpu_seconds:.1f}"
        lines.append(f"{f'{s.measure}, {s.part}, {s.system}':44}{s.documents:<11,}{s.gold:<7,}{figures}")
    finish(report, lines, as_json, report.failures)


@with_options("model embedder")
def placement(
    folder: Annotated[
        Path, typer.Argument(metavar="FOLDER", help="With NAME_train.taxo, NAME_eval.terms and NAME_eval.gt.")
    ],
    sample: _Sample = None,
    as_json: AsJson = False,
    **options: Any,
) -> None:
    """How often `place` finds a held-out term's parent, from the term alone."""
    from taxograft.cli.progress import showing_progress
    from taxograft.evals import placement as measure

    with showing_progress("Placing", "term") as listener:
        report = measure.placement(folder, sample=sample, listener=listener, **options)
    lines = []
    for score in report.scores:
        lines.append(
            f"{score.taxonomy}: {score.accuracy:.1%} of {score.terms} terms; "
            f"{score.with_runners_up:.1%} with the runners-up; {score.unplaced} not placed"
        )
        lines += [
            f"  published, from definitions: {name} {share:.1%}" for name, share in score.published.items()
        ]
    finish(report, lines, as_json, sum(score.failures for score in report.scores))

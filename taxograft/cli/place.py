"""`taxograft place`."""

import json
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from taxograft.cli.file_options import Columns, IdRange, Language, TaxonomyFile, Workspace, parse_columns
from taxograft.cli.messages import invitation, report_failures
from taxograft.cli.run_options import Concurrency, Embedder, Model, Ray, RayWorkers


def place(
    file: TaxonomyFile,
    terms: Annotated[Path, typer.Argument(metavar="TERMS", help="A text file with a term on each line.")],
    output: Annotated[
        Path | None,
        typer.Option(
            "-o", "--output", metavar="OUT", help="The taxonomy with the terms; by default NAME.placed.EXT."
        ),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print each term's outcome as JSON.")] = False,
    model: Model = None,
    embedder: Embedder = None,
    language: Language = None,
    column: Columns = None,
    id_range: IdRange = None,
    workspace: Workspace = None,
    concurrency: Concurrency = None,
    ray: Ray = None,
    ray_workers: RayWorkers = None,
) -> None:
    """Propose a parent for each term, or say that it exists already or fits nowhere."""
    from taxograft import formats
    from taxograft.cli.outputs import default_output, open_store, record_output
    from taxograft.cli.progress import showing_progress

    columns = parse_columns(column)
    source = formats.read(file, language=language, columns=columns)
    lines = formats.read_text(terms).split("\n")
    store = open_store(file, workspace)
    formats.check_output(source, output or default_output(store, file, "placed"), id_range)

    from taxograft.api import expanding, placing
    from taxograft.api.running import writing_on_interrupt

    placing.keep_terms_file(terms, output)
    given: dict[str, Any] = {
        "model": model,
        "embedder": embedder,
        "language": language,
        "columns": columns,
        "concurrency": concurrency,
        "ray": ray,
        "ray_workers": ray_workers,
    }
    with writing_on_interrupt(output, file):
        with showing_progress("Placing", "term") as listener:
            result = placing.place(source.taxonomy, lines, workspace=store.folder, listener=listener, **given)
        out = output or default_output(store, file, "placed")
        notes = expanding.write_expanded(source, store, result.run_id, out, id_range)
        record_output(store, out)
        if as_json:
            print(json.dumps(result.placements, indent=2, ensure_ascii=False))
        else:
            print(*map(_described, result.placements), sep="\n", end="\n\n")
        closing = f"Wrote {out}. {invitation('addition', file, workspace)}"
        print(*notes, closing, sep="\n", file=sys.stderr if as_json else sys.stdout)
    report_failures(result.failures, "term")


def _described(placement: dict[str, Any]) -> str:
    def path(concept: dict[str, Any]) -> str:
        return " > ".join(concept["path"]) + (f"  {concept['score']:.2f}" if "score" in concept else "")

    term = placement["term"]
    if placement["known_as"]:
        return f"{term}: exists as {'; '.join(map(path, placement['known_as']))}"
    if placement["parent"] is None:
        return f"{term}: {placement['reason']}"
    return "\n".join(
        [f"{term}: under {path(placement['parent'])}", *(f"  or {path(c)}" for c in placement["runners_up"])]
    )

"""`taxograft convert`: a taxonomy in another format."""

from pathlib import Path
from typing import Annotated

import typer

from taxograft.cli.file_options import Columns, Encoding, Language, TaxonomyFile, parse_columns


def convert(
    file: TaxonomyFile,
    out: Annotated[
        Path,
        typer.Argument(
            metavar="OUT",
            help="Its extension gives the format: a table (.csv, .tsv, .xlsx), a path list (.txt), "
            "an outline (.md), .json, .yaml, SKOS (.ttl, .rdf, .nt, .jsonld) or OWL (.owl).",
        ),
    ],
    language: Language = None,
    column: Columns = None,
    encoding: Encoding = None,
) -> None:
    """Write a taxonomy in another format, and say what that cannot hold."""
    from taxograft import formats

    source = formats.read(file, language=language, columns=parse_columns(column), encoding=encoding)
    for note in formats.write(source, [], out):
        typer.echo(note, err=True)
    typer.echo(f"Wrote {len(source.taxonomy):,} concepts to {out}.")

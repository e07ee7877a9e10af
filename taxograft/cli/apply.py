"""`taxograft apply`"""

import sys
from pathlib import Path
from typing import Annotated

import typer

from taxograft.cli.file_options import (
    Columns,
    Encoding,
    IdRange,
    Language,
    TaxonomyFile,
    Workspace,
    parse_columns,
)
from taxograft.cli.messages import counted
from taxograft.errors import InputError


def apply(
    file: TaxonomyFile,
    sheet: Annotated[
        Path | None, typer.Argument(help="A review sheet, or any table with the columns parent and label.")
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="OUT", help="By default NAME.reviewed.EXT.")
    ] = None,
    accept_above: Annotated[
        float | None,
        typer.Option(metavar="SCORE", help="First accept the undecided proposals with at least this score."),
    ] = None,
    kgcl: Annotated[
        Path | None, typer.Option(metavar="OUT", help="Also write the additions as KGCL.")
    ] = None,
    robot: Annotated[
        Path | None, typer.Option(metavar="OUT", help="Also write the additions as a ROBOT template.")
    ] = None,
    became: Annotated[
        list[str] | None,
        typer.Option(
            metavar="OLD=NEW", help="What became of a concept that cannot be found; OLD= if deleted."
        ),
    ] = None,
    again: Annotated[
        bool, typer.Option("--again", help="Also add what was written before and then removed from the file.")
    ] = False,
    id_range: IdRange = None,
    language: Language = None,
    columns: Columns = None,
    encoding: Encoding = None,
    workspace: Workspace = None,
) -> None:
    """Write the file with the accepted proposals, or with a sheet's rows."""
    from taxograft.api import applying
    from taxograft.api.outputs import default_output, open_store

    store = open_store(file, workspace)
    out = output or default_output(store, file, "reviewed")
    applied = applying.apply(
        file,
        sheet,
        out=out,
        accept_above=accept_above,
        workspace=store.folder,
        language=language,
        columns=parse_columns(columns),
        encoding=encoding,
        id_range=id_range,
        kgcl=kgcl,
        robot=robot,
        became=dict(map(_old_and_new, became or ())),
        again=again,
    )
    synonyms = f" and {counted(len(applied.synonyms), 'synonym')}" if applied.synonyms else ""
    print(f"Wrote {out} with {counted(len(applied.additions), 'new concept')}{synonyms}.")
    for export in filter(None, (kgcl, robot)):
        print(f"Wrote the additions to {export}.")
    if applied.already_there:
        print(f"{applied.already_there:,} already in the file.")
    print(f"{applied.undecided:,} still undecided.")
    for line in (*applied.notes, *(f"Left out {item}" for item in applied.left_out)):
        print(line, file=sys.stderr)
    if not all(item.by_choice for item in applied.left_out):
        raise typer.Exit(1)


def _old_and_new(text: str) -> tuple[str, str | None]:
    old, equals, new = text.partition("=")
    if not equals:
        raise InputError(f'Cannot use --became "{text}". Write OLD=NEW, or OLD= for a deleted concept.')
    return old, new.strip() or None

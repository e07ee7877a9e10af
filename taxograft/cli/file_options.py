"""Options of every command that reads or writes a taxonomy file."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from taxograft.errors import InputError

TaxonomyFile = Annotated[
    Path,
    typer.Argument(metavar="FILE", help="A table, path list, outline, JSON, YAML, SKOS, OWL or OBO file."),
]
Language = Annotated[
    str | None,
    typer.Option("--language", metavar="TAG", help="Language of the labels; by default the file's main one."),
]
Encoding = Annotated[
    str | None,
    typer.Option(
        "--encoding", metavar="NAME", help="The file's encoding, such as windows-1250, if it is misread."
    ),
]
IdRange = Annotated[
    str | None, typer.Option("--id-range", metavar="A-B", help="Keep the numbers of new ids in this range.")
]
Workspace = Annotated[
    Path | None,
    typer.Option(metavar="DIR", help="Folder of runs and decisions; by default NAME.EXT.taxograft."),
]
Columns = Annotated[
    list[str] | None,
    typer.Option(
        "--column",
        metavar="ROLE=NAME",
        help="Name a table's column by header or number, as in parent=Broader. Repeat for each role: "
        "child, parent, id, label, parent_id, code, path, levels (A,B,C), synonyms, definition, "
        "deprecated, sheet.",
    ),
]


def parse_columns(options: Sequence[str] | None) -> dict[str, str]:
    """The `--column` options as the `columns` that readers take."""
    columns: dict[str, str] = {}
    for option in options or ():
        role, _, name = (part.strip() for part in option.partition("="))
        if not role or not name:
            raise InputError(
                f'Cannot use --column "{option}". Write ROLE=NAME, as in --column parent=Broader.'
            )
        columns[role.lower()] = name
    return columns

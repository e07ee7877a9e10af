"""`taxograft place`."""

import json
import sys
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import taxograft
from taxograft.cli.file_options import TaxonomyFile
from taxograft.cli.messages import invitation
from taxograft.cli.run_options import RUNNING, with_options
from taxograft.cli.running import run_command

if TYPE_CHECKING:
    from taxograft.api.results import Placed


@with_options(f"out id_range {RUNNING}")
def place(
    file: TaxonomyFile,
    terms: Annotated[Path, typer.Argument(metavar="TERMS", help="A text file with a term on each line.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print each term's outcome as JSON.")] = False,
    **options: Any,
) -> None:
    """Propose a parent for each term, or say that it exists already or fits nowhere."""

    def show(result: "Placed") -> None:
        if as_json:
            print(json.dumps(result.placements, indent=2, ensure_ascii=False))
        else:
            print(*map(_described, result.placements), sep="\n", end="\n\n")
        closing = f"Wrote {result.written}. {invitation('addition', file, options.get('workspace'))}"
        print(*result.notes, closing, sep="\n", file=sys.stderr if as_json else sys.stdout)

    run_command(partial(taxograft.place, file, terms, **options), "Placing", ("term", "term"), show)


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

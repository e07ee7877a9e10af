"""`taxograft refile`."""

import json
from collections import Counter
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import taxograft
from taxograft.cli.file_options import TaxonomyFile
from taxograft.cli.messages import counted
from taxograft.cli.run_options import READING, with_options

if TYPE_CHECKING:
    from taxograft.api.refiling import Refiled

_SHOWN = 30


@with_options(f"embedder {READING} ray ray_workers")
def refile(
    file: TaxonomyFile,
    items: Annotated[
        Path, typer.Argument(metavar="ITEMS", help="A table, JSON Lines, or an item on each line.")
    ],
    out: Annotated[
        Path | None, typer.Option("-o", "--output", metavar="OUT", help="By default NAME.refiled.EXT.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print every move as JSON.")] = False,
    **options: Any,
) -> None:
    """Move your items down into new concepts, and file those that have no category."""
    from taxograft.cli.progress import showing_progress

    with showing_progress("Filing", "item") as listener:
        result = taxograft.refile(file, items, out=out, as_command=True, listener=listener, **options)
    if as_json:
        print(json.dumps(asdict(result), indent=2, ensure_ascii=False, default=str))
    else:
        _show(result)


def _show(result: "Refiled") -> None:
    counts = Counter(move.new for move in result.moved)
    _list("Moved to:", [f"{path}  {count:,}" for path, count in counts.most_common()])
    _list(
        "These look misfiled, and are left where they are:",
        [
            f"line {move.line}, {move.text[:80]}: in {move.old}, but like {move.new}"
            for move in result.misfiled
        ],
    )
    filed = sum(not move.old for move in result.moved)
    print(
        f"Of {counted(result.items, 'item')}: {len(result.moved) - filed:,} moved down, {filed:,} filed, "
        f"{len(result.unfiled):,} fit nowhere, {len(result.misfiled):,} look misfiled."
    )
    print(*result.notes, f"Wrote {result.written}.", sep="\n")


def _list(heading: str, lines: list[str]) -> None:
    if lines:
        more = [f"and {len(lines) - _SHOWN:,} more, which --json lists"] * (len(lines) > _SHOWN)
        shown = ("".join(filter(str.isprintable, line)) for line in (*lines[:_SHOWN], *more))
        print(heading, *shown, sep="\n  ", end="\n\n")

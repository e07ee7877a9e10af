"""`taxograft extract`."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import taxograft
from taxograft.cli.messages import invitation
from taxograft.cli.run_options import RUNNING, with_options
from taxograft.cli.running import run_command

if TYPE_CHECKING:
    from taxograft.api.results import Extracted

_WORTH_A_LOOK = 0.4
_SHOWN = 30


@with_options(f"out into examples relations read max_terms preset {RUNNING}")
def extract(
    documents: Annotated[
        list[Path],
        typer.Argument(
            metavar="DOCS...", help="Text, Markdown, HTML, PDF, DOCX, JSON Lines, folders, or LLMs4OL JSON."
        ),
    ],
    **options: Any,
) -> None:
    """Find the links that documents state, each with its quote. OUT may be .json, .csv, .xlsx or .ttl."""
    show = partial(_show, options.get("into"), options.get("workspace"))
    run_command(partial(taxograft.extract, documents, **options), "Reading", ("passage", "document"), show)


def _show(into: Path | None, workspace: Path | None, result: "Extracted") -> None:
    from taxograft.cli.summary import tally, tree_lines
    from taxograft.taxonomy import Reason

    edges = list(dict.fromkeys(triple.edge for triple in result.triples))
    lines = list(tree_lines(result.passed)) if into else [" | ".join(edge) for edge in edges[:_SHOWN]]
    if not into and len(edges) > _SHOWN:
        lines.append(f"and {len(edges) - _SHOWN:,} more")
    if lines:
        print(*lines, sep="\n", end="\n\n")
    print(f"Triples: {tally(triple.relation for triple in result.triples)}")
    print(f"Dropped triples: {tally(triple.reason for triple in result.dropped)}")
    if into:
        known = sum(term["concept_id"] is not None for term in result.terms)
        print(f"Terms: {len(result.terms):,}, of which the taxonomy has {known:,}")
        print(f"Proposals passed: {len(result.passed):,}")
        print(f"Proposals dropped: {tally(p.reason for p in result.proposals if not p.passed)}")
        if close := sum(
            p.cause is Reason.UNSURE and (p.score or 0) >= _WORTH_A_LOOK for p in result.proposals
        ):
            print(f"--threshold {_WORTH_A_LOOK} would pass about {close:,} more, which are less sure.")
    print(f"Wrote {result.written}." + (f" {invitation('proposal', into, workspace)}" if into else ""))

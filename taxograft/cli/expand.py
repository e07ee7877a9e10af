"""`taxograft expand`."""

import json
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
    from taxograft.api.results import Result


@with_options(
    "out items reference memory under only k depth max_new preset context min_accepted max_drop guidance "
    f"id_range seed {RUNNING}"
)
def expand(
    file: TaxonomyFile,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only estimate the calls and the time.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print every proposal as JSON.")] = False,
    **options: Any,
) -> None:
    """Propose new concepts, and write the taxonomy with those that passed."""
    if dry_run:
        from taxograft.cli.dry_run import show_estimate

        show_estimate(file, options)
    else:
        show = _show_json if as_json else partial(_show, file, options.get("workspace"))
        run_command(partial(taxograft.expand, file, **options), "Expanding", ("concept", "concept"), show)


def _show_json(result: "Result") -> None:
    shown = vars(result) | {"proposals": [proposal.to_json() for proposal in result.proposals]}
    print(json.dumps(shown, indent=2, ensure_ascii=False, default=str))


def _show(file: Path, workspace: Path | None, result: "Result") -> None:
    from taxograft.cli.summary import backing, tally, tree_lines
    from taxograft.taxonomy import Reason

    if result.passed:
        print(*tree_lines(result.passed), sep="\n", end="\n\n")
    if nowhere := [p for p in result.proposals if p.cause is Reason.FITS_NOWHERE]:
        print("These groups fit under no top concept. Add one to the file, or move them in review:")
        print(*(f"  {proposal.label}{backing(proposal)}" for proposal in nowhere), sep="\n", end="\n\n")
    print(f"Passed: {len(result.passed):,}")
    if result.synonyms:
        print(f"New synonyms, for review: {', '.join(proposal.label for proposal in result.synonyms)}")
    print(f"Dropped: {tally(p.reason for p in result.proposals if not p.passed)}")
    print(f"Branches stopped: {tally(stop['reason'] for stop in result.stops)}")
    low = [p.score or 0 for p in result.proposals if p.cause is Reason.LOW_SCORE]
    if low and not result.passed:
        print(f"The best score was {max(low):.2f}. Lower --threshold to pass more; the replies are reused.")
    elif result.stops and not result.proposals and not result.failures:
        print("Nothing was suggested. With a low --threshold, an in-process model searches further.")
    print(*result.notes, f"Wrote {result.written}. {invitation('addition', file, workspace)}", sep="\n")

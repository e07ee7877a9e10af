"""`taxograft expand --dry-run`."""

from pathlib import Path
from typing import Any

from taxograft.api.estimating import estimate
from taxograft.cli.progress import duration
from taxograft.engine.resources import Resources
from taxograft.settings import ExpandSettings
from taxograft.sources import items, references
from taxograft.workspace.location import existing_workspace

_ASSUMED_SECONDS = 2.0


def show_estimate(file: Path, options: dict[str, Any]) -> None:
    settings = ExpandSettings.parse(options | dict.fromkeys(("out", "id_range", "workspace")))
    if settings.items or settings.reference:
        _show_sources(file, settings)
        if not settings.memory:
            return
    found = estimate(file, settings, existing_workspace(file, options.get("workspace")))
    calls = found.fewest_calls, found.most_calls
    seconds = found.seconds_each or _ASSUMED_SECONDS
    judged = ", and one to the judge for each new name" if settings.validator == "judge" else ""
    if found.judged:
        judged = f", up to as many again to judge, and {found.test_calls} to test the judge"
    print(f"Concepts to expand: {found.concepts:,}")
    print(f"Calls to {settings.model}: {_span(*(f'{count:,}' for count in calls))}{judged}")
    print(f"Tokens: about {_span(*(f'{found.tokens(count):,}' for count in calls))}")
    print(f"Time: {_span(*(duration(count * seconds) for count in calls))}, after loading and any training")
    if found.seconds_each:
        print(f"That is at {seconds:.2g} s a concept, as in the last such run here.")
    else:
        print(f"That assumes {seconds:.2g} s a concept. A short run, as with --max-new 20, measures it.")


def _show_sources(file: Path, settings: ExpandSettings) -> None:
    resources = Resources()
    taxonomy = resources.read(file, settings).taxonomy
    if held := items.read(taxonomy, settings, resources):
        print(f"Items to embed, unless they have been before: {len(held):,}")
        print(f"Calls to {settings.model}: one for each group. Only the run can tell how many there are.")
    if others := references.read(taxonomy, settings, resources):
        print(f"Concepts of references to embed: {sum(map(len, others)):,}. They need no call.")


def _span(least: str, most: str) -> str:
    return least if least == most else f"{least} to {most}"

"""What the `taxograft eval` commands share: the method's options, progress, and the way out."""

import json
from collections.abc import Callable
from dataclasses import asdict
from typing import Annotated, Any

import typer

Benchmark = Annotated[
    str,
    typer.Argument(
        metavar="FILE|NAME",
        help="A taxonomy file, or a benchmark to fetch: environment, science or schemaorg.",
    ),
]
HiddenParents = Annotated[
    bool, typer.Option("--hidden-parents", help="Expand only the parents that have hidden children.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print the whole report as JSON.")]


def given(**options: Any) -> dict[str, Any]:
    """Without those that the user left alone, which then take the function's default."""
    return {name: value for name, value in options.items() if value is not None}


def run_eval(measure: Callable[..., Any], taxonomy: str, **options: Any) -> Any:
    from taxograft.cli.progress import showing_progress

    with showing_progress("Expanding", "concept") as listener:
        return measure(taxonomy, listener=listener, **given(**options))


def finish(report: Any, lines: list[str], as_json: bool, failures: float = 0) -> None:
    print(json.dumps(asdict(report), indent=2, ensure_ascii=False) if as_json else "\n".join(lines))
    if failures:
        typer.echo("A model failed on some items. The same command tries them again.", err=True)
        raise typer.Exit(1)

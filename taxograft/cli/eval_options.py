"""What the `taxograft eval` commands share: the method's options, progress, and the way out."""

import inspect
import json
from collections.abc import Callable
from dataclasses import asdict
from functools import wraps
from typing import Annotated, Any

import typer

from taxograft.cli.file_options import Columns, Language, parse_columns
from taxograft.cli.run_options import Context, Embedder, JudgeModel, Model, Preset, Threshold, Validator

Benchmark = Annotated[
    str,
    typer.Argument(
        metavar="FILE|NAME",
        help="A taxonomy file, or a benchmark to fetch: environment, science or schemaorg.",
    ),
]
Seeds = Annotated[
    list[int] | None, typer.Option("--seed", metavar="N", help="Seed of a mask. Repeat for each.")
]
HiddenParents = Annotated[
    bool, typer.Option("--hidden-parents", help="Expand only the parents that have hidden children.")
]
SoftEmbedder = Annotated[
    str | None, typer.Option(metavar="NAME", help="SR@K's embedding model; by default a MiniLM.")
]
SoftThreshold = Annotated[float | None, typer.Option(metavar="T", help="SR@K's lowest cosine (0.80).")]
AsJson = Annotated[bool, typer.Option("--json", help="Print the whole report as JSON.")]

_METHOD_OPTIONS = {
    "model": Model,
    "preset": Preset,
    "validator": Validator,
    "context": Context,
    "threshold": Threshold,
    "k": Annotated[int | None, typer.Option("-k", metavar="N", help="The most added under one concept.")],
    "under": Annotated[list[str] | None, typer.Option(metavar="CONCEPT", help="Expand this subtree only.")],
    "judge_model": JudgeModel,
    "embedder": Embedder,
    "language": Language,
    "columns": Columns,
}

Command = Callable[..., None]


def with_method_options(*, omit: tuple[str, ...] = ()) -> Callable[[Command], Command]:
    """Give a command the options that choose the method. It takes them as `**options`."""

    def decorate(command: Command) -> Command:
        @wraps(command)
        def with_options(**options: Any) -> None:
            command(**options | {"columns": parse_columns(options["columns"])})

        *own, _ = inspect.signature(command).parameters.values()
        shared = [
            inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation)
            for name, annotation in _METHOD_OPTIONS.items()
            if name not in omit
        ]
        with_options.__signature__ = inspect.Signature([*own, *shared])  # type: ignore[attr-defined]
        with_options.__annotations__ = {option.name: option.annotation for option in (*own, *shared)}
        return with_options

    return decorate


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

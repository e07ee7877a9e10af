"""The options of the commands that run a model, each under the name of the Python keyword that it sets."""

import inspect
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

import typer

from taxograft.cli.file_options import Columns, Encoding, IdRange, Language, Workspace, parse_columns

Command = Callable[..., None]

# The keyword, then the flags where they are not the keyword's; the type, the placeholder and the help.
_TABLE: dict[str, tuple[Any, str, str]] = {
    "out -o --output": (Path, "OUT", "By default NAME.expanded.EXT, NAME.placed.EXT or NAME.extracted.json."),
    "under": (list[str], "CONCEPT", "Expand this subtree: an id, a label or 'A > B'."),
    "only": (list[str], "CONCEPT", "Expand this concept alone."),
    "items": (list[Path], "ITEMS", "Draw names from these products, titles or queries."),
    "reference": (list[Path], "FILE", "Draw concepts from this other vocabulary."),
    "memory --memory": (bool, "", "Beside --items or --reference, ask the model's memory too."),
    "k -k": (int, "N", "The most that is added under one concept (5; from items or a reference, 20)."),
    "depth": (int, "N", "Levels of additions (2); 1 does not recurse."),
    "max_new": (int, "N", "Stop after this many additions."),
    "min_accepted": (int, "M", "Recurse only below at least this many additions."),
    "max_drop": (float, "DELTA", "Do not recurse where the mean score falls by more."),
    "context": (str, "NAME", "What the model is shown: local (default), subtree or full."),
    "guidance": (str, "TEXT", "House rules: 'no brand names'."),
    "into": (Path, "FILE", "Link names to this taxonomy, and propose the new ones."),
    "examples": (Path, "FILE", "LLMs4OL records with triples, to draw demonstrations from."),
    "relations": (str, "LIST", "With commas, as in is-a,treats. By default is-a, part-of and six more."),
    "read": (str, "auto|cued|all|none", "What the model reads; by default all, if it is served and good."),
    "max_terms": (int, "N", "Place at most this many terms of no stated kind (300)."),
    "model": (str, "SPEC", "hf:NAME_OR_FOLDER, ollama:NAME or provider:name. By default SmolLM2 1.7B."),
    "preset": (str, "default|paper", "Our method, or the paper's."),
    "validator": (
        str,
        "NAME",
        "auto (default), ranker, family, classifier, judge, semantic-v1, -v2 or none.",
    ),
    "threshold": (float, "T", "The lowest passing score; by default calibrated."),
    "judge_model": (str, "SPEC", "Have this model judge; by default a served --model does."),
    "embedder": (str, "NAME", "A sentence-transformers model; by default a MiniLM."),
    "seed": (int, "N", "Seed of every random choice."),
    "seeds --seed": (list[int], "N", "Seed of a mask. Repeat for each."),
    "soft_embedder": (str, "NAME", "SR@K's embedding model; by default a MiniLM."),
    "soft_threshold": (float, "T", "SR@K's lowest cosine (0.80)."),
    "concurrency": (int, "N", "The most requests to a server at once (4)."),
    "max_tokens": (int, "N", "Stop before the models have used more tokens."),
    "wave_size": (int, "N", "Items done, and saved, together; raise for a cluster."),
    "ray": (str, "ADDRESS", "Run an hf: model on this Ray cluster."),
    "ray_workers": (int, "N", "Copies of the model; by default one a GPU or machine."),
}
_OPTIONS: dict[str, Any] = {
    "language": Language,
    "columns": Columns,
    "encoding": Encoding,
    "id_range": IdRange,
    "workspace": Workspace,
    "describe": Annotated[
        bool | None,
        typer.Option(
            "--describe/--no-describe", help="Draft the definitions and translations that neighbours have."
        ),
    ],
}
for _names, (_kind, _metavar, _help) in _TABLE.items():
    _name, *_flags = _names.split()
    _flags = _flags or [f"--{_name.replace('_', '-')}"]
    _OPTIONS[_name] = Annotated[_kind | None, typer.Option(*_flags, metavar=_metavar, help=_help)]

READING = "language columns encoding"
METHOD = f"model validator threshold judge_model embedder {READING}"
RUNNING = f"{METHOD} describe workspace max_tokens concurrency wave_size ray ray_workers"


def with_options(names: str) -> Callable[[Command], Command]:
    """Give a command these options. It gets those that the user set as `**options`."""

    def decorate(command: Command) -> Command:
        @wraps(command)
        def run(**given: Any) -> None:
            options = {name: value for name, value in given.items() if value is not None or name not in added}
            if "columns" in options:
                options["columns"] = parse_columns(options["columns"])
            if "relations" in options:
                options["relations"] = [
                    name.strip() for name in options["relations"].split(",") if name.strip()
                ]
            command(**options)

        *own, _ = inspect.signature(command).parameters.values()
        kind = inspect.Parameter.KEYWORD_ONLY
        added = {n: inspect.Parameter(n, kind, default=None, annotation=_OPTIONS[n]) for n in names.split()}
        run.__signature__ = inspect.Signature([*own, *added.values()])  # type: ignore[attr-defined]
        run.__annotations__ = {option.name: option.annotation for option in (*own, *added.values())}
        return run

    return decorate

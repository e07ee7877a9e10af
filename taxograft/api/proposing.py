"""`taxograft.expand`, `taxograft.place` and `taxograft.extract`.

Calling one again with the same input and settings goes on where the last call stopped, and Ctrl-C writes
what is done to `out`. `model`, `judge_model` and `embedder` take objects as well as names. With
`as_command`, the workspace and a default output are in the current folder, as on the command line.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from taxograft import formats
from taxograft.api.outputs import default_output
from taxograft.api.results import Extracted, Interrupted, Placed, Result
from taxograft.api.running import Draw, Job
from taxograft.engine.resources import Resources
from taxograft.errors import InputError
from taxograft.formats.triples import check_triples_output
from taxograft.graph.expand import expand as expansion
from taxograft.graph.extract import extract as extraction
from taxograft.graph.place import place as placement
from taxograft.taxonomy import Taxonomy
from taxograft.workspace.location import adopt_output, local_workspace
from taxograft.workspace.output import write_additions
from taxograft.workspace.store import Store

File = Path | str
TaxonomyLike = File | Taxonomy | dict[str, Any] | list[Any]
Outcome = TypeVar("Outcome", bound=Result)


def expand(taxonomy: TaxonomyLike, *, out: File | None = None, **options: Any) -> Result:
    """Propose new concepts. `options` are the fields of `ExpandSettings`, `id_range` and `listener`.

    With `out`, the file plus the passed proposals is written there.
    """
    given = [options.get("items"), options.get("reference")]
    if _is_among(out, *(file for one in given for file in (one if isinstance(one, list | tuple) else [one]))):
        raise InputError(f"{out} is an input, and the taxonomy would replace it. Name another output.")
    return _grow(expansion, Result, "expanded", {"taxonomy": taxonomy}, out, **options)


def place(
    taxonomy: TaxonomyLike, terms: File | Sequence[str], *, out: File | None = None, **options: Any
) -> Placed:
    """Propose a parent for each term of a list or a file. The settings are those of `PlaceSettings`."""
    if _is_among(out, terms):
        raise InputError(f"{out} holds the terms, and would be replaced. Name another output.")
    return _grow(placement, Placed, "placed", {"taxonomy": taxonomy, "terms": terms}, out, **options)


def extract(
    documents: File | dict[str, Any] | Sequence[File | dict[str, Any]],
    *,
    out: File | None = None,
    into: TaxonomyLike | None = None,
    examples: File | None = None,
    as_command: bool = False,
    **options: Any,
) -> Extracted:
    """The triples that documents state, with their evidence. `options` are the fields of `ExtractSettings`.

    A document is the path of a file or folder, or `{"id": ..., "text": ...}`. With `into`, new names
    become proposals for that taxonomy. With `out`, the triples are written there.
    """
    listed: list[Any] = [documents] if isinstance(documents, Path | str | dict) else list(documents)
    if out is not None:
        check_triples_output(Path(out))
    if _is_among(out, *listed, into, examples):
        raise InputError(f"{out} is an input, and the triples would replace it. Name another output.")

    def write(result: Extracted, store: Store) -> None:
        result.written = Path(
            out or default_output(store, Path(f"{Path(listed[0]).resolve().stem}.json"), "extracted")
        )
        result.write(result.written, like=store.path)
        adopt_output(store, result.written)

    inputs = {"documents": listed} | ({} if into is None else {"taxonomy": into})
    options["examples"] = examples and str(examples)
    job = _job(extraction, inputs, (into or listed[0]) if as_command else None, options)
    return _run(job, Extracted, write if out or as_command else None)


def _grow(
    draw: Draw,
    kind: type[Outcome],
    word: str,
    inputs: dict[str, Any],
    out: File | None,
    *,
    id_range: str | None = None,
    as_command: bool = False,
    **options: Any,
) -> Outcome:
    """Run a graph that adds to a taxonomy, and write the file plus what passed."""
    file = inputs["taxonomy"]
    if out is None and not as_command:
        return _run(_job(draw, inputs, None, options), kind, None)
    if not isinstance(file, Path | str):
        raise InputError("Only a taxonomy that comes from a file can be written. Give its path.")
    source = formats.read(file, **{name: options.get(name) for name in ("language", "columns", "encoding")})
    formats.check_output(source, out or default_output(None, source.path, word), id_range)

    def write(result: Outcome, store: Store) -> None:
        # Chosen only now, since the user may have edited the last output during the run.
        result.written = Path(out or default_output(store, source.path, word))
        result.notes = write_additions(source, store, result.run_id, result.written, id_range)

    job = _job(draw, inputs | {"taxonomy": source}, file if as_command else None, options)
    # A changed input would start a new run.
    return _run(job, kind, write, also_when_stopped=not _is_among(out, file))


def _job(draw: Draw, inputs: dict[str, Any], local_to: Any, options: dict[str, Any]) -> Job:
    resources, settings = Resources.among(options)
    if local_to is not None:
        named = settings.get("workspace")
        find = partial(local_workspace, Path(local_to), named and Path(named))
        resources = replace(resources, find_workspace=lambda *_: find())
    return Job(draw, resources, inputs | {"settings": settings})


def _run(
    job: Job,
    kind: type[Outcome],
    write: Callable[[Outcome, Store], None] | None,
    also_when_stopped: bool = True,
) -> Outcome:
    def delivered(output: dict[str, Any]) -> Outcome:
        result = kind(**output)
        if write:
            write(result, job.store)
        return result

    try:
        output = job.run()
    except KeyboardInterrupt:
        job.resources.report("interrupted")
        if write and also_when_stopped and (so_far := job.output_so_far()):
            raise Interrupted(delivered(so_far)) from None
        raise
    return delivered(output)


def _is_among(out: File | None, *inputs: object) -> bool:
    paths = (Path(given).resolve() for given in inputs if isinstance(given, Path | str))
    return out is not None and Path(out).exists() and Path(out).resolve() in paths

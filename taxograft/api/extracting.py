"""`taxograft.extract`."""

from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from taxograft.api.running import Listener, Result, run_graph, writing_on_interrupt
from taxograft.errors import InputError
from taxograft.formats.triples import check_triples_output, write_json, write_triples
from taxograft.graph import build_extraction_graph
from taxograft.models.loading import ModelLike
from taxograft.models.protocol import Embedder
from taxograft.taxonomy import Proposal, Taxonomy
from taxograft.taxonomy.triples import Triple

Documents = Path | str | dict[str, Any] | Sequence[Path | str | dict[str, Any]]


@dataclass(frozen=True)
class Extracted(Result):
    triples: list[Triple]
    dropped: list[Triple]
    """Each with its reason."""
    submission: list[dict[str, Any]] | None
    """The challenge's JSON, where the documents were LLMs4OL records."""

    def write(self, out: Path | str) -> None:
        if self.submission is not None and Path(out).suffix.lower() == ".json":
            write_json(Path(out), self.submission)
        else:
            write_triples(Path(out), self.triples, self.dropped)


def extract(
    documents: Documents,
    *,
    out: Path | str | None = None,
    into: Path | str | Taxonomy | dict[str, Any] | list[Any] | None = None,
    examples: Path | str | None = None,
    model: ModelLike | None = None,
    embedder: Embedder | str | None = None,
    workspace: Path | str | None = None,
    listener: Listener | None = None,
    **settings: Any,
) -> Extracted:
    """The triples that documents state, with their evidence. `settings` are the fields of `ExtractSettings`.

    A document is the path of a file or folder, or `{"id": ..., "text": ...}`. With `into`, new names
    become proposals for that taxonomy. With `out`, the triples are written there.
    """
    listed = [documents] if isinstance(documents, Path | str | dict) else list(documents)
    if out is not None:
        check_output(Path(out), *listed, into, examples)
    if isinstance(embedder, str):
        settings["embedder"], embedder = embedder, None
    paths = {"workspace": workspace and str(workspace), "examples": examples and str(examples)}
    inputs = {"documents": listed, "settings": settings | paths} | (
        {} if into is None else {"taxonomy": into}
    )
    with writing_on_interrupt(out) if out else nullcontext():
        output = run_graph(build_extraction_graph(model, embedder=embedder), inputs, listener)
        output["proposals"] = [Proposal.from_json(data) for data in output["proposals"]]
        for name in ("triples", "dropped"):
            output[name] = [Triple(**data) for data in output[name]]
        result = Extracted(**output)
        if out:
            result.write(out)
    return result


def check_output(out: Path, *inputs: object) -> None:
    check_triples_output(out)
    if any(
        isinstance(given, Path | str) and out.exists() and Path(given).resolve() == out.resolve()
        for given in inputs
    ):
        raise InputError(f"{out} is an input, and the triples would replace it. Name another output.")

"""Score extraction on LLMs4OL records that have gold triples."""

import random
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import Any

from langchain_core.language_models import FakeListChatModel

from taxograft.api.proposing import extract
from taxograft.engine.resources import Listener
from taxograft.errors import InputError
from taxograft.evals.graph_similarity import Similarity, fuzzy, graph_similarity, normalized, semantic
from taxograft.llms4ol.records import Record, parse_records, read_records
from taxograft.models.embeddings import embedder_for
from taxograft.models.loading import from_spec
from taxograft.models.protocol import ChatPrompt, Embedder
from taxograft.settings import DEFAULT_MODEL
from taxograft.taxonomy.triples import HIERARCHICAL, INSTANCE_OF, IS_A, Edge
from taxograft.text.weights import was_fitted_on

_KINDS: dict[str, Callable[[str], bool]] = {
    "typing": lambda relation: relation == INSTANCE_OF,
    "taxonomy": lambda relation: relation == IS_A,
    "non_taxonomic": lambda relation: relation not in HIERARCHICAL,
}

_LINKERS = {"A": "taxograft.text", "B": "taxograft.llms4ol"}


@dataclass(frozen=True)
class TriplesScore:
    system: str
    similarity: dict[str, dict[str, float]]
    """For exact, fuzzy and semantic matching: graph similarity and its three parts, as means over records."""
    f1: dict[str, dict[str, float]]
    """For typing, taxonomy and non-taxonomic triples, over all records together."""
    failures: int = 0
    cpu_seconds_per_record: float | None = None


@dataclass(frozen=True)
class TriplesReport:
    records: int
    left_out: int
    """Records that the linker was fitted on."""
    semantic_embedder: str
    scores: list[TriplesScore]


def triples(
    file: Path | str,
    *,
    predictions: Path | str | None = None,
    presets: Sequence[str] = ("default",),
    sample: int | None = None,
    seed: int = 0,
    timed: bool = False,
    as_documents: bool = False,
    semantic_embedder: Embedder | str | None = None,
    listener: Listener | None = None,
    **options: Any,
) -> TriplesReport:
    """Score a submission, or run each preset. The paper's draws its demonstrations from the other records.

    `timed` loads everything first and bypasses the cache of replies. With `as_documents`, the texts take
    the path of a user's documents, and nothing of the challenge's adapter.
    """
    everything = read_records(Path(file))
    if not everything or any(record.gold is None for record in everything):
        raise InputError(f"{file} has records without gold triples, so it cannot be scored.")
    records = [r for r in everything if predictions or not was_fitted_on(r.text, _LINKERS[r.task])]
    left_out = len(everything) - len(records)
    if not records:
        raise InputError(f"The linker was fitted on every record of {file}, so none can be scored.")
    if sample is not None and sample < len(records):
        records = random.Random(seed).sample(records, sample)
    embedder = semantic_embedder
    if embedder is None or isinstance(embedder, str):
        embedder = embedder_for(embedder)
    if predictions:
        scores = [score(str(predictions), records, _edges(read_records(Path(predictions))), embedder)]
    else:
        if timed and ("paper" in presets or options.get("read") in ("cued", "all") or "model" in options):
            options["model"] = from_spec(options.get("model") or DEFAULT_MODEL)
            options["model"].chat([ChatPrompt("Hello")], max_tokens=1)
            embedder_for(options.get("embedder")).embed(["Hello"])
        scores = [
            _run_as_documents(preset, records, embedder, options)
            if as_documents
            else _run(preset, file, records, embedder, timed, listener, options)
            for preset in presets
        ]
    return TriplesReport(len(records), left_out, embedder.name, scores)


def score(
    system: str, records: Sequence[Record], predicted: Mapping[str, list[Edge]], embedder: Embedder
) -> TriplesScore:
    """A record that is not in `predicted` has no triples."""
    both = [(normalized(record.gold or ()), normalized(predicted.get(record.id, ()))) for record in records]

    def means(similarity: Similarity | None) -> dict[str, float]:
        rows = [graph_similarity(gold, found, similarity) for gold, found in both]
        return {name: fmean(row[name] for row in rows) for name in rows[0]}

    def f1(counts: Callable[[str], bool]) -> dict[str, float]:
        gold, found = (
            {(number, edge) for number, sides in enumerate(both) for edge in sides[side] if counts(edge[1])}
            for side in (0, 1)
        )
        right = len(gold & found)
        return {
            "precision": right / max(1, len(found)),
            "recall": right / max(1, len(gold)),
            "f1": 2 * right / max(1, len(gold) + len(found)),
            "gold": len(gold),
        }

    similarity = {"exact": means(None), "fuzzy": means(fuzzy), "semantic": means(semantic(embedder))}
    return TriplesScore(system, similarity, {kind: f1(counts) for kind, counts in _KINDS.items()})


def _run(
    preset: str,
    file: Path | str,
    records: Sequence[Record],
    embedder: Embedder,
    timed: bool,
    listener: Listener | None,
    options: dict[str, Any],
) -> TriplesScore:
    settings: dict[str, Any] = {"preset": preset, "examples": file if preset == "paper" else None, **options}
    documents = [record.to_json() for record in records]
    with TemporaryDirectory() as workspace:
        if timed:
            # Loads the word lists and the encoder, and indexes the demonstrations, without asking the model.
            silent: dict[str, Any] = {**settings, "model": FakeListChatModel(responses=["[]"])}
            extract(documents[:1], workspace=workspace, **silent)
        started = time.process_time()
        result = extract(documents, workspace=workspace, listener=listener, **settings)
        seconds = (time.process_time() - started) / len(records)
    scored = score(preset, records, _edges(parse_records(result.submission, "the submission")), embedder)
    return replace(scored, failures=len(result.failures), cpu_seconds_per_record=seconds if timed else None)


def _run_as_documents(
    preset: str,
    records: Sequence[Record],
    embedder: Embedder,
    options: dict[str, Any],
) -> TriplesScore:
    """Each alone, since the triples of one run become one graph."""
    predicted, failures = {}, 0
    with TemporaryDirectory() as workspace:
        for record in records:
            settings = {"preset": preset, "relations": list(HIERARCHICAL), "workspace": workspace, **options}
            result = extract({"id": record.id, "text": record.text}, **settings)
            predicted[record.id] = [triple.edge for triple in result.triples if not triple.inferred]
            failures += len(result.failures)
    return replace(score(preset, records, predicted, embedder), failures=failures)


def _edges(submitted: Sequence[Record]) -> dict[str, list[Edge]]:
    return {record.id: record.gold or [] for record in submitted}

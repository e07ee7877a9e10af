"""Throughput, beside the paper's pipeline as a user would run it: one call at a time, through Ollama."""

import os
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from tempfile import TemporaryDirectory
from typing import Any

import httpx
import ollama
import psutil

from taxograft.evals.metrics import found_ranks, ranking_of
from taxograft.evals.rounds import Design, Round
from taxograft.evals.system import System, TaxonomyLike
from taxograft.models.loading import ModelLike
from taxograft.models.protocol import ChatPrompt
from taxograft.sources.memory import AT_LIMIT

BASELINE_MODEL = "ollama:smollm2:1.7b-instruct-q4_K_M"
SAMPLE = 32
_SHARED_WITH_BASELINE = ("k", "seed", "language", "guidance")
_MEMORY_INTERVAL = 0.05
_MEGABYTE = 1e6


@dataclass(frozen=True)
class Throughput:
    settings: dict[str, Any]
    concepts: int
    """Those that were really generated for."""
    failures: int
    passed: int
    recovered: int
    loading_seconds: float
    preparing_seconds: float
    """Training, indexing and calibration: paid once for a taxonomy."""
    expanding_seconds: float
    first_results_seconds: float
    """From the start, with loading and preparing."""
    concepts_per_second: float
    recovered_per_minute: float
    input_tokens: int
    output_tokens: int
    peak_megabytes: float
    """Of this process."""
    server_megabytes: float | None
    """What Ollama says that the model takes."""


@dataclass(frozen=True)
class SpeedReport:
    design: Design
    hidden: int
    measured: Throughput
    baseline: Throughput | None
    speedup: float | None
    """In concepts per second."""


def speed(
    taxonomy: TaxonomyLike,
    *,
    baseline_model: ModelLike | None = BASELINE_MODEL,
    baseline_validator: bool = True,
    hidden_parents: bool = False,
    sample: int | None = SAMPLE,
    **options: Any,
) -> SpeedReport:
    """`options` are those of `taxograft.expand`. Both sides expand the same concepts of one mask."""
    system = System.of(**options)
    design = Design("leaves", hidden_parents, sample)
    round = Round.draw(system.read(taxonomy), system.settings.seed, design, system)
    baseline = None
    # The baseline goes first, while this process does not yet hold the other side's model.
    if baseline_model is not None:
        paper = System.of(
            model=baseline_model,
            preset="paper",
            concurrency=1,
            validator=None if baseline_validator else "none",
            listener=system.resources.listener,
            **{name: system.given.get(name) for name in _SHARED_WITH_BASELINE},
        )
        baseline = _throughput(round, paper)
    measured = _throughput(round, system)
    speedup = measured.concepts_per_second / baseline.concepts_per_second if baseline else None
    return SpeedReport(design, len(round.hidden), measured, baseline, speedup)


def _throughput(round: Round, system: System) -> Throughput:
    system = round.confine(system)
    settings, spec = system.settings, system.settings.model
    # At each progress event: the time, and the tokens so far. The first comes when preparation ends.
    marks: list[tuple[float, int, int]] = []

    def listen(event: dict[str, Any]) -> None:
        if event["event"] == "progress":
            marks.append((time.perf_counter(), model.usage.input_tokens, model.usage.output_tokens))
        if system.resources.listener:
            system.resources.listener(event)

    with _empty_cache(), _watching_memory() as resident:
        _unload_from_ollama(spec)
        system.resources.say(f"Loading {spec}")
        start = time.perf_counter()
        model = system.resources.models(settings).generator
        # Weights load on first use, in process as in Ollama.
        model.chat([ChatPrompt("Hello")], max_tokens=1)
        loaded = time.perf_counter()
        # The graph takes this very model, whose tokens are counted and which is on its cluster already.
        timed = replace(
            system.but(ray=None), resources=replace(system.resources, model=model, listener=listen)
        )
        if settings.validator == "classifier":
            timed.validation(round.mask.visible).validator  # noqa: B018  Or the first wave would train it.
        result = timed.expand(round.mask.visible)
        server_megabytes = _ollama_megabytes(spec)
    (ready, read_before, written_before), (end, read, written) = marks[0], marks[-1]
    # Also those of which the model had nothing to say.
    concepts = len(result.failures) + sum(stop["reason"] != AT_LIMIT for stop in result.stops)
    recovered = len(found_ranks(round.mask.full, round.hidden, ranking_of(result.passed)))
    return Throughput(
        settings=system.described(),
        concepts=concepts,
        failures=len(result.failures),
        passed=len(result.passed),
        recovered=recovered,
        loading_seconds=loaded - start,
        preparing_seconds=ready - loaded,
        expanding_seconds=end - ready,
        first_results_seconds=marks[1][0] - start,
        concepts_per_second=concepts / (end - ready),
        recovered_per_minute=60 * recovered / (end - ready),
        input_tokens=read - read_before,
        output_tokens=written - written_before,
        peak_megabytes=max(resident) / _MEGABYTE,
        server_megabytes=server_megabytes,
    )


@contextmanager
def _empty_cache() -> Iterator[None]:
    before = os.environ.get("TAXOGRAFT_CACHE")
    with TemporaryDirectory(prefix="taxograft-", ignore_cleanup_errors=True) as folder:
        os.environ["TAXOGRAFT_CACHE"] = folder
        try:
            yield
        finally:
            if before is None:
                del os.environ["TAXOGRAFT_CACHE"]
            else:
                os.environ["TAXOGRAFT_CACHE"] = before


@contextmanager
def _watching_memory() -> Iterator[list[int]]:
    """This process's resident bytes, sampled until the block ends."""
    process, done = psutil.Process(), threading.Event()
    resident = [process.memory_info().rss]

    def watch() -> None:
        while not done.wait(_MEMORY_INTERVAL):
            resident.append(process.memory_info().rss)

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield resident
    finally:
        done.set()


def _unload_from_ollama(spec: str) -> None:
    """So that loading is really timed, and no prompt is left in the server's cache."""
    if spec.startswith("ollama:"):
        # The first real call reports a stopped server or a missing model, with the remedy.
        with suppress(ConnectionError, httpx.HTTPError, ollama.ResponseError):
            ollama.Client(timeout=60).generate(spec.removeprefix("ollama:"), keep_alive=0)


def _ollama_megabytes(spec: str) -> float | None:
    if not spec.startswith("ollama:"):
        return None
    name = spec.removeprefix("ollama:")
    running = ollama.Client(timeout=60).ps().models
    return next((m.size / _MEGABYTE for m in running if m.size and m.model in (name, f"{name}:latest")), None)

"""Ray actors that each hold a model, and the coordinator that hands them batches."""

import logging
import operator
import os
import socket
import threading
from collections import Counter, deque
from collections.abc import Callable, Sequence
from dataclasses import astuple
from typing import Any
from urllib.parse import urlsplit

import ray
from ray.exceptions import RayError, RayTaskError

from taxograft.errors import ModelError, TaxograftError, cause_of
from taxograft.models.protocol import LanguageModel, Usage

_CONNECT_SECONDS = 10
_START_SECONDS = 300
_MOST_LOSSES = 3


class _Worker:
    def load(self, build: Callable[[], LanguageModel]) -> None:
        self._model = build()

    def call(self, method: str, batch: list[Any], options: dict[str, Any]) -> tuple[list[Any], Usage]:
        usage = getattr(self._model, "usage", Usage())
        before = astuple(usage)
        outputs = getattr(self._model, method)(batch, **options)
        return outputs, Usage(*map(operator.sub, astuple(usage), before))


class Workers:
    """Ray's own restarts would leave a batch waiting for a lost machine, so batches are moved by hand."""

    def __init__(self, address: str, count: int | None, build: Callable[[], LanguageModel]) -> None:
        _connect(address)
        self._count, self._options = _share_of_cluster(count)
        self._build = build
        self._idle: list[Any] = []
        self._starting: dict[Any, Any] = {}
        self._lock = threading.Lock()

    def map(
        self, method: str, batches: Sequence[list[Any]], options: dict[str, Any]
    ) -> list[tuple[list[Any], Usage]]:
        waiting = deque(range(len(batches)))
        running: dict[Any, tuple[Any, int]] = {}
        results = {}
        losses: Counter[int | None] = Counter()
        with self._lock:
            while waiting or running:
                self._start(self._count - len(self._idle) - len(self._starting) - len(running))
                while waiting and self._idle:
                    actor, number = self._idle.pop(), waiting.popleft()
                    running[actor.call.remote(method, batches[number], options)] = actor, number
                call = self._next_to_end(list(running))
                actor, index = running.pop(call, None) or (self._starting.pop(call), None)
                try:
                    results[index] = ray.get(call)
                except RayError as error:
                    losses[index] += 1
                    _raise_if_hopeless(error, losses[index] // (self._count if index is None else 1))
                    ray.kill(actor)
                    if index is not None:
                        waiting.appendleft(index)
                else:
                    self._idle.append(actor)
        return [results[index] for index in range(len(batches))]

    def _start(self, count: int) -> None:
        for _ in range(count):
            actor: Any = ray.remote(_Worker).options(**self._options).remote()
            self._starting[actor.load.remote(self._build)] = actor

    def _next_to_end(self, running: list[Any]) -> Any:
        ended, _ = ray.wait([*running, *self._starting], timeout=None if running else _START_SECONDS)
        if not ended:
            raise ModelError("No Ray worker has started. Free some of the cluster's CPUs or GPUs.")
        return ended[0]


def _raise_if_hopeless(error: RayError, losses: int) -> None:
    if isinstance(error, RayTaskError):
        if isinstance(error.cause, TaxograftError):
            raise type(error.cause)(str(error.cause)) from None
        raise ModelError(f"The model failed on a Ray worker: {cause_of(error.cause)}") from error
    if losses >= _MOST_LOSSES:
        raise ModelError(
            "Ray's workers keep dying. Check that each machine has taxograft, and memory for the model; "
            "the same command then goes on."
        ) from error


def _connect(address: str) -> None:
    if ray.is_initialized():
        return
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    try:
        if address not in ("auto", "local"):
            # Ray itself would try a dead address for many minutes.
            parts = urlsplit(address if "//" in address else f"//{address}")
            socket.create_connection((parts.hostname, parts.port or 0), _CONNECT_SECONDS).close()
        own: dict[str, Any] = {"include_dashboard": False} if address == "local" else {}
        ray.init(address, logging_level=logging.ERROR, log_to_driver=False, **own)
    except (OSError, ValueError, RuntimeError, ImportError) as error:
        raise ModelError(
            f'Cannot reach a Ray cluster at "{address}" ({cause_of(error)}). '
            "Start one with `ray start --head`, and give the HOST:PORT that it prints."
        ) from error


def _share_of_cluster(count: int | None) -> tuple[int, dict[str, Any]]:
    """How many workers, and what each may use. Ray gives a worker as many threads as CPUs."""
    machines = [node["Resources"] for node in ray.nodes() if node["Alive"]]
    if gpus := int(sum(machine.get("GPU", 0) for machine in machines)):
        count = count or gpus
        return count, {"num_gpus": 1 / -(-count // gpus), "num_cpus": 0}
    cpus = [int(machine["CPU"]) for machine in machines if machine.get("CPU", 0) >= 1] or [1]
    count = count or len(cpus)
    fitting = (each for each in range(max(cpus), 0, -1) if sum(n // each for n in cpus) >= count)
    return count, {"num_cpus": next(fitting, 0)}

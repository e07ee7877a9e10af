"""Throughput on a local Ray cluster, which runs in a network namespace of its own.

python -m benchmarks.ray_workers          a model that only waits, on 1, 2 and 4 workers
python -m benchmarks.ray_workers SPEC     whether a real model's proposals are the same on 1 and 2
"""

import json
import os
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import taxograft
from taxograft.models.protocol import ChatPrompt, Reply, Usage
from tests.faults.cluster import local_cluster
from tests.faults.isolated import run_isolated, why_no_namespace

_INSIDE = "--inside"
_SECONDS_A_PROMPT = 0.25


class WaitingModel:
    name = "waiting"
    window, reply_limit, notice = 4096, 2048, ""

    def __init__(self) -> None:
        self.usage = Usage()

    def count_tokens(self, text: str) -> int:
        return len(text) // 4

    def chat(self, prompts: Sequence[ChatPrompt], **_: Any) -> list[Reply]:
        time.sleep(_SECONDS_A_PROMPT * len(prompts))
        return [Reply("none") for _ in prompts]


def expand(taxonomy: list[str], address: str, workers: int, **settings: Any) -> Any:
    """With nothing cached."""
    os.environ["TAXOGRAFT_CACHE"] = tempfile.mkdtemp(dir=Path.cwd())
    usual = {"validator": "none", "depth": 1, "language": "en", "ray": address, "ray_workers": workers}
    return taxograft.expand(taxonomy, **usual | settings)


def concepts_a_second(address: str, workers: int) -> float:
    """By the clock, and after the first two waves, during which the workers start."""
    marks = []
    taxonomy = [f"Shop > Shelf {number}" for number in range(32 * 6 - 1)]

    def listen(event: dict[str, Any]) -> None:
        if event["event"] == "progress":
            marks.append((event["done"], time.monotonic()))

    expand(taxonomy, address, workers, model=WaitingModel(), wave_size=32, listener=listen)
    return float((marks[-1][0] - marks[2][0]) / (marks[-1][1] - marks[2][1]))


def measure(spec: str | None = None) -> list[str]:
    with local_cluster(cpus=4 if spec is None else 2) as address:
        if spec is None:
            rates = {workers: concepts_a_second(address, workers) for workers in (1, 2, 4)}
            return [
                f"{n} workers: {rate:.1f} concepts/s, x{rate / rates[1]:.2f}" for n, rate in rates.items()
            ]
        taxonomy = ["Shop > Pets > Dogs", "Shop > Pets > Cats", "Shop > Toys > Kites", "Shop > Tools > Saws"]
        one, two = (expand(taxonomy, address, workers, model=spec, k=2).proposals for workers in (1, 2))
        return [f"{len(one)} proposals on one worker, {len(two)} on two; the same: {one == two}"]


if __name__ == "__main__":
    if sys.argv[1:2] == [_INSIDE]:
        print(json.dumps(measure(*sys.argv[2:])))
    elif reason := why_no_namespace():
        sys.exit(reason)
    else:
        with tempfile.TemporaryDirectory() as folder:
            print(*run_isolated("benchmarks.ray_workers", _INSIDE, *sys.argv[1:], folder=folder), sep="\n")

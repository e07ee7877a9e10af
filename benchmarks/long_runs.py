"""What a large run costs apart from its models.

    python benchmarks/long_runs.py scale [VALIDATOR [SIZE...]]   whole runs of growing size
    python benchmarks/long_runs.py wide [VALIDATOR]              a parent with 2,000 children
    python benchmarks/long_runs.py under [VALIDATOR]             a small subtree of 100,000 concepts
    python benchmarks/long_runs.py index [SIZE]                  real embeddings, into Chroma
    python benchmarks/long_runs.py ranker [SIZE]                 the ranker alone, with an instant model
    python benchmarks/long_runs.py place FILE                    a first `place`, with real embeddings
    python benchmarks/long_runs.py train [SIZE]                  the real classifier

Times are the process's CPU time. A run reads its file, and writes it again with the additions.
"""

import os
import resource
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Any
from zlib import crc32

import numpy as np

import taxograft
from taxograft.models.concept_index import ConceptIndex
from taxograft.models.embeddings import embedder_for
from taxograft.models.protocol import ChatPrompt, ListItem, ListPrompt, Reply, Usage, Vectors
from taxograft.validators.pools import pool_signals
from taxograft.validators.protocol import Candidate
from taxograft.validators.ranker import Ranker

_TRAINING_TEXT = Path(__file__).parents[1] / "training" / "taxonomies"
WORDS = sorted(
    {
        word.capitalize()
        for path in _TRAINING_TEXT.glob("*.txt")
        for word in path.read_text(encoding="utf-8").split()
        if word.isascii() and word.isalpha() and len(word) > 4
    }
)


def name(number: int) -> str:
    """Three real words, different for each number."""
    number = number * 2_654_435_761 % len(WORDS) ** 3
    return " ".join(WORDS[number // len(WORDS) ** place % len(WORDS)] for place in range(3))


class InstantModel:
    """Offers five new names for every concept."""

    name = "instant"
    window, reply_limit, notice = 8192, 2048, ""

    def __init__(self) -> None:
        self.usage = Usage()
        self._numbers = count(10_000_000)

    def count_tokens(self, text: str) -> int:
        return len(text) // 4

    def chat(self, prompts: Sequence[ChatPrompt], **_: Any) -> list[Reply]:
        return [Reply("\n".join(name(next(self._numbers)) for _ in range(5))) for _ in prompts]

    def continue_lists(self, prompts: Sequence[ListPrompt], **_: Any) -> list[list[ListItem]]:
        return [[ListItem(name(next(self._numbers)), -3.0 - n) for n in range(5)] for _ in prompts]

    def score(self, pairs: Sequence[tuple[str, str]], adapter: str = "") -> list[float]:
        return [-2.0 - crc32(continuation.encode()) % 100 / 10 for _, continuation in pairs]


class InstantEmbedder:
    name = "instant"

    def __init__(self) -> None:
        self._rows = np.random.default_rng(0).standard_normal((4096, 384), dtype=np.float32)

    def embed(self, texts: Sequence[str]) -> Vectors:
        picks = [[crc32(word.encode()) % 4096 for word in (text.split() * 3)[:3]] for text in texts]
        vectors = self._rows[picks].sum(axis=1)
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


@contextmanager
def taxonomy_file(size: int, fanout: int = 8) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        os.environ["TAXOGRAFT_CACHE"] = folder
        path = Path(folder, "big.csv")
        rows = (f"c{n},{name(n)},{f'c{(n - 1) // fanout}' if n else ''}\n" for n in range(size))
        path.write_text("id,label,parent_id\n" + "".join(rows))
        yield path


def peak_megabytes() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // (2**20 if sys.platform == "darwin" else 1024)


def run(size: int, validator: str, fanout: int = 8, **settings: Any) -> dict[str, float]:
    with taxonomy_file(size, fanout) as path:
        workspace = path.with_name("workspace")
        marks: list[float] = []

        def listen(event: dict[str, Any]) -> None:
            if event["event"] == "progress":
                marks.append(time.process_time())

        expand, started = taxograft.expand, time.process_time()
        result = expand(
            path,
            out=path.with_name("out.csv"),
            model=InstantModel(),
            embedder=InstantEmbedder(),
            workspace=workspace,
            listener=listen,
            **{"validator": validator, "depth": 1, "language": "en"} | settings,
        )
        seconds = time.process_time() - started
        return {
            "concepts": size,
            "expanded": len(result.stops),
            "proposals": len(result.proposals),
            "passed": len(result.passed),
            "seconds": seconds,
            "to the first wave's end": marks[1] - started,
            "after the last wave": started + seconds - marks[-1],
            "ms a concept": 1000 * seconds / len(result.stops),
            "peak MB": peak_megabytes(),
            "workspace MB": (workspace / "workspace.sqlite").stat().st_size / 2**20,
        }


def show(measure: Callable[..., dict[str, float]], *arguments: Any, **options: Any) -> dict[str, float]:
    """In a process of its own, for its own peak of memory."""
    with ProcessPoolExecutor(1) as pool:
        figures = pool.submit(measure, *arguments, **options).result()
    print(", ".join(f"{label} {round(value, 2):,}" for label, value in figures.items()), flush=True)
    return figures


def scale(validator: str = "none", *sizes: str) -> None:
    first, *later = [show(run, int(size), validator) for size in sizes or ("10000", "100000")]
    for figures in later:
        shown = ("concepts", "seconds", "workspace MB")
        print("Growth:", ", ".join(f"{label} x{figures[label] / first[label]:.1f}" for label in shown))


def wide(validator: str = "none") -> None:
    narrow, broad = (show(run, 2001, validator, fanout) for fanout in (8, 2000))
    print(f"2,000 children against 8 under each parent: x{broad['seconds'] / narrow['seconds']:.1f}")


def under(validator: str = "none") -> None:
    show(run, 100_000, validator, under=["c1000"])


def index(size: str = "100000") -> None:
    with taxonomy_file(int(size)) as path:
        taxonomy, embedder = taxograft.load(path), embedder_for(None)
        for occasion in ("Built", "Opened again"):
            started = time.process_time()
            ConceptIndex(embedder, taxonomy).nearest([name(0)], 5)
            print(f"{occasion} in {time.process_time() - started:.0f} s, peak {peak_megabytes():,} MB")


def ranker(size: str = "100000") -> None:
    with taxonomy_file(int(size)) as path:
        taxonomy, model, started = taxograft.load(path), InstantModel(), time.process_time()
        validator = Ranker(taxonomy, ConceptIndex(InstantEmbedder(), taxonomy), model)
        print(f"Indexed in {time.process_time() - started:.0f} s")
        ids, seconds = [concept.id for concept in taxonomy][:: max(1, int(size) // 2000)], []
        for start in range(0, len(ids), 16):
            candidates = [
                Candidate(id, label, pool)
                for id in ids[start : start + 16]
                for items in model.continue_lists([ListPrompt("")])
                for label, pool in pool_signals(taxonomy, id, items, adapted=True).items()
            ]
            started = time.process_time()
            validator.assess(taxonomy, candidates)
            seconds.append(time.process_time() - started)
        print(f"{1000 * sum(seconds) / len(ids):.1f} ms a concept, over {len(ids):,} of them")


def place(file: str) -> None:
    with taxonomy_file(1):
        taxograft.place(file, ["root hair tip", "leaf spine"], model=InstantModel())
        print(f"{time.process_time():.0f} s, imports included")


def train(size: str = "100000") -> None:
    from taxograft.validators.classifier import Classifier

    with taxonomy_file(int(size)) as path:
        taxonomy, started = taxograft.load(path), time.process_time()
        Classifier.for_taxonomy(taxonomy, seed=0)
        print(f"Trained in {time.process_time() - started:.0f} s, peak {peak_megabytes():,} MB")


if __name__ == "__main__":
    commands: list[Callable[..., None]] = [scale, wide, under, index, ranker, place, train]
    chosen = next((command for command in commands if [command.__name__] == sys.argv[1:2]), None)
    sys.exit(chosen(*sys.argv[2:]) if chosen else __doc__)

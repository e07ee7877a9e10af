"""How extraction's cost grows with the number of short documents. The model is scripted.

python benchmarks/many_documents.py [COUNT...]
"""

import json
import random
import resource
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from langchain_core.language_models import FakeListChatModel

import taxograft

_SYLLABLES = ["ba", "do", "fi", "ko", "lu", "mi", "no", "pa", "ru", "ta", "vo", "ze"]


def document(rng: random.Random) -> str:
    """Two sentences for the patterns, and in one document of ten a third for the model."""
    a, b, c = ("".join(rng.choices(_SYLLABLES, k=length)) + "n" for length in (4, 2, 4))
    return f"A {a} is a kind of {b}. The {c} is part of the {a}." + " We use it to dig." * (
        rng.random() < 0.1
    )


def measure(count: int) -> str:
    rng = random.Random(count)
    with TemporaryDirectory() as folder:
        file, workspace = Path(folder, "documents.jsonl"), Path(folder, "workspace")
        file.write_text("".join(json.dumps({"text": document(rng)}) + "\n" for _ in range(count)))
        started = time.process_time()
        result = taxograft.extract(file, model=FakeListChatModel(responses=["none"]), workspace=workspace)
        seconds = time.process_time() - started
        stored = sum(path.stat().st_size for path in workspace.rglob("*") if path.is_file())
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10
    return (
        f"{count:,} documents: {seconds:.1f} s of CPU time, {1000 * seconds / count:.1f} ms each; "
        f"{len(result.triples):,} triples; workspace {stored / 1e6:.1f} MB; peak memory {peak:,} MB"
    )


if __name__ == "__main__":
    measure(10)  # Loads the word lists.
    for count in map(int, sys.argv[1:] or (1000, 10_000)):
        print(measure(count), flush=True)

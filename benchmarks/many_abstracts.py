"""1,000 abstracts by the default, beside 20 by the paper preset; both with the default model and no cache.

    python benchmarks/many_abstracts.py ABSTRACTS.jsonl TAXONOMY

The file's abstracts are repeated as far as needed. The preset gets no demonstrations, which speeds it up.
"""

import json
import os
import sys
import time
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import taxograft


def seconds(texts: list[str], count: int, **settings: Any) -> float:
    documents = [{"id": str(n), "text": text} for n, text in enumerate(islice(cycle(texts), count))]
    with TemporaryDirectory() as folder:
        os.environ["TAXOGRAFT_CACHE"] = folder
        started = time.perf_counter()
        result = taxograft.extract(documents, workspace=Path(folder, "workspace"), **settings)
        took = time.perf_counter() - started
    print(f"{count:,} with {settings}: {took:.0f} s, {len(result.triples):,} triples", flush=True)
    return took


def main(file: str, taxonomy: str) -> None:
    texts = [json.loads(line)["text"] for line in Path(file).read_text(encoding="utf-8").splitlines()]
    # The default goes first, and so pays for loading the model.
    ours = seconds(texts, 1000), seconds(texts, 1000, into=taxonomy)
    paper = seconds(texts, 20, preset="paper")
    print(f"Of the preset's time: {ours[0] / paper:.2f}, and {ours[1] / paper:.2f} with the taxonomy")


if __name__ == "__main__":
    main(*sys.argv[1:])

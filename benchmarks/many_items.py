"""The cost of `expand --items` beside that of embedding: python -m benchmarks.many_items ITEMS COUNT

ITEMS has `text,category`, with paths. Its rows are repeated under made-up brands until there are COUNT; a
fifth get no category, and three leaves of each family are hidden. A scripted model names at no cost.
"""

import json
import os
import random
import resource
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import taxograft
from taxograft import formats
from taxograft.evals.item_sets import ItemSet
from taxograft.models.embeddings import embedder_for
from tests.scripted import ScriptedChat


class TimedEmbedder:
    def __init__(self, language: str | None) -> None:
        self._embedder = embedder_for(None, language)
        self._embedder.embed(["loaded"])
        self.name, self.seconds, self.texts = self._embedder.name, 0.0, 0

    def embed(self, texts: list[str]) -> object:
        started = time.process_time()
        vectors = self._embedder.embed(texts)
        self.seconds += time.process_time() - started
        self.texts += len(texts)
        return vectors


def main(file: str, count: str) -> None:
    known, draw = ItemSet.read(file), random.Random(0)
    hidden = known.hide(0, "all")
    brands = ["".join(draw.choices(["ka", "lo", "mi", "ra", "to", "ve"], k=3)).title() for _ in range(500)]
    rows = [
        (f"{draw.choice(brands)} {one.text}", hidden.get(one.concept, one.concept) * bool(number % 5))
        for number, one in enumerate(draw.choices(known.holdings, k=int(count)))
    ]
    model = ScriptedChat(answer=lambda prompt: json.dumps({"names": prompt.split()[-1:], "parent": ""}))
    with TemporaryDirectory() as folder:
        os.environ["TAXOGRAFT_CACHE"], items = folder, Path(folder, "items.csv")
        for title, part in (("first run", rows[: -len(rows) // 100]), ("with 1% more", rows)):
            formats.write_rows(items, [("text", "category"), *part])
            embedder, started = TimedEmbedder(known.taxonomy.language), time.process_time()
            taxonomy = known.taxonomy.without(hidden)
            taxograft.expand(taxonomy, items=items, model=model, embedder=embedder, validator="none")
            seconds, peak = time.process_time() - started, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
            print(
                f"{title}: {len(part):,} items, {seconds:.1f} s of CPU time, of which "
                f"{embedder.seconds:.1f} s to embed {embedder.texts:,} texts; {peak / 2**20:.1f} GB",
                flush=True,
            )


if __name__ == "__main__":
    main(*sys.argv[1:])

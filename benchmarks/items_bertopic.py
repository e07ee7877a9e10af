"""BERTopic on the hidden leaves of `eval items`: python -m benchmarks.items_bertopic HALF SEEDS ITEMS...

It needs `pip install bertopic`, which taxograft does not. Both get the same embeddings and each parent's
items. BERTopic runs with its defaults, and with topics of five items, the smallest leaf that is hidden.
"""

import sys
from collections import Counter
from dataclasses import replace
from functools import partial

import numpy as np
from bertopic import BERTopic

from taxograft.evals.item_sets import ItemSet
from taxograft.filing.stock import Stock
from taxograft.models.embeddings import embedder_for
from taxograft.models.index import embedded_once


def topics(texts: list[str], vectors: np.ndarray, smallest: int) -> np.ndarray:
    """A pile too small for UMAP is one group, as are the outliers."""
    model = BERTopic(min_topic_size=smallest, language="multilingual")
    model.umap_model.random_state = 0
    try:
        return np.array(model.fit_transform(texts, vectors)[0])
    except (TypeError, ValueError):
        return np.zeros(len(texts))


def main(half: str, seeds: str, *files: str) -> None:
    for file in files:
        known, counts = ItemSet.read(file), Counter()
        embed = partial(embedded_once, embedder_for(None, known.taxonomy.language))
        for seed in range(int(seeds)):
            hidden = known.hide(seed, half)
            lifted = [replace(h, concept=hidden.get(h.concept, h.concept)) for h in known.holdings]
            stock = Stock(known.taxonomy.without(hidden), lifted, embed)
            counts["hidden"] += len(hidden)
            for parent in set(hidden.values()):
                rows = stock.own_piles[parent]
                found = {"taxograft": stock.grouper.groups(stock.piles[parent], of_leaf=False)}
                for smallest in (10, 5):
                    labels = topics(stock.texts(rows), embed(stock.texts(rows)), smallest)
                    found[f"BERTopic, topics of {smallest}"] = [rows[labels == n] for n in set(labels)]
                counts.update({name: len(known.recovered(hidden, groups)) for name, groups in found.items()})
        print(file, dict(counts), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])

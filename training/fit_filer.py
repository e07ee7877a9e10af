"""Fit the weights by which items are filed: python training/fit_filer.py ITEMS...

Each file has `text,category`, with paths. Only the items of its tuning half are learnt from. The leaves of
`taxonomies/` stand for short items, such as search queries.
"""

import json
import random
import sys
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import torch

from taxograft import formats
from taxograft.evals.item_sets import Half, ItemSet
from taxograft.filing.filer import SIGNALS, TOP, piles_of
from taxograft.filing.holdings import Holding
from taxograft.filing.stock import Stock
from taxograft.models.embeddings import embedder_for
from taxograft.models.index import embedded_once
from taxograft.taxonomy.language import guess_language

OUT = Path(__file__).parents[1] / "taxograft" / "filing" / "weights.json"
HIDDEN_UNITS = 12
# The shares of leaves that are missing, that are new, and that hold no items; then of the items,
# those that are one level too high, those that have no category, and those that the owner has at all.
SCENES = [
    (0.25, 0.25, 0.0, 0.1, 0.0, 1.0),
    (0.15, 0.4, 0.0, 0.0, 0.0, 1.0),
    (0.1, 0.05, 0.0, 0.0, 0.25, 1.0),
    (0.15, 0.2, 0.5, 0.1, 0.3, 0.3),
    (0.15, 0.0, 0.8, 0.0, 0.2, 0.2),
    (0.15, 0.0, 1.0, 0.0, 1.0, 0.3),
]


def leaves_as_items(path: Path) -> ItemSet:
    full = formats.read(path).taxonomy
    full.language = guess_language(full)
    leaves = [c for c in full if not full.children(c.id) and full.parents(c.id)]
    holdings = [Holding(leaf.label, full.parents(leaf.id)[0], "") for leaf in leaves]
    tops = full.roots() if len(full.roots()) == 1 else []
    return ItemSet(
        full.without([*tops, *(leaf.id for leaf in leaves)]), [h for h in holdings if h.concept not in tops]
    )


def steps(items: ItemSet, seed: int, half: Half) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """For each family of a damaged copy: its items' signals, and each one's child, or -1 to stay."""
    draw, full = random.Random(seed), items.taxonomy
    missing, new, bare, lifted, unfiled, present = SCENES[seed % len(SCENES)]
    leaves = {c.id: draw.random() for c in full if full.parents(c.id) and not full.children(c.id)}
    lost_tops = [id for id in full.roots() if unfiled and draw.random() < missing / 2]
    gone = {id for id, lot in leaves.items() if lot < missing} | set(full.walk(lost_tops))
    taxonomy = full.without(gone)
    holdings = [holding for holding in items.holdings if draw.random() < present or half == "all"]
    paths = [[id for id in full.path(holding.concept) if id not in gone] for holding in holdings]
    starts = []
    for holding, path in zip(holdings, paths, strict=True):
        too_high = leaves.get(holding.concept, 1) < missing + new or draw.random() < lifted
        start = (full.main_parent(holding.concept) or TOP) if too_high else holding.concept
        in_bare_leaf = leaves.get(holding.concept, 0) > 1 - bare
        starts.append(TOP if not path or in_bare_leaf or draw.random() < unfiled else start)
    embed = partial(embedded_once, embedder_for(None, full.language))
    filer = Stock(
        taxonomy, [replace(h, concept=id) for h, id in zip(holdings, starts, strict=True)], embed
    ).filer
    tuning = np.array([items.is_in(half, full.main_parent(h.concept) or h.concept) for h in holdings])
    ways = [[TOP, *path, None] for path in paths]
    waiting = {id: list(rows) for id, rows in piles_of(starts).items()}
    for parent in (TOP, *taxonomy.depths()):
        if (children := list(filer.children(parent))) and (rows := waiting.get(parent)):
            nexts = [ways[row][ways[row].index(parent) + 1] for row in rows]
            for row, id in zip(rows, nexts, strict=True):
                waiting.setdefault(id, []).append(row)
            answers = np.array([children.index(id) if id else -1 for id in nexts])
            signals = np.concatenate(list(filer.signals(parent, np.array(rows))))
            yield signals[tuning[rows]], answers[tuning[rows]]


def fit(families: list[tuple[np.ndarray, np.ndarray]]) -> list[torch.Tensor]:
    """A conditional logit, in which staying has no signals."""
    by_width: dict[int, list[tuple[np.ndarray, np.ndarray]]] = {}
    for signals, answers in families:
        by_width.setdefault(signals.shape[1], []).append((signals, answers + 1))
    batches = [
        [torch.tensor(np.concatenate(part)) for part in zip(*same, strict=True)] for same in by_width.values()
    ]
    torch.manual_seed(0)
    shapes = (len(SIGNALS), HIDDEN_UNITS), (HIDDEN_UNITS,), (HIDDEN_UNITS,), (len(SIGNALS),)
    inward, bias, outward, direct = layers = [(0.3 * torch.randn(shape)).requires_grad_() for shape in shapes]
    optimizer = torch.optim.LBFGS(layers, max_iter=200, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimizer.zero_grad()
        total = sum(layer.square().sum() for layer in layers)
        for signals, answers in batches:
            merits = torch.tanh(signals @ inward + bias) @ outward + signals @ direct
            merits = torch.nn.functional.pad(merits, (1, 0))
            total = total + torch.nn.functional.cross_entropy(merits, answers, reduction="sum")
        total.backward()
        return total

    optimizer.step(loss)
    return layers


if __name__ == "__main__":
    sets: list[tuple[ItemSet, Half]] = [(ItemSet.read(path), "tuning") for path in sys.argv[1:]]
    sets += [
        (leaves_as_items(path), "all") for path in sorted(Path(__file__).parent.glob("taxonomies/*.txt"))
    ]
    found = fit([family for items, half in sets for seed in range(12) for family in steps(items, seed, half)])
    OUT.write_text(
        json.dumps([layer.double().round(decimals=3).tolist() for layer in found]) + "\n", encoding="utf-8"
    )

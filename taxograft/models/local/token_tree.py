"""Many token sequences in one forward pass, with every shared beginning read once."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor
from transformers import DynamicCache

ROOT = -1


class TokenTree:
    """The model sees one flat sequence, in which each token attends to its ancestors alone.

    There is no padding, and a beam costs one token a step, with no cache to copy or reorder.
    """

    def __init__(self, network: Any) -> None:
        self._network = network
        self._cache = DynamicCache()
        self._nodes: dict[tuple[int, int], int] = {}
        self._tokens: list[int] = []
        self._lineages: list[list[int]] = []
        self._read = 0
        self.tokens_read = 0

    def __len__(self) -> int:
        return len(self._tokens)

    def add(self, tokens: Sequence[int], node: int = ROOT) -> int:
        """The node at the end of `tokens`, going on from `node`."""
        for token in tokens:
            child = self._nodes.setdefault((node, token), len(self))
            if child == len(self):
                self._tokens.append(token)
                self._lineages.append([child] if node == ROOT else [*self._lineages[node], child])
            node = child
        return node

    def next_logprobs(self, nodes: Sequence[int]) -> Tensor:
        """Read what was added since the last call; a row over the vocabulary for each of these new nodes."""
        device, start = self._network.device, self._read
        lineages = self._lineages[start:]
        hidden = np.ones((len(lineages), len(self)), dtype=bool)
        for row, lineage in zip(hidden, lineages, strict=True):
            row[lineage] = False
        mask = torch.zeros(hidden.shape, dtype=self._network.dtype)
        mask.masked_fill_(torch.from_numpy(hidden), torch.finfo(mask.dtype).min)
        logits = self._network(
            input_ids=torch.tensor([self._tokens[start:]], device=device),
            position_ids=torch.tensor([[len(lineage) - 1 for lineage in lineages]], device=device),
            attention_mask=mask[None, None].to(device),
            cache=self._cache,
            use_cache=True,
            logits_to_keep=torch.tensor([node - start for node in nodes], device=device),
        ).logits[0]
        self.tokens_read += len(lineages)
        self._read = len(self)
        return logits.float().log_softmax(-1)

    def restart(self, shared: Sequence[int]) -> None:
        """Forget all but the beginning that the next sequences share with the last ones."""
        kept = 0
        while kept < min(len(shared), self._read) and self._nodes.get((kept - 1, shared[kept])) == kept:
            kept += 1
        if kept == 0:
            self._cache = DynamicCache()
        elif kept < self._read:
            self._cache.crop(kept - self._read)
        del self._tokens[kept:], self._lineages[kept:]
        self._nodes = {edge: node for edge, node in self._nodes.items() if node < kept}
        self._read = kept


def common_length(sequences: Sequence[Sequence[int]]) -> int:
    first, last = min(map(tuple, sequences)), max(map(tuple, sequences))
    return next((i for i, (a, b) in enumerate(zip(first, last, strict=False)) if a != b), len(first))


def packs(sequences: Sequence[list[int]], budget: int, extra: int = 0) -> Iterator[list[int]]:
    """Indexes of sequences that begin alike, in groups that add about `budget` nodes to a tree.

    Attention costs the square of a tree's size. `extra` is what each sequence will grow by.
    """
    pack: list[int] = []
    size = 0
    previous = min(sequences, default=[])[: common_length(sequences)] if sequences else []
    for index in sorted(range(len(sequences)), key=sequences.__getitem__):
        if size >= budget:
            yield pack
            pack, size = [], 0
        size += len(sequences[index]) - common_length([previous, sequences[index]]) + extra
        previous = sequences[index]
        pack.append(index)
    if pack:
        yield pack

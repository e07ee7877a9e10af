"""Many token sequences in one forward pass, with every shared beginning read once."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from transformers import Cache, DynamicLayer

ROOT = -1
_FULL, _SLIDING = "full_attention", "sliding_attention"
# On a CPU, longer passes take more memory and no less time.
_TOKENS_AT_ONCE = {"cpu": 192}
_ROOM = 1024


class _RoomyLayer(DynamicLayer):
    """Keys and values with room to grow. Joining them anew at every step took a tenth of the time."""

    _store: Tensor | None = None

    def update(self, key_states: Tensor, value_states: Tensor, *_: Any, **__: Any) -> tuple[Tensor, Tensor]:
        if not self.is_initialized:
            self.lazy_initialization(key_states, value_states)
        start, width = self.get_seq_length(), key_states.shape[-1]
        end = start + key_states.shape[2]
        if self._store is None or self._store.shape[2] < end:
            shape = (*key_states.shape[:2], end - end % _ROOM + _ROOM, width + value_states.shape[-1])
            store = key_states.new_empty(shape)
            if self._store is not None:
                store[:, :, :start] = self._store[:, :, :start]
            self._store = store
        self.keys, self.values = self._store[:, :, :end, :width], self._store[:, :, :end, width:]
        self.keys[:, :, start:], self.values[:, :, start:] = key_states, value_states
        return self.keys, self.values


class TokenTree:
    """The model sees one flat sequence, in which each token attends to its ancestors alone.

    There is no padding, and a beam costs one token a step, with no cache to copy or reorder.
    """

    def __init__(self, network: Any) -> None:
        self._network = network
        self._cache = Cache(layer_class_to_replicate=_RoomyLayer)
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
        rows = np.array(nodes)
        step = _TOKENS_AT_ONCE.get(self._network.device.type, len(self))
        passes = np.array_split(np.arange(self._read, len(self)), -((self._read - len(self)) // step))
        groups = [np.flatnonzero((part[0] <= rows) & (rows <= part[-1])) for part in passes]
        logits = torch.cat([self._read_to(p[-1] + 1, rows[g]) for p, g in zip(passes, groups, strict=True)])
        return logits[np.argsort(np.concatenate(groups))].log_softmax(-1, dtype=torch.float32)

    def restart(self, shared: Sequence[int]) -> None:
        """Forget all but the beginning that the next sequences share with the last ones."""
        kept = 0
        while kept < min(len(shared), self._read) and self._nodes.get((kept - 1, shared[kept])) == kept:
            kept += 1
        if kept < self._read:
            self._cache.crop(kept - self._read)
        del self._tokens[kept:], self._lineages[kept:]
        self._nodes = {edge: node for edge, node in self._nodes.items() if node < kept}
        self._read = kept

    def _read_to(self, end: int, nodes: NDArray[np.int64]) -> Tensor:
        device, start = self._network.device, self._read
        lineages = self._lineages[start:end]
        logits: Tensor = self._network(
            input_ids=torch.tensor([self._tokens[start:end]], device=device),
            position_ids=torch.tensor([[len(lineage) - 1 for lineage in lineages]], device=device),
            attention_mask=self._masks(lineages),
            cache=self._cache,
            use_cache=True,
            # Our layers need a row to work on.
            logits_to_keep=torch.tensor(nodes - start if len(nodes) else [0], device=device),
        ).logits[0, : len(nodes)]
        self.tokens_read += len(lineages)
        self._read += len(lineages)
        return logits

    def _masks(self, lineages: list[list[int]]) -> Tensor | dict[str, Tensor]:
        """A layer with a sliding window sees only the nearest ancestors."""
        config = self._network.config.get_text_config()
        if not (window := sliding_window(config)):
            return self._mask(lineages)
        sliding = self._mask([lineage[-window:] for lineage in lineages])
        if getattr(config, "layer_types", None):
            return {_FULL: self._mask(lineages), _SLIDING: sliding}
        return sliding

    def _mask(self, lineages: list[list[int]]) -> Tensor:
        hidden = np.ones((len(lineages), self._read + len(lineages)), dtype=bool)
        for row, lineage in zip(hidden, lineages, strict=True):
            row[lineage] = False
        mask = torch.zeros(hidden.shape, dtype=self._network.dtype, device=self._network.device)
        return mask.masked_fill_(torch.from_numpy(hidden).to(mask.device), torch.finfo(mask.dtype).min)[
            None, None
        ]


def is_readable_as_tree(config: Any) -> bool:
    """No mask can tell a recurrent layer which of the earlier tokens to forget."""
    kinds = set(getattr(config, "layer_types", None) or ())
    return kinds <= {_FULL, _SLIDING} and hasattr(config, "num_attention_heads")


def sliding_window(config: Any) -> int | None:
    slides = _SLIDING in (getattr(config, "layer_types", None) or [_SLIDING])
    return getattr(config, "sliding_window", None) if slides else None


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

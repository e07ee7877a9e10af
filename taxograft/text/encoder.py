"""A vector for each word of a text in its context, from the lower layers of a small encoder."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
import torch

from taxograft.models.pretrained import NO_KERNELS, best_device, load_pretrained
from taxograft.models.protocol import Vectors
from taxograft.taxonomy.cleaning import well_formed
from taxograft.text.passage import Passage

ENCODER = "distilbert/distilroberta-base"
_lock = threading.Lock()


@dataclass(frozen=True)
class Encoded:
    vectors: Vectors
    """A row for each word: the mean over its pieces."""
    pieces: Vectors
    """For each word, how many pieces it has, and the highest of their ids."""


@dataclass(frozen=True)
class Encoder:
    name: str
    layers: int
    window: int

    def encode(self, text: str, words: Sequence[tuple[int, int]]) -> Encoded:
        """`words` has where each starts and ends in the text."""
        starts, ends = np.array(words).reshape(-1, 2).T
        with _lock, torch.inference_mode():
            tokenizer, model = _loaded(self)
            sums = np.zeros((len(starts), model.config.hidden_size), np.float32)
            counts, pieces = np.zeros((len(starts), 1), np.float32), np.zeros((len(starts), 2), np.float32)
            windows = tokenizer(
                well_formed(text),
                truncation=True,
                max_length=self.window,
                stride=self.window // 8,
                return_overflowing_tokens=True,
                return_offsets_mapping=True,
            )
            for ids, offsets in zip(windows["input_ids"], windows["offset_mapping"], strict=True):
                states = model(torch.tensor([ids], device=model.device)).last_hidden_state[0].cpu()
                first, last = np.array(offsets).T
                covers = (first < ends[:, None]) & (last > starts[:, None])
                # Not in NumPy, whose threads would go on spinning and slow the next window threefold.
                sums += (torch.from_numpy(covers).to(states.dtype) @ states).numpy()
                counts += covers.sum(axis=1, keepdims=True)
                np.maximum(pieces, np.c_[covers.sum(axis=1), (covers * ids).max(axis=1)], out=pieces)
        sums /= np.maximum(counts, 1)
        return Encoded(sums, pieces)


def word_vectors(passage: Passage) -> Vectors:
    """The linker's. The two layers above these cost half as much again, and told names no better."""
    words = [(token.start, token.end) for token in passage.tokens]
    return Encoder(ENCODER, layers=4, window=512).encode(passage.text, words).vectors


@cache
def _loaded(encoder: Encoder) -> tuple[Any, Any]:
    from transformers import AutoModel, AutoTokenizer

    options: dict[str, Any] = {"num_hidden_layers": encoder.layers, "add_pooling_layer": False, **NO_KERNELS}
    model = load_pretrained(AutoModel.from_pretrained, encoder.name, **options)
    return load_pretrained(AutoTokenizer.from_pretrained, encoder.name), model.to(best_device()).eval()

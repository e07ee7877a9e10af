"""A vector for each word of a passage in its context, from the lower layers of DistilRoBERTa."""

import threading
from functools import cache
from typing import Any

import numpy as np
import torch

from taxograft.models.pretrained import NO_KERNELS, best_device, load_pretrained
from taxograft.models.protocol import Vectors
from taxograft.text.passage import Passage

ENCODER = "distilbert/distilroberta-base"
WIDTH = 768
# The two layers above these cost half as much again, and told names no better.
_LAYERS = 4
_WINDOW = 512
_OVERLAP = 64
_lock = threading.Lock()


def word_vectors(passage: Passage) -> Vectors:
    """A row for each token: the mean over its word pieces."""
    starts, ends = np.array([(token.start, token.end) for token in passage.tokens]).reshape(-1, 2).T
    sums, counts = np.zeros((len(starts), WIDTH), np.float32), np.zeros((len(starts), 1), np.float32)
    with _lock, torch.inference_mode():
        tokenizer, model = _loaded()
        windows = tokenizer(
            passage.text.encode(errors="replace").decode(),
            truncation=True,
            max_length=_WINDOW,
            stride=_OVERLAP,
            return_overflowing_tokens=True,
            return_offsets_mapping=True,
        )
        for ids, offsets in zip(windows["input_ids"], windows["offset_mapping"], strict=True):
            states = model(torch.tensor([ids], device=model.device)).last_hidden_state[0].cpu().numpy()
            first, last = np.array(offsets).T
            covers = (first < ends[:, None]) & (last > starts[:, None])
            sums += covers.astype(np.float32) @ states
            counts += covers.sum(axis=1, keepdims=True)
    sums /= np.maximum(counts, 1)
    return sums


@cache
def _loaded() -> tuple[Any, Any]:
    from transformers import AutoModel, AutoTokenizer

    model = load_pretrained(
        AutoModel.from_pretrained, ENCODER, num_hidden_layers=_LAYERS, add_pooling_layer=False, **NO_KERNELS
    )
    return load_pretrained(AutoTokenizer.from_pretrained, ENCODER), model.to(best_device()).eval()

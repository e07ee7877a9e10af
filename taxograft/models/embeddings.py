"""Sentence embeddings, in process."""

import threading
from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from taxograft.models.pretrained import (
    NO_KERNELS,
    best_device,
    has_fast_bfloat16,
    load_pretrained,
    weights_identity,
)
from taxograft.models.protocol import Embedder, Vectors
from taxograft.settings import ENGLISH_EMBEDDER, MULTILINGUAL_EMBEDDER
from taxograft.taxonomy.language import primary_language

# Half precision indexes up to three times as fast, but makes a vector depend a little on its batch.
# A wave's few names stay exact, so that a resumed run scores them as an unbroken one does.
_BULK = 500


class SentenceEmbedder:
    def __init__(self, name: str) -> None:
        self.name = name
        self._lock = threading.Lock()

    def __reduce__(self) -> tuple[type, tuple[str]]:
        """A worker loads weights of its own."""
        return type(self), (self.name,)

    @cached_property
    def identity(self) -> str:
        return weights_identity(self.name)

    def embed(self, texts: Sequence[str]) -> Vectors:
        import torch

        device = best_device()
        halved = len(texts) >= _BULK and has_fast_bfloat16(device)
        with self._lock, torch.autocast(device, torch.bfloat16, enabled=halved):
            vectors = self._model.encode(
                list(texts), batch_size=128, normalize_embeddings=True, show_progress_bar=False
            )
        return np.asarray(vectors, dtype=np.float32)

    @cached_property
    def _model(self) -> Any:
        from sentence_transformers import SentenceTransformer

        return load_pretrained(
            SentenceTransformer, self.name, device=best_device(), model_kwargs={**NO_KERNELS}
        )


def embedder_for(name: str | None, language: str | None = None) -> Embedder:
    """The named embedder, or the default one for this language."""
    english = primary_language(language) == "en"
    return _embedder(name or (ENGLISH_EMBEDDER if english else MULTILINGUAL_EMBEDDER))


@lru_cache(maxsize=3)
def _embedder(name: str) -> Embedder:
    return SentenceEmbedder(name)

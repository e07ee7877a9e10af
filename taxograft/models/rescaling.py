"""Bring any embedder's cosines to the scale on which the shipped weights were fitted."""

from collections.abc import Sequence

import numpy as np

from taxograft.models.protocol import Embedder, Vectors, own_identity
from taxograft.settings import ENGLISH_EMBEDDER, MULTILINGUAL_EMBEDDER, PLACEMENT_EMBEDDER

_UNRELATED = (
    "anchors, ballet, cactus, dentistry, envelopes, forklifts, glacier, harmonicas, insurance, jigsaw "
    "puzzles, kidney, lanterns, monarchy, noodles, owls, plumbing, quartz, raincoats, satellites, "
    "tariffs, umpires, volcano, wallpaper, x-ray imaging, yoghurt, zoning law, public transport, baby "
    "monitors, machine learning, water pollution, hair dye, medieval history, garden hoses, mortgage, "
    "table tennis, religion, steel pipes, horror films, vaccines, office chairs, algebra, wedding, "
    "tractors, poetry, batteries, trade union, fishing rods, airport, perfume, bacteria, elections, "
    "pillows, software testing, sheep, coins, welding"
)
# The mean cosine of those names under the default embedders, and the most that still counts as alike.
_USUAL, _TOLERATED = 0.17, 0.3


class _Rescaled:
    def __init__(self, embedder: Embedder, shift: Vectors) -> None:
        self.name = embedder.name
        self.identity = f"{own_identity(embedder)} rescaled"
        self._embedder, self._shift = embedder, shift

    def embed(self, texts: Sequence[str]) -> Vectors:
        vectors = self._embedder.embed(texts) - self._shift
        return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True), dtype=np.float32)


def rescaled(embedder: Embedder) -> Embedder:
    """Some embedders, such as e5 and bge, give all texts one large direction. Most of it is taken out."""
    if embedder.name in (ENGLISH_EMBEDDER, MULTILINGUAL_EMBEDDER, PLACEMENT_EMBEDDER):
        return embedder
    common = embedder.embed(_UNRELATED.split(", ")).mean(axis=0)
    cosine = float(common @ common)
    if not _TOLERATED < cosine < 1:
        return embedder
    kept = (_USUAL / (1 - _USUAL) * (1 - cosine) / cosine) ** 0.5
    return _Rescaled(embedder, common * (1 - kept))

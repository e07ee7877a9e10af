"""Embeddings of a fixed list of texts, in a persistent Chroma collection."""

import hashlib
import json
import shutil
import weakref
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock

from taxograft.folders import cache_folder
from taxograft.models.protocol import Embedder, Vectors

_BATCH = 4096
_MOST_REMEMBERED = 50_000


class VectorIndex:
    """Each list of texts has a folder of its own that never changes once built.

    So an index holds nothing but its texts, and processes need not see each other's writes.
    """

    def __init__(self, embedder: Embedder, texts: Sequence[str]) -> None:
        self.embedder = embedder
        self.texts = list(dict.fromkeys(texts))
        self._recent: dict[str, Vectors] = {}
        digest = hashlib.sha256(json.dumps([embedder.name, self.texts]).encode()).hexdigest()[:24]
        folder = cache_folder("indexes") / digest
        with FileLock(folder.with_suffix(".lock")):
            self._collection, self._indexed = self._open(folder)

    def vectors(self, texts: Sequence[str]) -> Vectors:
        """Embeddings of any texts; those outside the index do not enter it."""
        if len(self._recent) > _MOST_REMEMBERED:
            self._recent = {}
        recent = self._recent
        if new := [text for text in dict.fromkeys(texts) if text not in self._indexed and text not in recent]:
            recent.update(zip(new, self.embedder.embed(new), strict=True))
        return np.array([recent[text] if text in recent else self._indexed[text] for text in texts])

    def nearest(self, queries: Sequence[str], count: int) -> list[list[tuple[str, float]]]:
        """For each query, the most similar texts and their cosines, best first. Search is approximate."""
        if not queries or not self.texts:
            return [[] for _ in queries]
        found = self._collection.query(
            query_embeddings=self.vectors(queries),
            n_results=min(count, len(self.texts)),
            include=["distances"],
        )
        return [
            [(self.texts[int(id)], 1 - distance) for id, distance in zip(ids, distances, strict=True)]
            for ids, distances in zip(found["ids"], found["distances"], strict=True)
        ]

    def _open(self, folder: Path) -> tuple[Any, dict[str, Vectors]]:
        import chromadb

        built = folder / "built"
        if not built.exists():
            shutil.rmtree(folder, ignore_errors=True)
        client: Any = chromadb.PersistentClient(folder, chromadb.Settings(anonymized_telemetry=False))
        weakref.finalize(self, client.close)
        collection = client.get_or_create_collection(
            "texts", embedding_function=None, configuration={"hnsw": {"space": "cosine"}}
        )
        vectors: dict[str, Vectors] = {}
        for start in range(0, len(self.texts), _BATCH):
            texts = self.texts[start : start + _BATCH]
            if not built.exists():
                collection.add([str(start + i) for i in range(len(texts))], self.embedder.embed(texts))
            stored = collection.get([str(start + i) for i in range(len(texts))], include=["embeddings"])
            rows = np.asarray(stored["embeddings"], dtype=np.float32)
            vectors.update((self.texts[int(id)], row) for id, row in zip(stored["ids"], rows, strict=True))
        built.touch()
        return collection, vectors

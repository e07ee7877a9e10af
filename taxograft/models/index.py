"""Embeddings of a fixed list of texts, in a persistent Chroma collection."""

import hashlib
import json
import shutil
import weakref
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any
from uuid import uuid4

import numpy as np
from filelock import FileLock

from taxograft.errors import WorkspaceError, cause_of
from taxograft.folders import cache_folder
from taxograft.models.memory import Memory, key_of
from taxograft.models.protocol import Embedder, Vectors, own_identity

Report = Callable[[int, int], object]
"""Hears how many texts have been embedded, and of how many."""

_BATCH = 4096
_EMBEDDED_AT_ONCE = 512
_MOST_REMEMBERED = 50_000


def _unit_vector(data: bytes) -> Vectors:
    vector = np.frombuffer(data, dtype=np.float32)
    with np.errstate(all="ignore"):
        if not abs(vector @ vector - 1) < 0.05:
            raise ValueError("not of unit length")
    return vector


_EMBEDDINGS = Memory("embeddings", lambda vector: vector.astype(np.float32).tobytes(), _unit_vector)


def embedded_once(embedder: Embedder, texts: Sequence[str], batch: int = _BATCH) -> Vectors:
    """Each text's embedding is kept by itself, so neither an edit nor a stop costs them all again."""
    identity, vectors = own_identity(embedder), np.empty((0, 0), dtype=np.float32)
    for start in range(0, len(texts), batch):
        keys = [key_of(identity, text) for text in texts[start : start + batch]]
        known = _EMBEDDINGS.recall(keys)
        if missing := {key: texts[start + i] for i, key in enumerate(keys) if key not in known}:
            fresh = dict(zip(missing, embedder.embed(list(missing.values())), strict=True))
            _EMBEDDINGS.remember(fresh)
            known |= fresh
        if not start:
            vectors = np.empty((len(texts), len(known[keys[0]])), dtype=np.float32)
        vectors[start : start + batch] = [known[key] for key in keys]
    return vectors


class Embeddings:
    """Those of a fixed list of texts, which the cache keeps, and of any others."""

    def __init__(self, embedder: Embedder, texts: Sequence[str], report: Report = lambda *_: None) -> None:
        self.embedder = embedder
        self.texts = list(dict.fromkeys(texts))
        self._recent: dict[str, Vectors] = {}
        self._indexed: dict[str, Vectors] = {}
        # Texts of like length need no padding.
        by_length = sorted(self.texts, key=len)
        for start in range(0, len(by_length), _EMBEDDED_AT_ONCE):
            report(start, len(by_length))
            some = by_length[start : start + _EMBEDDED_AT_ONCE]
            self._indexed.update(zip(some, embedded_once(embedder, some), strict=True))

    def vectors(self, texts: Sequence[str]) -> Vectors:
        """Embeddings of any texts; those outside the index do not enter it."""
        if len(self._recent) > _MOST_REMEMBERED:
            self._recent = {}
        recent = self._recent
        if new := [text for text in dict.fromkeys(texts) if text not in self._indexed and text not in recent]:
            recent.update(zip(new, self.embedder.embed(new), strict=True))
        return np.array([recent[text] if text in recent else self._indexed[text] for text in texts])


class VectorIndex(Embeddings):
    """Each list of texts has a folder of its own that never changes once built.

    So an index holds nothing but its texts, and processes need not see each other's writes.
    """

    def __init__(self, embedder: Embedder, texts: Sequence[str], report: Report = lambda *_: None) -> None:
        super().__init__(embedder, texts, report)
        self._close: Callable[[], object] = lambda: None
        digest = hashlib.sha256(json.dumps([own_identity(embedder), self.texts]).encode()).hexdigest()[:24]
        self._folder = cache_folder("indexes") / digest
        with FileLock(self._folder.with_suffix(".lock")):
            if not self._open_built():
                self._build()

    def nearest(self, queries: Sequence[str], count: int) -> list[list[tuple[str, float]]]:
        """For each query, the most similar texts and their cosines, best first. Search is approximate."""
        if not queries or not self.texts:
            return [[] for _ in queries]
        vectors = self.vectors(queries)
        with self._explained():
            found = self._collection.query(
                query_embeddings=vectors, n_results=min(count, len(self.texts)), include=["distances"]
            )
        return [
            [(self.texts[int(id)], 1 - distance) for id, distance in zip(ids, distances, strict=True)]
            for ids, distances in zip(found["ids"], found["distances"], strict=True)
        ]

    def _open_built(self) -> bool:
        """False if the index is missing, half built or damaged."""
        with suppress(OSError, WorkspaceError):
            if (self._folder / "built").read_bytes() == self._checksum():
                with self._explained():
                    self._open()
                    if self._collection.count() == len(self.texts):
                        self.nearest(self.texts[:1], 1)
                        return True
                self._close()
        return False

    def _build(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)
        with self._explained():
            self._open()
            for start in range(0, len(self.texts), _BATCH):
                texts = self.texts[start : start + _BATCH]
                self._collection.add([str(start + i) for i in range(len(texts))], self.vectors(texts))
        (self._folder / "built").write_bytes(self._checksum())

    def _open(self) -> None:
        import chromadb

        # A rebuilt index gets a new path, since Chroma would hand out a half-opened client again.
        store = next(self._folder.glob("chroma-*"), self._folder / f"chroma-{uuid4().hex}")
        client: Any = chromadb.PersistentClient(store, chromadb.Settings(anonymized_telemetry=False))
        self._close = weakref.finalize(self, client.close)
        # One thread, since with more the search graph differs from build to build.
        self._collection = client.get_or_create_collection(
            "texts", embedding_function=None, configuration={"hnsw": {"space": "cosine", "num_threads": 1}}
        )

    def _checksum(self) -> bytes:
        """Of the search graph's files, on whose damage Chroma may crash rather than raise."""
        digest = hashlib.sha256()
        # A small index has no saved graph, only scratch files that change at every opening.
        saved = [marker.parent for marker in self._folder.glob("*/*/index_metadata.*")]
        for path in sorted(path for folder in saved for path in folder.iterdir()):
            with path.open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
        return digest.hexdigest().encode()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except BaseException as error:
            # Chroma's core reports some faults as a Rust panic, which is no Exception.
            if isinstance(error, KeyboardInterrupt | SystemExit | WorkspaceError):
                raise
            self._close()
            (self._folder / "built").unlink(missing_ok=True)
            raise WorkspaceError(
                f"Cannot use the index in {self._folder} ({cause_of(error)}). "
                "Check the disk's free space; the same command builds it again."
            ) from error

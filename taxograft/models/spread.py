"""A model whose batches are spread over a Ray cluster, behind the usual interface."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from typing import Any
from weakref import WeakValueDictionary

import numpy as np

from taxograft.errors import InputError
from taxograft.models.protocol import (
    ChatPrompt,
    Embedder,
    LanguageModel,
    ListItem,
    ListPrompt,
    Reply,
    ScoringModel,
    Usage,
    Vectors,
    own_identity,
)

# Fixed, because rounding depends on a batch's contents, and results must not depend on the cluster's size.
_PROMPTS_PER_BATCH = 4
_PAIRS_PER_BATCH = 48
_TEXTS_PER_BATCH = 1024


@dataclass(frozen=True)
class Cluster:
    address: str
    workers: int | None = None
    """By default one for each GPU, or else for each machine."""


class SpreadModel:
    """`model` only counts tokens here. Each worker gets a model of its own from `build`."""

    def __init__(self, model: LanguageModel, cluster: Cluster, build: Callable[[], LanguageModel]) -> None:
        self.name = model.name
        self.identity = own_identity(model)
        self.window, self.reply_limit, self.notice = model.window, model.reply_limit, model.notice
        self.usage = Usage()
        self._model = model
        self._workers = _workers(cluster, build)

    def count_tokens(self, text: str) -> int:
        return self._model.count_tokens(text)

    def chat(
        self, prompts: Sequence[ChatPrompt], *, max_tokens: int, temperature: float = 0.0, seed: int = 0
    ) -> list[Reply]:
        options = {"max_tokens": max_tokens, "temperature": temperature, "seed": seed}
        return self._spread("chat", prompts, _PROMPTS_PER_BATCH, options)

    def _spread(self, method: str, inputs: Sequence[Any], size: int, options: dict[str, Any]) -> list[Any]:
        batches = [list(inputs[start : start + size]) for start in range(0, len(inputs), size)]
        answers = []
        for outputs, usage in self._workers.map(method, batches, options):
            answers += outputs
            self.usage.calls += usage.calls
            self.usage.input_tokens += usage.input_tokens
            self.usage.output_tokens += usage.output_tokens
        return answers


class SpreadScoringModel(SpreadModel):
    def continue_lists(
        self, prompts: Sequence[ListPrompt], *, width: int, max_tokens: int
    ) -> list[list[ListItem]]:
        options = {"width": width, "max_tokens": max_tokens}
        return self._spread("continue_lists", prompts, _PROMPTS_PER_BATCH, options)

    def score(self, pairs: Sequence[tuple[str, str]], adapter: str = "") -> list[float]:
        return self._spread("score", pairs, _PAIRS_PER_BATCH, {"adapter": adapter})


class SpreadEmbedder:
    """Its workers start on first use, and stop when it is let go."""

    def __init__(self, embedder: Embedder, cluster: Cluster) -> None:
        self.name, self.identity = embedder.name, own_identity(embedder)
        self._workers = _workers(cluster, lambda: embedder)

    def embed(self, texts: Sequence[str]) -> Vectors:
        batches = [list(texts[at : at + _TEXTS_PER_BATCH]) for at in range(0, len(texts), _TEXTS_PER_BATCH)]
        return np.concatenate([vectors for vectors, _ in self._workers.map("embed", batches, {})])


def _workers(cluster: Cluster, build: Callable[[], Any]) -> Any:
    if find_spec("ray") is None:
        raise InputError("--ray needs an extra. Run `pip install ray`.")
    from taxograft.models.ray_workers import Workers

    return Workers(cluster.address, cluster.workers, build)


# A run's generator and validator share workers, which Ray stops once no run holds them.
_in_use: WeakValueDictionary[tuple[int, Cluster], SpreadModel] = WeakValueDictionary()


def spread(
    model: LanguageModel, cluster: Cluster, build: Callable[[], LanguageModel] | None = None
) -> LanguageModel:
    """Without `build`, each worker gets a copy of the model."""
    kind = SpreadScoringModel if isinstance(model, ScoringModel) else SpreadModel
    key = id(model), cluster
    spread_model = _in_use[key] = _in_use.get(key) or kind(model, cluster, build or (lambda: model))
    return spread_model

"""Keep replies on disk, so that no model is asked the same thing twice."""

from collections.abc import Callable, Iterable, Sequence
from contextvars import ContextVar
from dataclasses import astuple, dataclass
from typing import Any, TypeVar

from taxograft.models.memory import Memory, key_of
from taxograft.models.protocol import (
    ChatPrompt,
    LanguageModel,
    ListItem,
    ListPrompt,
    Reply,
    ScoringModel,
    Usage,
    own_identity,
)
from taxograft.models.served.model import ServedModel

Input = TypeVar("Input")
Output = TypeVar("Output")

_REPLIES = Memory("replies")
_Deliveries = Iterable[Iterable[tuple[int, Any]]]
"""Groups of (index, answer) that a model finished together."""


@dataclass
class _Attempt:
    afresh: bool = False
    used_cache: bool = False


_attempt: ContextVar[_Attempt | None] = ContextVar("attempt", default=None)


def never_failing_from_cache(
    work: Callable[[list[Input]], Sequence[Output]], inputs: Sequence[Input], failed: Callable[[Output], Any]
) -> list[Output]:
    """`work(inputs)`, but whatever failed on remembered replies is done again by the model itself.

    Only the step that reads a reply can tell that it is useless, and by then the cache holds it.
    """
    attempt = _Attempt()
    token = _attempt.set(attempt)
    try:
        outputs = list(work(list(inputs)))
        if attempt.used_cache and (again := [i for i, output in enumerate(outputs) if failed(output)]):
            attempt.afresh = True
            for index, output in zip(again, work([inputs[i] for i in again]), strict=True):
                outputs[index] = output
        return outputs
    finally:
        _attempt.reset(token)


class CachedModel:
    def __init__(self, model: LanguageModel, scope: str) -> None:
        self.name = model.name
        self.identity = own_identity(model)
        self.window, self.reply_limit, self.notice = model.window, model.reply_limit, model.notice
        self.usage: Usage = model.usage
        self._model = model
        self._scope = scope

    def count_tokens(self, text: str) -> int:
        return self._model.count_tokens(text)

    def chat(
        self, prompts: Sequence[ChatPrompt], *, max_tokens: int, temperature: float = 0.0, seed: int = 0
    ) -> list[Reply]:
        options: dict[str, Any] = {"max_tokens": max_tokens, "temperature": temperature, "seed": seed}

        def ask(missing: list[ChatPrompt]) -> _Deliveries:
            if isinstance(self._model, ServedModel):
                return ([(i, astuple(reply))] for i, reply in self._model.replies(missing, **options))
            return [enumerate(map(astuple, self._model.chat(missing, **options)))]

        request = ("chat", max_tokens, temperature, seed if temperature else 0)
        rows = self._through(request, prompts, ask, keep=lambda row: bool(row[0]), attempt=_attempt.get())
        return [Reply(*row) for row in rows]

    def _through(
        self,
        request: tuple[Any, ...],
        inputs: Sequence[Any],
        ask: Callable[[list[Any]], _Deliveries],
        keep: Callable[[Any], bool] = lambda _: True,
        attempt: _Attempt | None = None,
    ) -> list[Any]:
        keys = [key_of(self._scope, request, _content(one)) for one in inputs]
        known = {} if attempt and attempt.afresh else _REPLIES.recall(keys)
        if attempt and known:
            attempt.used_cache = True
        if missing := {key: one for key, one in zip(keys, inputs, strict=True) if key not in known}:
            missing_keys = list(missing)
            for delivery in ask(list(missing.values())):
                fresh = {missing_keys[index]: answer for index, answer in delivery}
                _REPLIES.remember({key: answer for key, answer in fresh.items() if keep(answer)})
                known |= fresh
        return [known[key] for key in keys]


class CachedScoringModel(CachedModel):
    _model: ScoringModel

    def continue_lists(
        self, prompts: Sequence[ListPrompt], *, width: int, max_tokens: int
    ) -> list[list[ListItem]]:
        def ask(missing: list[ListPrompt]) -> _Deliveries:
            lists = self._model.continue_lists(missing, width=width, max_tokens=max_tokens)
            return [enumerate([astuple(item) for item in items] for items in lists)]

        lists = self._through(("lists", width, max_tokens), prompts, ask)
        return [[ListItem(*row) for row in rows] for rows in lists]

    def score(self, pairs: Sequence[tuple[str, str]], adapter: str = "") -> list[float]:
        def ask(missing: list[tuple[str, str]]) -> _Deliveries:
            return [enumerate(self._model.score(missing, adapter))]

        return self._through((f"score{adapter}",), pairs, ask)


def _content(question: Any) -> Any:
    return question.content() if isinstance(question, ChatPrompt) else question


def cached(model: LanguageModel, scope: str = "") -> LanguageModel:
    """`scope` tells apart models of one identity, such as those of two servers."""
    kind = CachedScoringModel if isinstance(model, ScoringModel) else CachedModel
    return kind(model, f"{own_identity(model)} {scope}")

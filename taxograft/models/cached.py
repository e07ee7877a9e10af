"""Keep replies on disk, so that no model is asked the same thing twice."""

import hashlib
import json
import sqlite3
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import astuple
from typing import Any

from taxograft.folders import cache_folder
from taxograft.models.protocol import (
    ChatPrompt,
    LanguageModel,
    ListItem,
    ListPrompt,
    Reply,
    ScoringModel,
    Usage,
)


class CachedModel:
    def __init__(self, model: LanguageModel) -> None:
        self.name = model.name
        self.window = model.window
        self.usage: Usage = model.usage
        self._model = model

    def count_tokens(self, text: str) -> int:
        return self._model.count_tokens(text)

    def chat(
        self, prompts: Sequence[ChatPrompt], *, max_tokens: int, temperature: float = 0.0, seed: int = 0
    ) -> list[Reply]:
        def ask(missing: list[ChatPrompt]) -> list[Any]:
            replies = self._model.chat(missing, max_tokens=max_tokens, temperature=temperature, seed=seed)
            return [astuple(reply) for reply in replies]

        request = ("chat", max_tokens, temperature, seed if temperature else 0)
        return [Reply(*row) for row in self._through(request, prompts, ask, keep=lambda row: bool(row[0]))]

    def _through(
        self,
        request: tuple[Any, ...],
        inputs: Sequence[Any],
        ask: Callable[[list[Any]], list[Any]],
        keep: Callable[[Any], bool] = lambda _: True,
    ) -> list[Any]:
        keys = [hashlib.sha256(repr((self.name, request, one)).encode()).digest()[:16] for one in inputs]
        with closing(sqlite3.connect(cache_folder("replies") / "replies-1.sqlite", timeout=60)) as db:
            db.execute("CREATE TABLE IF NOT EXISTS replies (key BLOB PRIMARY KEY, reply TEXT) WITHOUT ROWID")
            query = "SELECT reply FROM replies WHERE key = ?"
            known = {key: json.loads(row[0]) for key in keys if (row := db.execute(query, (key,)).fetchone())}
            if missing := {key: one for key, one in zip(keys, inputs, strict=True) if key not in known}:
                fresh = dict(zip(missing, ask(list(missing.values())), strict=True))
                with db:
                    rows = ((key, json.dumps(reply)) for key, reply in fresh.items() if keep(reply))
                    db.executemany("INSERT OR REPLACE INTO replies VALUES (?, ?)", rows)
                known |= fresh
        return [known[key] for key in keys]


class CachedScoringModel(CachedModel):
    _model: ScoringModel

    def continue_lists(
        self, prompts: Sequence[ListPrompt], *, width: int, max_tokens: int
    ) -> list[list[ListItem]]:
        def ask(missing: list[ListPrompt]) -> list[Any]:
            lists = self._model.continue_lists(missing, width=width, max_tokens=max_tokens)
            return [[astuple(item) for item in items] for items in lists]

        lists = self._through(("lists", width, max_tokens), prompts, ask)
        return [[ListItem(*row) for row in rows] for rows in lists]

    def score(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        return self._through(("score",), pairs, self._model.score)


def cached(model: LanguageModel) -> LanguageModel:
    return CachedScoringModel(model) if isinstance(model, ScoringModel) else CachedModel(model)

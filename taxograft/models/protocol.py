"""What the graphs ask of a language model and of an embedder."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol, runtime_checkable

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel

Vectors = NDArray[np.float32]

# What a chat template may add to the messages' own text.
_TEMPLATE_TOKENS = 128


@dataclass(frozen=True)
class ChatPrompt:
    """Fixed text comes first, since models read a shared beginning only once."""

    user: str
    system: str = ""
    examples: tuple[tuple[str, str], ...] = ()
    """Earlier (user, assistant) turns."""
    schema: type[BaseModel] | None = None
    """The reply's form, which a server enforces if it can. So say it in words too, and check the reply."""

    def messages(self) -> list[dict[str, str]]:
        turns = [("system", self.system)] if self.system else []
        for question, answer in self.examples:
            turns += [("user", question), ("assistant", answer)]
        return [{"role": role, "content": text} for role, text in [*turns, ("user", self.user)]]

    def content(self) -> dict[str, Any]:
        """All that a reply depends on, as JSON."""
        return {"messages": self.messages(), "schema": self.schema and self.schema.model_json_schema()}

    def tokens(self, model: "LanguageModel") -> int:
        return sum(model.count_tokens(message["content"]) for message in self.messages()) + _TEMPLATE_TOKENS

    def fits(self, model: "LanguageModel", reply_tokens: int) -> bool:
        return self.tokens(model) + reply_tokens <= model.window


@dataclass(frozen=True)
class Reply:
    text: str = ""
    complete: bool = True
    """False where the token limit cut it off."""
    error: str = ""
    """Why there is no reply. The item has failed, which is not the same as finding nothing."""


@dataclass(frozen=True)
class ListPrompt:
    """Plain text that ends where the next item of a list would begin."""

    text: str
    known: tuple[str, ...] = ()
    """Items that are not wanted again."""
    lowest: float = -7.0
    """The log-probability below which an item is not worth a token."""
    end: str = "\n"
    """What follows each item."""
    adapter: str = ""
    """The name of one that ships for this model; empty for the model as it is."""


@dataclass(frozen=True)
class ListItem:
    text: str
    logprob: float
    """Of the item and what ends it."""


@dataclass
class Usage:
    """Work that a model really did; replies from the cache add nothing."""

    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    """Thinking included."""


@runtime_checkable
class LanguageModel(Protocol):
    name: str
    window: int
    """The most tokens of prompt and reply together."""
    reply_limit: int
    """The most tokens that are worth asking for in one reply."""
    notice: str
    """What the user must be told before anything of theirs is sent; mostly empty."""
    usage: Usage

    def count_tokens(self, text: str) -> int: ...

    def chat(
        self, prompts: Sequence[ChatPrompt], *, max_tokens: int, temperature: float = 0.0, seed: int = 0
    ) -> list[Reply]:
        """A reply for each prompt, of at most `max_tokens` beside any thinking.

        A fault that would hit every prompt raises ModelError.
        """


@runtime_checkable
class ScoringModel(LanguageModel, Protocol):
    """A model whose probabilities can be read: one that runs in process."""

    def continue_lists(
        self, prompts: Sequence[ListPrompt], *, width: int, max_tokens: int
    ) -> list[list[ListItem]]:
        """The likeliest next items of each list, best first, by beam search."""

    def score(self, pairs: Sequence[tuple[str, str]], adapter: str = "") -> list[float]:
        """The log-probability of each (text, continuation). Shared beginnings are read once."""


class Embedder(Protocol):
    name: str

    def embed(self, texts: Sequence[str]) -> Vectors:
        """A row of unit length for each text."""


def guess_tokens(text: str) -> int:
    """A generous guess, since a server may cut a long prompt without a word."""
    return len(text.encode(errors="replace")) // 3 + 1


def own_identity(model: LanguageModel | Embedder) -> str:
    """A model may have an `identity` that changes with its weights. Otherwise its name must do."""
    return str(getattr(model, "identity", model.name))

"""The two ways to get names from a model: continue the list of children, or ask for them."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from taxograft.models.protocol import ChatPrompt, LanguageModel, ListPrompt, Reply, ScoringModel
from taxograft.prompts.context import Context
from taxograft.prompts.expansion import names_prompt, pool_prompt
from taxograft.prompts.lists import list_text
from taxograft.settings import ExpandSettings
from taxograft.taxonomy.cleaning import list_lines, says_nothing_fits

_SPARE_NAMES = 5
_TOKENS_PER_NAME = 12


@dataclass
class Names:
    names: list[tuple[str, float | None]] = field(default_factory=list)
    error: str = ""


class ListGenerator:
    def __init__(self, model: ScoringModel, settings: ExpandSettings) -> None:
        self._model = model
        self._settings = settings

    def fits(self, context: Context) -> bool:
        return self._model.count_tokens(list_text(context)) + 64 <= self._model.window

    def generate(self, contexts: Sequence[Context]) -> list[Names]:
        prompts = [ListPrompt(list_text(c), (c.label, *c.children)) for c in contexts]
        width = self._settings.k + _SPARE_NAMES
        lists = self._model.continue_lists(prompts, width=width, max_tokens=_TOKENS_PER_NAME)
        return [Names([(item.text, item.logprob) for item in items]) for items in lists]


class ChatGenerator:
    def __init__(self, model: LanguageModel, settings: ExpandSettings) -> None:
        self._model = model
        self._settings = settings
        self._wide = settings.generator == "list"
        self._count = settings.k + (_SPARE_NAMES if self._wide else 0)
        self._reply_tokens = (self._count + 2) * _TOKENS_PER_NAME

    def fits(self, context: Context) -> bool:
        return self._prompt(context).fits(self._model, self._reply_tokens)

    def generate(self, contexts: Sequence[Context]) -> list[Names]:
        prompts = [self._prompt(context) for context in contexts]
        replies = self._model.chat(prompts, max_tokens=self._reply_tokens)
        return [self._names(reply, context) for reply, context in zip(replies, contexts, strict=True)]

    def _prompt(self, context: Context) -> ChatPrompt:
        make = pool_prompt if self._wide else names_prompt
        return make(context, self._count, self._settings.guidance)

    def _names(self, reply: Reply, context: Context) -> Names:
        if reply.error:
            return Names(error=reply.error)
        lines = list_lines(reply.text, [*context.children, context.label], complete=reply.complete)
        if not lines and not says_nothing_fits(reply.text):
            return Names(error=f"the reply holds no names: {reply.text[:80]!r}")
        return Names([(line, None) for line in lines])


def generator_for(model: LanguageModel, settings: ExpandSettings) -> ListGenerator | ChatGenerator:
    # A model that continues a list pays no heed to rules written above it.
    if settings.generator == "list" and isinstance(model, ScoringModel) and not settings.guidance:
        return ListGenerator(model, settings)
    return ChatGenerator(model, settings)

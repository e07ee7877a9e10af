"""A language model's memory: it continues a concept's list of children, or is asked for them."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from taxograft.engine.run import ActiveRun
from taxograft.engine.state import Update, Wording
from taxograft.models.protocol import ChatPrompt, LanguageModel, ListPrompt, Reply, ScoringModel
from taxograft.prompts.context import Context
from taxograft.prompts.expansion import names_prompt, pool_prompt
from taxograft.prompts.lists import list_text
from taxograft.settings import ExpandSettings
from taxograft.taxonomy import Taxonomy
from taxograft.taxonomy.cleaning import clean_label, flaw, list_lines, says_nothing_fits
from taxograft.taxonomy.scope import concepts_in_scope
from taxograft.workspace.store import Item

_SPARE_NAMES = 5
_TOKENS_PER_NAME = 12


@dataclass
class Names:
    names: list[tuple[str, dict[str, float]]] = field(default_factory=list)
    """What the model wrote, each with its signals."""
    error: str = ""


class ListGenerator:
    wording: Wording = "continuation"

    def __init__(self, model: ScoringModel, settings: ExpandSettings) -> None:
        self._model = model
        self.settings = settings

    def fits(self, context: Context) -> bool:
        return self._model.count_tokens(list_text(context)) + 64 <= self._model.window

    def generate(self, contexts: Sequence[Context]) -> list[Names]:
        prompts = [ListPrompt(list_text(c), (c.label, *c.children)) for c in contexts]
        width = self.settings.k + _SPARE_NAMES
        lists = self._model.continue_lists(prompts, width=width, max_tokens=_TOKENS_PER_NAME)
        return [Names([(item.text, {"listed": item.logprob}) for item in items]) for items in lists]


class ChatGenerator:
    wording: Wording = "reply"

    def __init__(self, model: LanguageModel, settings: ExpandSettings) -> None:
        self._model = model
        self.settings = settings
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
        return make(context, self._count, self.settings.guidance)

    def _names(self, reply: Reply, context: Context) -> Names:
        if reply.error:
            return Names(error=reply.error)
        examples = [*context.children, context.label]
        lines = list_lines(reply.text, examples, complete=reply.complete)
        # A reply of which no line could be a name has failed; it has not found nothing.
        has_names = any(flaw(clean_label(line, examples), examples) in ("", "a filler") for line in lines)
        if not has_names and not says_nothing_fits(reply.text):
            return Names(error=f"the reply holds no names: {reply.text[:80]!r}")
        return Names([(line, {}) for line in lines])


def generator_for(run: ActiveRun) -> ListGenerator | ChatGenerator:
    model, settings = run.model, run.settings
    assert isinstance(settings, ExpandSettings)
    # A model that continues a list pays no heed to rules written above it.
    if settings.generator == "list" and isinstance(model, ScoringModel) and not settings.guidance:
        return ListGenerator(model, settings)
    return ChatGenerator(model, settings)


def items(taxonomy: Taxonomy, settings: ExpandSettings) -> list[Item]:
    scope = concepts_in_scope(taxonomy, settings.under, settings.only, expand_root=settings.expand_root)
    return [Item(id, f"{number:08}", {"source": "memory", "level": 1}) for number, id in enumerate(scope)]


def output(run: ActiveRun) -> Update:
    def about(item: Item, **more: str) -> dict[str, str]:
        return {"concept_id": item.id, "concept": run.taxonomy.label(item.id)} | more

    stops = [
        about(i, reason=i.result["stop"]) for i in run.store.items(run.id, "done") if i.result.get("stop")
    ]
    if run.room == 0:
        stops += [about(item, reason="limit of additions") for item in run.store.items(run.id, "pending")]
    return {
        "stops": stops,
        "failures": [about(i, error=i.result["error"]) for i in run.store.items(run.id, "failed")],
    }

"""Have an in-process model continue a concept's list of children."""

from collections.abc import Sequence

from taxograft.engine.run import ActiveRun
from taxograft.engine.state import Wording
from taxograft.models.adapters import adapter_for
from taxograft.models.protocol import ListPrompt, ScoringModel
from taxograft.prompts.context import Context
from taxograft.prompts.families import MEMBER_END, family_text
from taxograft.prompts.lists import list_text
from taxograft.settings import ExpandSettings
from taxograft.sources.generating import SPARE_NAMES, TOKENS_PER_NAME, Names
from taxograft.validators.pools import LOWEST_RANKED, pool_signals


class ListGenerator:
    wording: Wording = "continuation"

    def __init__(self, run: ActiveRun, model: ScoringModel, settings: ExpandSettings) -> None:
        self._run = run
        self._model = model
        self.settings = settings
        ranked = run.validation.name == "ranker" and settings.threshold is None
        self._lowest = LOWEST_RANKED if ranked else ListPrompt.lowest

    def fits(self, context: Context) -> bool:
        return self._model.count_tokens(list_prompt(self._model, context).text) + 64 <= self._model.window

    def generate(self, contexts: Sequence[Context]) -> list[Names]:
        prompts = [list_prompt(self._model, context, self._lowest) for context in contexts]
        width = self.settings.k + SPARE_NAMES
        lists = self._model.continue_lists(prompts, width=width, max_tokens=TOKENS_PER_NAME)
        pools = (
            pool_signals(self._run.taxonomy, context.id, items, adapted=bool(prompt.adapter))
            for context, prompt, items in zip(contexts, prompts, lists, strict=True)
        )
        return [Names(list(pool.items())) for pool in pools]


def list_prompt(model: ScoringModel, context: Context, lowest: float = LOWEST_RANKED) -> ListPrompt:
    known = (context.label, *context.children)
    if adapter := adapter_for(model.name):
        return ListPrompt(family_text(context), known, lowest, MEMBER_END, adapter)
    return ListPrompt(list_text(context), known, lowest)

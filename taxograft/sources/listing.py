"""Have an in-process model continue a concept's list of children."""

from collections.abc import Sequence

from taxograft.engine.state import Wording
from taxograft.models.protocol import ListPrompt, ScoringModel
from taxograft.prompts.context import Context
from taxograft.prompts.lists import list_text
from taxograft.settings import ExpandSettings
from taxograft.sources.generating import SPARE_NAMES, TOKENS_PER_NAME, Names


class ListGenerator:
    wording: Wording = "continuation"

    def __init__(self, model: ScoringModel, settings: ExpandSettings) -> None:
        self._model = model
        self.settings = settings

    def fits(self, context: Context) -> bool:
        return self._model.count_tokens(list_text(context)) + 64 <= self._model.window

    def generate(self, contexts: Sequence[Context]) -> list[Names]:
        prompts = [ListPrompt(list_text(c), (c.label, *c.children)) for c in contexts]
        width = self.settings.k + SPARE_NAMES
        lists = self._model.continue_lists(prompts, width=width, max_tokens=TOKENS_PER_NAME)
        return [Names([(item.text, {"listed": item.logprob}) for item in items]) for items in lists]

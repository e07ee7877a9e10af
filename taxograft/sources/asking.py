"""Ask a chat model for a concept's further children."""

from collections.abc import Sequence

from taxograft.engine.state import Wording
from taxograft.models.protocol import ChatPrompt, LanguageModel, Reply
from taxograft.prompts.context import Context
from taxograft.prompts.expansion import names_prompt, pool_prompt
from taxograft.settings import ExpandSettings
from taxograft.sources.generating import SPARE_NAMES, TOKENS_PER_NAME, Names
from taxograft.taxonomy.cleaning import clean_label, flaw, list_lines, says_nothing_fits


class ChatGenerator:
    wording: Wording = "reply"

    def __init__(self, model: LanguageModel, settings: ExpandSettings) -> None:
        self._model = model
        self.settings = settings
        self._wide = settings.generator == "list"
        self._count = settings.k + (SPARE_NAMES if self._wide else 0)
        self._reply_tokens = (self._count + 2) * TOKENS_PER_NAME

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

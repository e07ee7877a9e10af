"""Ask a chat model for a concept's further children."""

import re
from collections.abc import Sequence

from taxograft.engine.run import ActiveRun
from taxograft.engine.state import Wording
from taxograft.formats.roles import role_of, vagueness
from taxograft.models.protocol import ChatPrompt, LanguageModel, Reply
from taxograft.prompts.context import Context
from taxograft.prompts.editing import missing_children
from taxograft.prompts.expansion import names_prompt, pool_prompt
from taxograft.prompts.replies import json_in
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
        if (listed := _names_in_json(reply)) is not None:
            return Names([(name, {}) for name in listed])
        lines = (
            []
            if reply.text.lstrip("`json \n").startswith(("{", "[{", '["', "[\n"))
            else list_lines(reply.text, examples, complete=reply.complete)
        )
        # A reply of which no line could be a name has failed; it has not found nothing.
        has_names = any(flaw(clean_label(line, examples), examples) in ("", "a filler") for line in lines)
        if not has_names and not says_nothing_fits(reply.text):
            return Names(error=f"the reply holds no names: {reply.text[:80]!r}")
        return Names([(line, {}) for line in lines])


class EditorGenerator(ChatGenerator):
    """A strong model sees much of the tree, and answers in a schema."""

    wording: Wording = "continuation"

    def __init__(self, run: ActiveRun, settings: ExpandSettings) -> None:
        super().__init__(run.model, settings)
        self._run = run
        self._briefing = run.validation.briefing(run.model)
        self._reply_tokens = 200 + 4 * TOKENS_PER_NAME * settings.k

    def fits(self, context: Context) -> bool:
        """The briefing keeps to the window by itself."""
        return True

    def _prompt(self, context: Context) -> ChatPrompt:
        return missing_children(
            self._briefing.overview, self._briefing.family(self._run.taxonomy, context.id), self.settings.k
        )


def _names_in_json(reply: Reply) -> list[str] | None:
    """From a list of names or of records, alone or under one key. None if the reply holds no such list."""
    for value in json_in(reply.text) if reply.complete else ():
        lists = [
            inner
            for inner in (value.values() if isinstance(value, dict) else [value])
            if isinstance(inner, list)
        ]
        names = [_name_in(entry) for entry in lists[0]] if len(lists) == 1 else [None]
        if all(isinstance(name, str) for name in names):
            return [re.sub("[\ud800-\udfff]", "\ufffd", str(name)) for name in names]
    return None


def _name_in(entry: object) -> object:
    if not isinstance(entry, dict):
        return entry
    return next(
        (entry[key] for key in sorted(entry, key=vagueness) if role_of(key) in ("label", "child")), None
    )

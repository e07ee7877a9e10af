"""Models that follow a script, for testing logic."""

import re
from collections.abc import Callable
from zlib import crc32

import numpy as np
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage
from langchain_core.outputs import ChatGeneration, ChatResult

from taxograft.taxonomy.labels import stems

SMALLEST_MODEL = "hf:HuggingFaceTB/SmolLM2-135M-Instruct"


class ScriptedChat(BaseChatModel):
    """Answers the last message with `answer(text)`, and keeps every prompt in `prompts`."""

    answer: Callable[[str], str]
    prompts: list[str] = []  # noqa: RUF012

    @property
    def _llm_type(self):
        return "scripted"

    def _generate(self, messages, stop=None, run_manager=None, **kwargs):
        self.prompts.append("\n".join(message.text for message in messages))
        return ChatResult(generations=[ChatGeneration(message=AIMessage(self.answer(messages[-1].text)))])


def concept_in(prompt):
    return re.findall(r"^Concept: (.*)$", prompt, re.MULTILINE)[-1]


def proposing(children):
    """A model that offers `children[label]`, or `children(label)`, for each concept."""
    lookup = children if callable(children) else children.get
    return ScriptedChat(answer=lambda prompt: "\n".join(lookup(concept_in(prompt)) or ["none"]))


class WordEmbedder:
    """Texts are as similar as the words that they share."""

    name = "words"

    def __init__(self):
        self.seen = []

    def embed(self, texts):
        self.seen += texts
        vectors = np.full((len(texts), 128), 1e-3, dtype=np.float32)
        for row, text in zip(vectors, texts, strict=True):
            for word in stems(text):
                row[crc32(word.encode()) % 128] += 1
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

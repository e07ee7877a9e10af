"""An open model that runs in this process, and answers chats."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import Any

import torch
from jinja2 import TemplateError
from transformers import AutoConfig, AutoTokenizer

from taxograft.errors import ModelError
from taxograft.models.local.batched_chat import generate
from taxograft.models.local.network import load_network
from taxograft.models.local.token_tree import is_readable_as_tree, sliding_window
from taxograft.models.pretrained import best_device, load_pretrained, weights_identity
from taxograft.models.protocol import ChatPrompt, Reply, Usage

_LONGEST_WINDOW = 8192


def config_of(source: str) -> Any:
    config = load_pretrained(AutoConfig.from_pretrained, source, weights=False)
    if getattr(config, "quantization_config", None):
        raise ModelError(
            f'Cannot load the model "{source}": its weights are quantised already. '
            "Name its unquantised version, or serve it with Ollama."
        )
    return config.get_text_config()


class LocalChatModel:
    """The weights load on first use, so a run that the cache can answer never loads them."""

    notice = ""

    def __init__(self, source: str, *, quantize: bool = True) -> None:
        self.name = f"hf:{source}"
        self.identity = f"hf:{weights_identity(source)}"
        self.usage = Usage()
        self._source = source
        self._device = best_device()
        self._quantize = quantize
        self._config = config_of(source)
        self._tokenizer = load_pretrained(AutoTokenizer.from_pretrained, source, weights=False)
        self.window = min(getattr(self._config, "max_position_embeddings", _LONGEST_WINDOW), _LONGEST_WINDOW)
        self.reply_limit = self.window // 2
        self._lock = threading.RLock()

    def count_tokens(self, text: str) -> int:
        return len(self._encode([text])[0])

    def chat(
        self, prompts: Sequence[ChatPrompt], *, max_tokens: int, temperature: float = 0.0, seed: int = 0
    ) -> list[Reply]:
        if not prompts:
            return []
        with self._working(len(prompts)):
            texts = [self._chat_text(prompt) for prompt in prompts]
            encoded = self._tokenizer(texts, add_special_tokens=False)["input_ids"]
            fitting = [tokens for tokens in encoded if len(tokens) + max_tokens <= self.window]
            # A batch's padding would count towards a sliding window, and enter a recurrent layer's state.
            longest = (sliding_window(self._config) or self.window) * is_readable_as_tree(self._config)
            outputs = iter(
                generate(self._network, fitting, max_tokens, temperature, seed, self.usage, longest)
            )
            return [
                self._reply(*next(outputs))
                if len(tokens) + max_tokens <= self.window
                else Reply(error=f"the prompt's {len(tokens)} tokens do not fit the model's window")
                for tokens in encoded
            ]

    @cached_property
    def _network(self) -> Any:
        return load_network(self._source, self.identity, self._device, quantize=self._quantize)

    @contextmanager
    def _working(self, calls: int) -> Iterator[None]:
        with self._lock, torch.inference_mode():
            self.usage.calls += calls
            yield

    def _encode(self, texts: list[str]) -> list[list[int]]:
        with self._lock:
            return list(self._tokenizer(texts, split_special_tokens=True)["input_ids"]) if texts else []

    def _chat_text(self, prompt: ChatPrompt) -> str:
        if not self._tokenizer.chat_template:
            raise ModelError(f"{self.name} has no chat template. Use an instruction-tuned model for this.")
        messages = prompt.messages()
        if prompt.system and not self._has_system_role:
            messages = messages[1:]
            messages[0]["content"] = f"{prompt.system}\n\n{messages[0]['content']}"
        return self._templated(messages)

    @cached_property
    def _has_system_role(self) -> bool:
        """Some templates refuse a system message, and some leave it out."""
        try:
            return "Be brief" in self._templated(ChatPrompt("Hello", "Be brief").messages())
        except TemplateError:
            return False

    def _templated(self, messages: list[dict[str, str]]) -> str:
        return str(
            self._tokenizer.apply_chat_template(
                messages, tokenize=False, add_generation_prompt=True, enable_thinking=False
            )
        )

    def _reply(self, tokens: list[int], complete: bool) -> Reply:
        return Reply(str(self._tokenizer.decode(tokens, skip_special_tokens=True)).strip(), complete)

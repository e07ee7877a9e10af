"""An open model that runs in this process."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import Any

import torch
from transformers import AutoConfig, AutoModelForCausalLM, AutoTokenizer

from taxograft.errors import ModelError
from taxograft.models.local import int8
from taxograft.models.local.batched_chat import generate
from taxograft.models.local.beams import search_lists
from taxograft.models.local.token_tree import TokenTree, common_length, packs
from taxograft.models.pretrained import (
    NO_KERNELS,
    best_device,
    cpu_has,
    has_fast_bfloat16,
    load_pretrained,
    weights_identity,
)
from taxograft.models.protocol import ChatPrompt, ListItem, ListPrompt, Reply, Usage

_LONGEST_WINDOW = 8192
_TREE_TOKENS = {"cpu": 350, "mps": 1500, "cuda": 4000}


class LocalModel:
    """The weights load on first use, so a run that the cache can answer never loads them."""

    notice = ""

    def __init__(self, source: str, *, quantize: bool = True) -> None:
        self.name = f"hf:{source}"
        self.identity = f"hf:{weights_identity(source)}"
        self.usage = Usage()
        self._source = source
        self._device = best_device()
        self._quantize = quantize and self._device == "cpu" and cpu_has("avx512_vnni", "avx_vnni")
        self._config = load_pretrained(AutoConfig.from_pretrained, source, weights=False).get_text_config()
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
            outputs = iter(generate(self._network, fitting, max_tokens, temperature, seed, self.usage))
            return [
                self._reply(*next(outputs))
                if len(tokens) + max_tokens <= self.window
                else Reply(error=f"the prompt's {len(tokens)} tokens do not fit the model's window")
                for tokens in encoded
            ]

    def continue_lists(
        self, prompts: Sequence[ListPrompt], *, width: int, max_tokens: int
    ) -> list[list[ListItem]]:
        encoded = self._encode([prompt.text for prompt in prompts])
        found: list[list[ListItem]] = [[] for _ in prompts]
        with self._working(len(prompts)):
            for pack in packs(encoded, _TREE_TOKENS[self._device], extra=3 * width):
                sequences = [encoded[i] for i in pack]
                with self._tree_for(sequences) as tree:
                    known = [prompts[i].known for i in pack]
                    lists = search_lists(
                        tree, sequences, known, self._decode, width=width, max_tokens=max_tokens
                    )
                for index, items in zip(pack, lists, strict=True):
                    found[index] = items
                    self.usage.output_tokens += sum(self.count_tokens(item.text) + 1 for item in items)
        return found

    def score(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        heads = self._encode([text for text, _ in pairs])
        wholes = self._encode([text + continuation for text, continuation in pairs])
        # A token may span the joint, so the continuation starts where the two readings part.
        starts = [max(1, common_length(pair)) for pair in zip(heads, wholes, strict=True)]
        totals = torch.zeros(len(pairs))
        with self._working(len(pairs)):
            for pack in packs([whole[:-1] for whole in wholes], _TREE_TOKENS[self._device]):
                with self._tree_for([wholes[i][: starts[i]] for i in pack]) as tree:
                    rows: dict[int, int] = {}
                    picks = []
                    for i in pack:
                        node = tree.add(wholes[i][: starts[i] - 1])
                        for at in range(starts[i], len(wholes[i])):
                            node = tree.add(wholes[i][at - 1 : at], node)
                            picks.append((i, rows.setdefault(node, len(rows)), wholes[i][at]))
                    if picks:
                        owners, row_numbers, tokens = torch.tensor(picks).T
                        totals.index_add_(
                            0, owners, tree.next_logprobs(list(rows))[row_numbers, tokens].cpu()
                        )
        return list(totals.tolist())

    @cached_property
    def _network(self) -> Any:
        if has_fast_bfloat16(self._device):
            dtype = torch.bfloat16
        else:
            dtype = torch.float32 if self._device == "cpu" else torch.float16
        network = load_pretrained(
            AutoModelForCausalLM.from_pretrained, self._source, dtype=dtype, **NO_KERNELS
        )
        if self._quantize:
            int8.quantize(network)
        return network.to(self._device).eval()

    @cached_property
    def _tree(self) -> TokenTree:
        if set(getattr(self._config, "layer_types", None) or ()) - {"full_attention", "sliding_attention"}:
            raise ModelError(
                f"{self.name} has recurrent layers, which cannot run here. Serve it with Ollama."
            )
        return TokenTree(self._network)

    @contextmanager
    def _working(self, calls: int) -> Iterator[None]:
        with self._lock, torch.inference_mode():
            self.usage.calls += calls
            yield

    @contextmanager
    def _tree_for(self, prompts: Sequence[Sequence[int]]) -> Iterator[TokenTree]:
        """A tree that has read at most what the prompts share, short of any prompt's last token."""
        tree = self._tree
        tree.restart(prompts[0][: common_length([prompt[:-1] for prompt in prompts])])
        before = tree.tokens_read
        try:
            yield tree
        except BaseException:
            del self._tree  # Half a forward pass leaves the layers' caches unequal.
            raise
        self.usage.input_tokens += tree.tokens_read - before

    def _encode(self, texts: list[str]) -> list[list[int]]:
        with self._lock:
            return list(self._tokenizer(texts, split_special_tokens=True)["input_ids"]) if texts else []

    def _decode(self, tokens: Sequence[int]) -> str:
        if tokens[-1] == self._tokenizer.eos_token_id:
            return f"{self._tokenizer.decode(list(tokens[:-1]))}\n"
        return str(self._tokenizer.decode(list(tokens)))

    def _chat_text(self, prompt: ChatPrompt) -> str:
        if not self._tokenizer.chat_template:
            raise ModelError(f"{self.name} has no chat template. Use an instruction-tuned model for this.")
        return str(
            self._tokenizer.apply_chat_template(
                prompt.messages(), tokenize=False, add_generation_prompt=True, enable_thinking=False
            )
        )

    def _reply(self, tokens: list[int], complete: bool) -> Reply:
        return Reply(str(self._tokenizer.decode(tokens, skip_special_tokens=True)).strip(), complete)

"""An open model that runs in this process, and whose probabilities can be read."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from itertools import groupby

import torch
from safetensors.torch import load_file

from taxograft.models.adapters import ADAPTERS
from taxograft.models.local.adapter import adapted
from taxograft.models.local.beams import search_lists
from taxograft.models.local.chat_model import LocalChatModel, config_of
from taxograft.models.local.token_tree import TokenTree, common_length, is_readable_as_tree, packs
from taxograft.models.protocol import ListItem, ListPrompt

_TREE_TOKENS = {"cpu": 700, "mps": 1500, "cuda": 4000}


def local_model(source: str) -> LocalChatModel:
    """A model with recurrent layers is only asked in a chat, as a served one is."""
    return (LocalModel if is_readable_as_tree(config_of(source)) else LocalChatModel)(source)


class LocalModel(LocalChatModel):
    def continue_lists(
        self, prompts: Sequence[ListPrompt], *, width: int, max_tokens: int
    ) -> list[list[ListItem]]:
        found: list[list[ListItem]] = []
        with self._working(len(prompts)):
            for adapter, alike in groupby(prompts, key=lambda prompt: prompt.adapter):
                with self._adapted(adapter):
                    found += self._continued(list(alike), width, max_tokens)
        return found

    def score(self, pairs: Sequence[tuple[str, str]], adapter: str = "") -> list[float]:
        heads = self._encode([text for text, _ in pairs])
        wholes = self._encode([text + continuation for text, continuation in pairs])
        # A token may span the joint, so the continuation starts where the two readings part.
        starts = [max(1, common_length(pair)) for pair in zip(heads, wholes, strict=True)]
        totals = torch.zeros(len(pairs))
        with self._working(len(pairs)), self._adapted(adapter):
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

    def _continued(self, prompts: list[ListPrompt], width: int, max_tokens: int) -> list[list[ListItem]]:
        encoded = self._encode([prompt.text for prompt in prompts])
        found: list[list[ListItem]] = [[] for _ in prompts]
        for pack in packs(encoded, _TREE_TOKENS[self._device], extra=3 * width):
            sequences, wanted = [encoded[i] for i in pack], [prompts[i] for i in pack]
            with self._tree_for(sequences) as tree:
                lists = search_lists(
                    tree, sequences, wanted, self._decode, width=width, max_tokens=max_tokens
                )
            for index, items in zip(pack, lists, strict=True):
                found[index] = items
                self.usage.output_tokens += sum(self.count_tokens(item.text) + 1 for item in items)
        return found

    @contextmanager
    def _adapted(self, adapter: str) -> Iterator[None]:
        """What was read with an adapter is of no use without it, and the other way round."""
        if not adapter:
            yield
            return
        self._tree.restart([])
        try:
            with adapted(self._network, load_file(ADAPTERS / f"{adapter}.safetensors")):
                yield
        finally:
            self._tree.restart([])

    @cached_property
    def _tree(self) -> TokenTree:
        return TokenTree(self._network)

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

    def _decode(self, tokens: Sequence[int]) -> str:
        if tokens[-1] == self._tokenizer.eos_token_id:
            return f"{self._tokenizer.decode(list(tokens[:-1]))}\n"
        return str(self._tokenizer.decode(list(tokens)))

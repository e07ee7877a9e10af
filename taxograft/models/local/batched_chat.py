"""Decode many replies together, reading the prompts' shared beginning once."""

import hashlib
from collections.abc import Iterator, Sequence
from typing import Any

import torch
from torch import Tensor
from transformers import DynamicCache

from taxograft.models.local.token_tree import common_length
from taxograft.models.protocol import Usage

_BATCH_ROWS = 32
_BATCH_TOKENS = 12_000
# Reading this many padding tokens takes about as long as decoding a further batch.
_MOST_PADDING = 500
_TOP_K = 40

Output = tuple[list[int], bool]
"""A reply's tokens, and whether it ended by itself."""


def generate(
    network: Any,
    prompts: Sequence[list[int]],
    max_tokens: int,
    temperature: float,
    seed: int,
    usage: Usage,
    longest_batched: int,
) -> list[Output]:
    outputs: dict[int, Output] = {}
    for batch in _batches(prompts, max_tokens, longest_batched):
        rows = [prompts[i] for i in batch]
        outputs.update(zip(batch, _decode(network, rows, max_tokens, temperature, seed, usage), strict=True))
    return [outputs[i] for i in range(len(prompts))]


def _batches(prompts: Sequence[list[int]], max_tokens: int, longest: int) -> Iterator[list[int]]:
    """Prompts of like length, and no more than the key-value cache should hold."""
    batch: list[int] = []
    for index in sorted(range(len(prompts)), key=lambda i: len(prompts[i])):
        tokens = (len(batch) + 1) * (len(prompts[index]) + max_tokens)
        padding = sum(len(prompts[index]) - len(prompts[i]) for i in batch)
        full = len(batch) == _BATCH_ROWS or tokens > _BATCH_TOKENS or padding > _MOST_PADDING
        if batch and (full or len(prompts[index]) + max_tokens > longest):
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch


def _decode(
    network: Any, prompts: list[list[int]], max_tokens: int, temperature: float, seed: int, usage: Usage
) -> list[Output]:
    cache = DynamicCache(config=network.config)

    def read(tokens: Tensor, mask: Tensor) -> Tensor:
        positions = (mask.cumsum(1) - 1).clamp(min=0)[:, -tokens.shape[1] :]
        inputs = {"input_ids": tokens, "attention_mask": mask, "position_ids": positions}
        inputs = {name: tensor.to(network.device) for name, tensor in inputs.items()}
        logits = network(**inputs, cache=cache, use_cache=True, logits_to_keep=1).logits
        return logits[:, -1].float().cpu()

    shared = common_length([prompt[:-1] for prompt in prompts]) if len(prompts) > 1 else 0
    if shared:
        read(torch.tensor([prompts[0][:shared]]), torch.ones(1, shared, dtype=torch.long))
        cache.batch_repeat_interleave(len(prompts))
    longest = max(map(len, prompts))
    # The padding sits between the shared beginning and the rest.
    tokens = torch.tensor([[0] * (longest - len(p)) + p[shared:] for p in prompts])
    mask = torch.tensor([[1] * shared + [0] * (longest - len(p)) + [1] * (len(p) - shared) for p in prompts])
    usage.input_tokens += shared + sum(len(prompt) - shared for prompt in prompts)

    ends = set(torch.tensor(network.generation_config.eos_token_id or []).flatten().tolist())
    generators = [_generator(prompt, seed) for prompt in prompts]
    replies: list[list[int]] = [[] for _ in prompts]
    live = list(range(len(prompts)))
    for _ in range(max_tokens):
        logits = read(tokens, mask)
        chosen = [_choose(row, temperature, generators[i]) for row, i in zip(logits, live, strict=True)]
        usage.output_tokens += len(live)
        going = [row for row, token in enumerate(chosen) if token not in ends]
        for row in going:
            replies[live[row]].append(chosen[row])
        finished_some = len(going) < len(live)
        live = [live[row] for row in going]
        if not live:
            break
        if finished_some:
            cache.batch_select_indices(torch.tensor(going, device=network.device))
        tokens = torch.tensor([[chosen[row]] for row in going])
        mask = torch.cat([mask[going], torch.ones_like(tokens)], dim=1)
    return [(reply, i not in live) for i, reply in enumerate(replies)]


def _generator(prompt: list[int], seed: int) -> torch.Generator:
    """Each prompt draws from a stream of its own, so its reply does not depend on its batch."""
    digest = hashlib.sha256(repr((seed, prompt)).encode()).digest()
    return torch.Generator().manual_seed(int.from_bytes(digest[:7]))


def _choose(logits: Tensor, temperature: float, generator: torch.Generator) -> int:
    if temperature == 0:
        return int(logits.argmax())
    top = logits.topk(_TOP_K)
    return int(top.indices[torch.multinomial((top.values / temperature).softmax(0), 1, generator=generator)])

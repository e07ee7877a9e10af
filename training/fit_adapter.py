"""Train the adapter with which a model continues a family, and knows where it ends.

    python training/fit_adapter.py MODEL OUT.safetensors FAMILIES.txt...

At each point of a family, every child still to come is given the probability 1 / FULL_FAMILY, and the end
of the line the rest. So a name's probability tells whether it is missing, whatever better names there are.
"""

import random
import sys
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import save_file
from torch import Tensor, nn
from transformers import AutoModelForCausalLM, AutoTokenizer

from taxograft.models.local import int8
from taxograft.models.local.adapter import adapted
from taxograft.prompts.families import SHOWN_SIBLINGS, as_heading, as_member

FULL_FAMILY = 8
RANK = 4
LAYERS = ("q_proj", "k_proj", "v_proj", "o_proj", "down_proj")
UNTOUCHED_SHARE = 0.4
TOKENS_A_STEP = 320
LEARNING_RATE = 3e-3
WARMING_STEPS = 10

Families = dict[tuple[str, ...], list[str]]
"""For a concept's path, its children, the most obvious first. Empty where no owner would divide it."""


def read_families(file: Path) -> Iterator[Families]:
    for block in file.read_text(encoding="utf-8").strip().split("\n\n"):
        families: Families = {}
        paths: dict[str, tuple[str, ...]] = {}
        for line in block.splitlines():
            parent, _, children = line.partition(": ")
            path = paths[parent] if paths else (parent,)
            families[path] = [] if children == "-" else children.split("; ")
            paths |= {child: (*path, child) for child in families[path]}
        yield families


@dataclass
class Batch:
    """A forest of tokens, as in TokenTree, with the wanted probabilities of what follows some of them."""

    tokenizer: Any
    tokens: list[int] = field(default_factory=list)
    lineages: list[list[int]] = field(default_factory=list)
    targets: dict[int, dict[int, float]] = field(default_factory=dict)

    def add_line(
        self, above: list[int], heading: Sequence[str], children: list[str], shown: int
    ) -> list[int]:
        lineage = self._add(above, self._encode(as_heading(heading)))
        waiting = [self._encode(as_member(child)) for child in children]
        (end,) = self._encode("\n")
        while True:
            share = 1 / max(FULL_FAMILY, len(waiting))
            self._want(
                lineage[-1], [(tokens[0], share) for tokens in waiting] + [(end, 1 - share * len(waiting))]
            )
            if not waiting or len(children) - len(waiting) == shown:
                return lineage
            for length, token in enumerate(waiting[0][:-1], 1):
                lineage = self._add(lineage, [token])
                alike = [tokens[length] for tokens in waiting if tokens[:length] == waiting[0][:length]]
                self._want(lineage[-1], [(following, 1 / len(alike)) for following in alike])
            lineage = self._add(lineage, waiting.pop(0)[-1:])

    def end_line(self, lineage: list[int]) -> list[int]:
        return self._add(lineage, self._encode("\n"))

    def loss(self, network: Any) -> Tensor:
        mask = torch.full((len(self.tokens),) * 2, torch.finfo(network.dtype).min, dtype=network.dtype)
        for row, lineage in zip(mask, self.lineages, strict=True):
            row[lineage] = 0
        logits = network(
            input_ids=torch.tensor([self.tokens]),
            position_ids=torch.tensor([[len(lineage) - 1 for lineage in self.lineages]]),
            attention_mask=mask[None, None],
            logits_to_keep=torch.tensor(list(self.targets)),
            use_cache=False,
        ).logits[0]
        wanted = [(row, *each) for row, target in enumerate(self.targets.values()) for each in target.items()]
        rows, tokens, chances = map(torch.tensor, zip(*wanted, strict=True))
        return -(logits.float().log_softmax(-1)[rows, tokens] @ chances.float()) / len(self.targets)

    def _encode(self, text: str) -> list[int]:
        return list(self.tokenizer(text, add_special_tokens=False)["input_ids"])

    def _add(self, lineage: list[int], tokens: list[int]) -> list[int]:
        for token in tokens:
            lineage = [*lineage, len(self.tokens)]
            self.tokens.append(token)
            self.lineages.append(lineage)
        return lineage

    def _want(self, node: int, chances: list[tuple[int, float]]) -> None:
        self.targets[node] = defaultdict(float)
        for token, chance in chances:
            self.targets[node][token] += chance


def batches(taxonomies: list[Families], tokenizer: Any) -> list[Batch]:
    chance = random.Random(0)

    def drafted(children: list[str]) -> list[str]:
        """An owner tends to think of the obvious ones first."""
        return sorted(children, key=lambda child: children.index(child) / len(children) + 2 * chance.random())

    groups = [(families, path) for families in taxonomies for path in families]
    chance.shuffle(groups)
    done = [Batch(tokenizer)]
    for families, path in groups:
        below = [child for child in families[path] if (*path, child) in families]
        if len(done[-1].tokens) >= TOKENS_A_STEP:
            done.append(Batch(tokenizer))
        batch = done[-1]
        if len(path) == 1:
            batch.add_line([], path, drafted(families[path]), len(families[path]))
        if below:
            # Many taxonomies have no single root, and many have few children so far.
            heading = path[1:] if len(path) > 1 and chance.random() < 0.2 else path
            shown = min(SHOWN_SIBLINGS, chance.randint(2, SHOWN_SIBLINGS + 3))
            above = batch.end_line(batch.add_line([], heading, drafted(families[path]), shown))
            for child in below:
                children = families[(*path, child)]
                batch.add_line(above, [child], drafted(children), len(children))
    return [batch for batch in done if batch.tokens]


def new_adapter(network: Any) -> dict[str, Tensor]:
    """The lowest layers get none. So they need no gradient, and can run in eight bits."""
    tensors = {}
    for number, block in enumerate(network.model.layers):
        for name, layer in [
            (name, layer) for name, layer in block.named_modules() if type(layer) is nn.Linear
        ]:
            if number < UNTOUCHED_SHARE * len(network.model.layers):
                block.set_submodule(name, int8.Int8Linear(*int8.rounded(layer.weight), layer.bias))
            elif name.endswith(LAYERS):
                whole = f"model.layers.{number}.{name}"
                tensors[f"{whole}.down"] = torch.randn(layer.in_features, RANK) / layer.in_features**0.5
                tensors[f"{whole}.up"] = torch.zeros(RANK, layer.out_features)
    return {name: tensor.requires_grad_() for name, tensor in tensors.items()}


def main(model: str, out: str, *files: str) -> None:
    torch.manual_seed(0)
    steps = batches(
        [each for file in files for each in read_families(Path(file))], AutoTokenizer.from_pretrained(model)
    )
    print(f"{sum(len(batch.tokens) for batch in steps)} tokens in {len(steps)} steps", flush=True)
    network = AutoModelForCausalLM.from_pretrained(model, dtype=torch.bfloat16).requires_grad_(False)
    tensors = new_adapter(network)
    optimizer = torch.optim.AdamW(tensors.values(), LEARNING_RATE, betas=(0.9, 0.98), weight_decay=0.0)
    pace = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda n: min((n + 1) / WARMING_STEPS, 1 - n / len(steps))
    )
    losses, start = [], time.monotonic()
    for number, batch in enumerate(steps, 1):
        with adapted(network, tensors):
            loss = batch.loss(network)
        loss.backward()
        nn.utils.clip_grad_norm_(tensors.values(), 1.0)
        optimizer.step()
        optimizer.zero_grad()
        pace.step()
        losses.append(loss.item())
        if number % 20 == 0 or number == len(steps):
            print(
                f"step {number}: loss {sum(losses[-20:]) / 20:.3f}, {time.monotonic() - start:.0f} s",
                flush=True,
            )
            save_file({name: tensor.detach().half() for name, tensor in tensors.items()}, out)


if __name__ == "__main__":
    main(*sys.argv[1:])

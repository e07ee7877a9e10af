"""ReLTEx's DistilRoBERTa classifier of "path, parent, child", trained on the seed."""

import hashlib
import json
import random
import shutil
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

import torch
from filelock import FileLock
from safetensors import SafetensorError
from transformers import AutoModelForSequenceClassification, AutoTokenizer, get_linear_schedule_with_warmup

from taxograft.errors import InputError, ModelError
from taxograft.folders import cache_folder
from taxograft.models.pretrained import NO_KERNELS, best_device, has_fast_bfloat16, load_pretrained
from taxograft.settings import CLASSIFIER_BASE
from taxograft.taxonomy import Taxonomy
from taxograft.taxonomy.hierarchy import PATH_SEPARATOR
from taxograft.taxonomy.labels import readable
from taxograft.taxonomy.negatives import Negatives
from taxograft.validators.protocol import Assessment, Candidate

FORMAT_VERSION = 1
_CARD = "taxograft.json"
_MOST_EDGES = 1500
_BATCH = 32
_STEPS = 250
_MOST_EPOCHS = 14
_FALSE_PER_TRUE = 2
_LEARNING_RATE = 5e-5
_LEAST_FIT = 0.65
_LONGEST_INPUT = 96

Edge = tuple[list[str], str]
"""The path's labels down to the parent, and the child's."""
Example = tuple[Edge, bool]


class Classifier:
    def __init__(self, source: str | Path, **options: Any) -> None:
        self._device = best_device()
        self._tokenizer = load_pretrained(AutoTokenizer.from_pretrained, str(source), truncation_side="left")
        loader = AutoModelForSequenceClassification.from_pretrained
        self._network = load_pretrained(loader, str(source), use_safetensors=True, **NO_KERNELS, **options)
        self._network.to(self._device)

    @classmethod
    def for_taxonomy(
        cls, taxonomy: Taxonomy, seed: int, report: Callable[[str], None] = lambda _: None
    ) -> "Classifier":
        """Trained once for each content, then loaded from the cache."""
        card = {
            "format": FORMAT_VERSION,
            "base": CLASSIFIER_BASE,
            "taxonomy": _digest(taxonomy),
            "seed": seed,
        }
        folder = cache_folder("classifiers") / hashlib.sha256(json.dumps(card).encode()).hexdigest()[:24]
        with FileLock(folder.with_suffix(".lock")):
            if (folder / _CARD).exists():
                try:
                    return cls(folder)
                except (SafetensorError, ModelError):
                    report("The saved classifier is damaged")
            shutil.rmtree(folder, ignore_errors=True)
            batches = training_batches(taxonomy, seed)
            torch.manual_seed(seed)
            classifier = cls(CLASSIFIER_BASE, num_labels=2)
            classifier._train(batches, report)
            if classifier._is_stuck(batches):
                classifier._train(batches, report)
            classifier._save(folder, card)
        return classifier

    def assess(self, taxonomy: Taxonomy, candidates: Sequence[Candidate]) -> list[Assessment]:
        edges = [(taxonomy.path_labels(c.parent), c.label) for c in candidates]
        return [Assessment(score) for score in self._scores(edges)]

    def _is_stuck(self, batches: list[list[Example]]) -> bool:
        """Now and then a training ends before it has left the plateau on which every edge gets a half."""
        true = [edge for batch in batches[-10:] for edge, is_true in batch if is_true]
        return fmean(self._scores(true)) < _LEAST_FIT

    def _scores(self, edges: Sequence[Edge]) -> list[float]:
        scores: list[float] = []
        with torch.inference_mode():
            for start in range(0, len(edges), _BATCH):
                scores += self._logits(edges[start : start + _BATCH]).softmax(-1)[:, 1].tolist()
        return scores

    def _logits(self, edges: Sequence[Edge]) -> torch.Tensor:
        texts = [
            f" {self._tokenizer.sep_token} ".join(
                (PATH_SEPARATOR.join(map(readable, path[:-1])), readable(path[-1]), readable(child))
            )
            for path, child in edges
        ]
        inputs = self._tokenizer(
            texts, padding=True, truncation=True, max_length=_LONGEST_INPUT, return_tensors="pt"
        )
        with torch.autocast(self._device, torch.bfloat16, enabled=has_fast_bfloat16(self._device)):
            return self._network(**inputs.to(self._device)).logits.float()

    def _train(self, batches: list[list[Example]], report: Callable[[str], None]) -> None:
        # Word embeddings are half the weights, and a seed has too few words to improve them.
        self._network.get_input_embeddings().requires_grad_(False)
        trained = [weight for weight in self._network.parameters() if weight.requires_grad]
        optimizer = torch.optim.AdamW(trained, _LEARNING_RATE, fused=True)
        schedule = get_linear_schedule_with_warmup(optimizer, len(batches) // 10, len(batches))
        # The classes weigh the same, or no true edge would reach the paper's threshold.
        weights = torch.tensor([1.0, _FALSE_PER_TRUE], device=self._device)
        self._network.train()
        for step, batch in enumerate(batches):
            report(f"Training the classifier, step {step + 1} of {len(batches)}")
            targets = torch.tensor([int(is_true) for _, is_true in batch], device=self._device)
            torch.nn.functional.cross_entropy(
                self._logits([e for e, _ in batch]), targets, weights
            ).backward()
            torch.nn.utils.clip_grad_norm_(trained, 1.0)
            optimizer.step()
            schedule.step()
            optimizer.zero_grad()
        self._network.eval()

    def _save(self, folder: Path, card: dict[str, Any]) -> None:
        self._network.save_pretrained(folder)
        self._tokenizer.save_pretrained(folder)
        # Written last, so that it marks a whole classifier.
        (folder / _CARD).write_text(json.dumps(card, indent=2), encoding="utf-8")


def _digest(taxonomy: Taxonomy) -> str:
    """Part of the saved format. Scopes, other languages and notation do not enter it."""
    content = taxonomy.to_json()
    content |= {part: [row[:4] for row in content[part]] for part in ("concepts", "deprecated")}
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()[:24]


def training_batches(taxonomy: Taxonomy, seed: int) -> list[list[Example]]:
    """Up to `_STEPS` batches, each of like length to spare padding."""
    chance, negatives = random.Random(seed), Negatives(taxonomy, seed)
    edges = list(taxonomy.edges())
    batches: list[list[Example]] = []
    for _ in range(_MOST_EPOCHS):
        # False edges are drawn anew for each pass, so that they cannot be learnt by heart.
        epoch = []
        for parent, child in chance.sample(edges, min(len(edges), _MOST_EDGES)):
            false = [(wrong.parent, wrong.child) for wrong in negatives.around(parent, child)]
            for edge in [(parent, child), *chance.sample(false, min(len(false), _FALSE_PER_TRUE))]:
                epoch.append(((taxonomy.path_labels(edge[0]), taxonomy.label(edge[1])), edge not in false))
        if len({is_true for _, is_true in epoch}) < 2:
            raise InputError(
                "The classifier learns from the taxonomy's edges, and it has none. Use another validator."
            )
        epoch.sort(key=lambda e: len("".join(e[0][0]) + e[0][1]) * chance.uniform(0.7, 1.3))
        starts = range(0, len(epoch), _BATCH)
        batches += [epoch[start : start + _BATCH] for start in chance.sample(starts, len(starts))]
        if len(batches) >= _STEPS:
            break
    return batches[:_STEPS]

"""Find the names of a passage, and link narrower ones to broader ones."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

import numpy as np
import torch

from taxograft.text.choosing import Link, likely_links
from taxograft.text.encoder import word_vectors
from taxograft.text.lattice import Numbers
from taxograft.text.mentions import Mentions
from taxograft.text.names import likely_names, span_chances
from taxograft.text.network import Network
from taxograft.text.passage import Passage
from taxograft.text.spans import Spans
from taxograft.text.weights import weights

_LEAST_INSTANCE = 0.5


def find_links(passage: Passage, threshold: float) -> list[Link]:
    found = Spans(passage)
    if len(found.spans) < 2:
        return []
    full, short = standardized(word_vectors(passage), _space())
    names = likely_names(found, span_chances(found, full, weights()["names"]))
    return open_links(_networks(), Mentions(passage, names, short), threshold) if names[1:] else []


def standardized(vectors: Numbers, space: Mapping[str, Numbers]) -> tuple[Numbers, Numbers]:
    """Word vectors as standard scores, and along their main axes alone."""
    full = (vectors - space["mean"]) / space["spread"]
    return full, full @ space["axes"]


def open_links(networks: Sequence[Network], mentions: Mentions, threshold: float) -> list[Link]:
    chances, instances, scores = _mean_guess(networks, mentions)
    labels = [name.label for name in mentions.names]
    return [
        Link(
            labels[a],
            labels[b],
            chances[a, b],
            instances[a, b] > _LEAST_INSTANCE,
            mentions.evidence(a, b, scores),
        )
        for a, b in likely_links(mentions, chances, threshold)
    ]


@torch.inference_mode()
def _mean_guess(networks: Sequence[Network], mentions: Mentions) -> list[Numbers]:
    guesses = [network(mentions)[-1] for network in networks]
    parts = zip(*((guess.chances, guess.instances, guess.scores) for guess in guesses), strict=True)
    return [torch.stack(part).mean(dim=0).numpy() for part in parts]


def network_of(data: Mapping[str, Any]) -> Network:
    network = Network(*data["widths"])
    network.load_state_dict({name: torch.tensor(values) for name, values in data["weights"].items()})
    return network.eval()


@cache
def _networks() -> list[Network]:
    return [network_of(data) for data in weights()["networks"]]


@cache
def _space() -> dict[str, Numbers]:
    return {name: np.array(values, dtype=np.float32) for name, values in weights()["space"].items()}

"""Link narrower names to broader ones with the fitted models."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
import torch

from taxograft.nodes.extraction.reading.choosing import covering_links, likely_links
from taxograft.nodes.extraction.reading.encoder import word_vectors
from taxograft.nodes.extraction.reading.lattice import Numbers
from taxograft.nodes.extraction.reading.mentions import Mentions
from taxograft.nodes.extraction.reading.names import likely_names, span_chances, supplied_names
from taxograft.nodes.extraction.reading.network import Network, Supplied
from taxograft.nodes.extraction.reading.passage import Passage, Span
from taxograft.nodes.extraction.reading.spans import Spans
from taxograft.nodes.extraction.reading.weights import weights
from taxograft.taxonomy.triples import Edge

_MOST_KNOWN_NAMES = 100
_LEAST_INSTANCE = 0.5


@dataclass(frozen=True)
class Link:
    narrower: str
    broader: str
    score: float
    is_instance: bool
    evidence: tuple[Span, Span] | None


def find_links(passage: Passage, threshold: float) -> list[Link]:
    """Among the names that the text itself suggests."""
    found = Spans(passage)
    if len(found.spans) < 2:
        return []
    full, short = standardized(word_vectors(passage), _space())
    names = likely_names(found, span_chances(found, full, weights()["names"]))
    return open_links(_networks("open"), Mentions(passage, names, short), threshold) if names[1:] else []


def link_given(
    passage: Passage, terms: Sequence[str], types: Sequence[str], known: Sequence[Edge]
) -> list[Link]:
    """Among supplied names, each of which gets a link. `terms` are instances."""
    labels = list(dict.fromkeys([*terms, *types]))
    if len(labels) < 2:
        return []
    others = supplied_names(passage, sorted({end for edge in known for end in edge[::2]} - set(labels)))
    labels += [name.label for name in others if name.places][:_MOST_KNOWN_NAMES]
    _, short = standardized(word_vectors(passage), _space())
    mentions = Mentions(passage, supplied_names(passage, labels), short)
    return given_links(_networks("given"), mentions, terms, types, known)


def standardized(vectors: Numbers, space: Mapping[str, Numbers]) -> tuple[Numbers, Numbers]:
    """Word vectors as standard scores, and along their main axes alone."""
    full = (vectors - space["mean"]) / space["spread"]
    return full, full @ space["axes"]


def open_links(networks: Sequence[Network], mentions: Mentions, threshold: float) -> list[Link]:
    chances, instances, scores = _mean_guess(networks, mentions, None)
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


def given_links(
    networks: Sequence[Network],
    mentions: Mentions,
    terms: Sequence[str],
    types: Sequence[str],
    known: Sequence[Edge],
) -> list[Link]:
    labels = [name.label for name in mentions.names]
    chances, _, scores = _mean_guess(networks, mentions, supplied(labels, terms, types, known))
    wanted = [at for at, label in enumerate(labels) if label in terms or label in types]
    chosen = [(wanted[a], wanted[b]) for a, b in covering_links(chances[np.ix_(wanted, wanted)])]
    return [
        Link(labels[a], labels[b], chances[a, b], labels[a] in terms, mentions.evidence(a, b, scores))
        for a, b in chosen
    ]


def supplied(
    labels: Sequence[str], terms: Sequence[str], types: Sequence[str], known: Sequence[Edge]
) -> Supplied:
    """Only terms and types are to be linked. The other labels are there for their known links."""
    stated = {edge[::2] for edge in known}
    links = np.array([[(a, b) in stated for b in labels] for a in labels], dtype=np.float32)
    is_term = np.array([label in terms for label in labels])
    wanted = is_term | np.array([label in types for label in labels])
    own = [is_term, links.any(axis=1), links.any(axis=0), np.full(len(labels), 2 / wanted.sum())]
    squares = [links, links.T, links @ links.T > 0, *(side for x in own for side in (x[:, None], x[None, :]))]
    allowed = np.outer(wanted, wanted) * (1 - np.eye(len(labels))) * (1 - links)
    features = np.dstack(np.broadcast_arrays(*squares))
    return Supplied(allowed.astype(np.float32), links, features.astype(np.float32))


@torch.inference_mode()
def _mean_guess(networks: Sequence[Network], mentions: Mentions, given: Supplied | None) -> list[Numbers]:
    guesses = [network(mentions, given)[-1] for network in networks]
    parts = zip(*((guess.chances, guess.instances, guess.scores) for guess in guesses), strict=True)
    return [torch.stack(part).mean(dim=0).numpy() for part in parts]


def network_of(data: Mapping[str, Any]) -> Network:
    network = Network(*data["widths"])
    network.load_state_dict({name: torch.tensor(values) for name, values in data["weights"].items()})
    return network.eval()


@cache
def _networks(kind: str) -> list[Network]:
    return [network_of(data) for data in weights()[kind]["networks"]]


@cache
def _space() -> dict[str, Numbers]:
    return {name: np.array(values, dtype=np.float32) for name, values in weights()["space"].items()}

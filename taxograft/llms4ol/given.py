"""Link the names that a record supplies. These classifiers need no word vectors."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

import numpy as np
from rapidfuzz import fuzz

from taxograft.llms4ol.classifiers import Clues, Forest
from taxograft.llms4ol.pairs import GivenName, Pairs
from taxograft.taxonomy.triples import Edge, Triple
from taxograft.text.choosing import Link, covering_links
from taxograft.text.findings import triple_of
from taxograft.text.lattice import Numbers
from taxograft.text.passage import Passage, Span
from taxograft.text.sentences import key_of
from taxograft.text.weights import weights

_LEAST_LIKENESS = 85


def among_given(
    passage: Passage, terms: Sequence[str], types: Sequence[str], known: Sequence[Edge]
) -> list[Triple]:
    triples = []
    for link in link_given(passage, terms, types, known):
        triple = triple_of(passage, link)
        sentences = [passage.sentence_of[start] for start, _ in link.evidence or ()]
        if not sentences or max(sentences) - min(sentences) > 1:
            triple.quote, triple.inferred = "", True
        triples.append(triple)
    return triples


def link_given(
    passage: Passage, terms: Sequence[str], types: Sequence[str], known: Sequence[Edge]
) -> list[Link]:
    """Each name gets a link. `terms` are instances."""
    pairs = given_pairs(passage, [*terms, *types], known)
    if not pairs.pairs:
        return []
    models = _models()
    wording = models["wording"](pairs.clues())
    rows = np.hstack([pairs.features(wording), given_features(pairs, terms, known)])
    rows = np.hstack([rows, pairs.rivalry(models["pair"](rows))])
    chances = pairs.square(models["link"](rows))
    labels = [name.label for name in pairs.names]
    return [
        Link(labels[a], labels[b], chances[a, b], labels[a] in terms, pairs.evidence(a, b, wording))
        for a, b in covering_links(chances)
    ]


def given_pairs(passage: Passage, labels: Sequence[str], known: Sequence[Edge]) -> Pairs:
    def name(label: str) -> GivenName:
        key = key_of(label)
        return GivenName(key, passage.find(key) or _nearly(passage, key), label)

    others = {label for subject, _, other in known for label in (subject, other)} - set(labels)
    return Pairs(passage, [*map(name, dict.fromkeys(labels))], [*map(name, sorted(others))])


def given_features(pairs: Pairs, terms: Sequence[str], known: Sequence[Edge]) -> Numbers:
    """What the supplied ontology says of each pair's ends."""
    links = {(subject, other) for subject, _, other in known}
    own = [
        [name.label in terms, *(sum(link[side] == name.label for link in links) for side in (0, 1))]
        for name in pairs.names
    ]
    labels = [name.label for name in pairs.names]
    parents = [{above for below, above in links if below == label} for label in labels]
    rows = [
        [
            *own[a],
            *own[b],
            (labels[a], labels[b]) in links,
            (labels[b], labels[a]) in links,
            len(parents[a] & parents[b]),
        ]
        for a, b in pairs.pairs
    ]
    return np.array(rows, dtype=float)


def _nearly(passage: Passage, key: str) -> list[Span]:
    """The tokens that come closest to spelling a name that the text words a little differently."""
    keys = [token.key for token in passage.tokens]
    found = fuzz.partial_ratio_alignment(key, "".join(keys), score_cutoff=_LEAST_LIKENESS)
    if found is None or len(key) < 6:
        return []
    ends = np.cumsum(list(map(len, keys)))
    first, last = np.searchsorted(ends, [found.dest_start + 1, found.dest_end - 2], side="right")
    last = min(last, len(keys) - 1)
    return [(int(first), int(last) + 1)] if first <= last else []


@cache
def _models() -> Mapping[str, Any]:
    models = weights("taxograft.llms4ol")["models"]
    return {name: Forest(data) if "trees" in data else Clues(data["clues"]) for name, data in models.items()}

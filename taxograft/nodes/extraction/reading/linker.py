"""Link narrower names to broader ones with fitted classifiers. `training/fit_linker.py` makes the weights."""

import hashlib
import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np
from rapidfuzz import fuzz

from taxograft.nodes.extraction.reading.classifiers import Clues, Forest, Numbers
from taxograft.nodes.extraction.reading.names import Spans
from taxograft.nodes.extraction.reading.pairs import Pairs
from taxograft.nodes.extraction.reading.passage import Name, Passage, Span
from taxograft.nodes.extraction.reading.phrases import name_of
from taxograft.nodes.extraction.reading.sentences import key_of
from taxograft.taxonomy.triples import Edge

_MOST_NAMES = 60
_LEAST_NAME_ODDS = -2.6
_LEAST_LIKENESS = 85
_SECOND_PARENT = 0.75
_UNNEEDED_LINK = 0.7
THRESHOLD = 0.25


@dataclass(frozen=True)
class Link:
    narrower: Name
    broader: Name
    score: float
    is_instance: bool
    evidence: tuple[Span, Span] | None


def find_links(passage: Passage) -> list[Link]:
    """Among the names that the text itself suggests."""
    models = _models("open")
    spans = Spans(passage)
    names, rows = spans.names(models["mention"](spans.clues()))
    if len(names) < 2:
        return []
    pairs = Pairs(passage, likeliest(passage, names, models["name"](rows)))
    if not pairs.pairs:
        return []
    wording = models["wording"](pairs.clues())
    rows = pairs.features(wording)
    rows = np.hstack([rows, pairs.rivalry(models["pair"](rows))])
    chances, instances = (pairs.square(models[name](rows)) for name in ("link", "instance"))
    return [
        Link(
            pairs.names[a],
            pairs.names[b],
            chances[a, b],
            instances[a, b] > 0.5,
            pairs.evidence(a, b, wording),
        )
        for a, b in choose_links(pairs, chances, THRESHOLD)
    ]


def link_given(
    passage: Passage, terms: Sequence[str], types: Sequence[str], known: Sequence[Edge]
) -> list[Link]:
    """Among supplied names, each of which gets a link. `terms` are instances."""
    pairs = given_pairs(passage, [*terms, *types], known)
    if not pairs.pairs:
        return []
    models = _models("given")
    wording = models["wording"](pairs.clues())
    rows = np.hstack([pairs.features(wording), given_features(pairs, terms, known)])
    rows = np.hstack([rows, pairs.rivalry(models["pair"](rows))])
    chances = pairs.square(models["link"](rows))
    names = pairs.names
    return [
        Link(names[a], names[b], chances[a, b], names[a].label in terms, pairs.evidence(a, b, wording))
        for a, b in cover_names(chances)
    ]


def likeliest(passage: Passage, names: list[Name], odds: Numbers) -> list[Name]:
    for name, own in zip(names, odds, strict=True):
        name.odds = own
    kept = sorted((name for name in names if name.odds > _LEAST_NAME_ODDS), key=lambda name: -name.odds)
    for name in kept[:_MOST_NAMES]:
        spellings = [name_of(passage.text, passage.tokens[slice(*span)]) for span in name.mentions]
        name.label = min(
            spellings, key=lambda label: (label.istitle(), sum(map(str.isupper, label)), len(label))
        )
    return kept[:_MOST_NAMES]


def given_pairs(passage: Passage, labels: Sequence[str], known: Sequence[Edge]) -> Pairs:
    def name(label: str) -> Name:
        key = key_of(label)
        return Name(key, passage.find(key) or _nearly(passage, key), label)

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


def choose_links(pairs: Pairs, chances: Numbers, threshold: float) -> list[tuple[int, int]]:
    """The likeliest links, without a cycle and without two readings of the same words."""
    chosen: list[tuple[int, int]] = []
    for a, b in _by_chance(chances):
        if chances[a, b] < threshold:
            break
        used = [end for link in chosen for end in link]
        clashes = any(
            end not in used and _shares_words(pairs, end, other)
            for end, others in ((a, [*used, b]), (b, [*used, a]))
            for other in others
        )
        if not clashes and _may_add(chosen, a, b, chances[a, b]):
            chosen.append((a, b))
    return chosen


def cover_names(chances: Numbers) -> list[tuple[int, int]]:
    """The likely links, and then the likeliest one of each name that has none."""
    chosen: list[tuple[int, int]] = []
    linked: set[int] = set()
    for a, b in _by_chance(chances):
        needed = not linked.issuperset((a, b))
        if (needed or chances[a, b] > _UNNEEDED_LINK) and _may_add(chosen, a, b, chances[a, b]):
            chosen.append((a, b))
            linked.update((a, b))
    return chosen


def _by_chance(chances: Numbers) -> Iterator[tuple[int, int]]:
    order = np.argsort(-chances, axis=None, kind="stable")
    return ((a, b) for a, b in (divmod(int(at), len(chances)) for at in order) if a != b)


def _shares_words(pairs: Pairs, name: int, other: int) -> bool:
    """Whether one of the two is never met outside the other."""
    return (
        pairs.overlaps[name, other] == 1
        and pairs.overlaps[other, name] > 0
        and (pairs.overlaps[other, name] == 1 or len(pairs.names[name].key) < len(pairs.names[other].key))
    )


def _may_add(chosen: list[tuple[int, int]], narrower: int, broader: int, chance: float) -> bool:
    if chance < _SECOND_PARENT and any(a == narrower for a, _ in chosen):
        return False
    above = [broader]
    for node in above:
        above += [b for a, b in chosen if a == node and b not in above]
    return narrower not in above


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


def fingerprint(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:10]


def was_fitted_on(text: str, *, given: bool) -> bool:
    """Whether the weights have seen this text, so that it must not be scored."""
    return fingerprint(text) in _weights("given" if given else "open")["fitted_on"]


@cache
def _weights(kind: str) -> Any:
    return json.loads(files(__package__).joinpath(f"{kind}_weights.json").read_bytes())


@cache
def _models(kind: str) -> Mapping[str, Any]:
    models = _weights(kind)["models"]
    return {name: Forest(data) if "trees" in data else Clues(data["clues"]) for name, data in models.items()}

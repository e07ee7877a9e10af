"""Find a passage's names: its own likeliest ones, or those that are supplied."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from rapidfuzz import fuzz

from taxograft.nodes.extraction.reading.lattice import Lattice, Numbers
from taxograft.nodes.extraction.reading.passage import Passage, Span
from taxograft.nodes.extraction.reading.phrases import name_of
from taxograft.nodes.extraction.reading.sentences import key_of
from taxograft.nodes.extraction.reading.spans import ROLES, Spans

_MOST_NAMES = 60
_LEAST_CHANCE = 0.04
_LEAST_LIKENESS = 85


@dataclass(frozen=True)
class Name:
    key: str
    label: str
    places: Mapping[Span, float]
    """Wherever the text spells it, with the probability that this is a whole name."""

    @property
    def chance(self) -> float:
        return max(self.places.values(), default=0.0)

    @property
    def mentions(self) -> list[Span]:
        """The places where it is not plainly a piece of something else."""
        least = min(0.1, self.chance / 5)
        return [span for span, chance in self.places.items() if chance >= least]


def span_chances(found: Spans, vectors: Numbers, weights: Mapping[str, Any]) -> Numbers:
    words = vectors @ np.array(weights["vectors"])
    for scores, clues in zip(words, found.word_clues(), strict=True):
        scores += np.sum([weights["words"].get(clue, [0] * ROLES) for clue in clues], axis=0)
    own = [sum(weights["spans"].get(clue, 0) for clue in clues) for clues in found.span_clues()]
    lattice = Lattice(np.array(found.spans), np.array(found.passage.sentence_of))
    return lattice.chances(found.roles() @ words.ravel() + own)[0]


def likely_names(found: Spans, chances: Numbers) -> list[Name]:
    passage = found.passage
    places: dict[str, dict[Span, float]] = defaultdict(dict)
    for span, key, chance in zip(found.spans, found.keys, chances.tolist(), strict=True):
        places[key][span] = chance
    ranked = sorted((Name(key, "", own) for key, own in places.items()), key=lambda name: -name.chance)

    def label(name: Name) -> str:
        spellings = (name_of(passage.text, passage.tokens[slice(*span)]) for span in name.mentions)
        return min(spellings, key=lambda text: (text.istitle(), sum(map(str.isupper, text)), len(text)))

    return [Name(n.key, label(n), n.places) for n in ranked[:_MOST_NAMES] if n.chance > _LEAST_CHANCE]


def supplied_names(passage: Passage, labels: Sequence[str]) -> list[Name]:
    """Where two overlap, the longer is the one that the text means."""
    spans = {label: passage.find(key_of(label)) or _nearly(passage, key_of(label)) for label in labels}
    whole = longest_of([span for own in spans.values() for span in own])
    return [
        Name(key_of(label), label, {span: float(span in whole) for span in spans[label]}) for label in labels
    ]


def longest_of(spans: Sequence[Span]) -> set[Span]:
    kept: set[Span] = set()
    taken: set[int] = set()
    for span in sorted(spans, key=lambda span: (span[0] - span[1], span)):
        if taken.isdisjoint(range(*span)):
            kept.add(span)
            taken.update(range(*span))
    return kept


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

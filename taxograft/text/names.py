"""Score a passage's spans, and gather the likely ones into names."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from taxograft.text.lattice import Lattice, Numbers
from taxograft.text.passage import Span
from taxograft.text.phrases import name_of
from taxograft.text.spans import ROLES, Spans

_MOST_NAMES = 60
_LEAST_CHANCE = 0.04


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

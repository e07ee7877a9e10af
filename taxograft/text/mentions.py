"""What speaks for one mention of a name being a kind of another, as arrays for the network."""

from collections.abc import Sequence
from itertools import product

import numpy as np
from rapidfuzz import fuzz
from scipy.special import logit

from taxograft.taxonomy.labels import stems
from taxograft.taxonomy.triples import IS_A
from taxograft.text.lattice import Numbers
from taxograft.text.names import Name
from taxograft.text.passage import Passage, Span
from taxograft.text.phrases import word_set

_MOST_OF_A_NAME = 12
# Memory grows with the square of this.
_MOST_IN_ALL = 600
_LIST_WORDS = word_set(", and or the a an")
_CUES = ("instance", "subclass", "type", "category")


class Mentions:
    """In a square array, the row is the narrower mention and the column the broader."""

    def __init__(self, passage: Passage, names: Sequence[Name], vectors: Numbers) -> None:
        self.passage, self.names = passage, names
        most = min(_MOST_OF_A_NAME, max(1, _MOST_IN_ALL // len(names)))
        each = [name.mentions[:most] for name in names]
        self.spans = [span for own in each for span in own]
        self.owners = np.repeat(np.arange(len(names)), list(map(len, each)))
        self._starts, self._ends = np.array(self.spans).T
        self._sentences = np.array(passage.sentence_of)[self._starts]
        self._chances = np.array([name.places[span] for name, span in self._both()])
        words = np.arange(len(passage.tokens))
        self._covers = ((words >= self._starts[:, None]) & (words < self._ends[:, None])).astype(np.float32)
        self._touch = self._covers @ self._covers.T > 0
        self._foreign = self.owners[:, None] != self.owners

        inside = self._covers @ vectors / np.maximum(self._ends - self._starts, 1)[:, None]
        padded = np.pad(vectors, ((1, 1), (0, 0)))
        self.context = np.hstack([inside, padded[self._starts], padded[self._ends + 1]]).astype(np.float32)
        """The vectors of each mention, of the word before it and of the word after."""
        directions = inside / (np.linalg.norm(inside, axis=1, keepdims=True) + 1e-6)
        self._cosines = directions @ directions.T * (self._foreign & ~self._touch)

        own = np.eye(len(names))[self.owners]
        self.overlaps = own.T @ (self._touch @ own > 0) / own.sum(axis=0)[:, None] * (1 - np.eye(len(names)))
        """At [a, b], the share of name a's mentions that overlap one of name b's."""
        self.single = self._single().astype(np.float32)
        self.pairs, self.kinship = (array.astype(np.float32) for array in self._pairs())

    def evidence(self, narrower: int, broader: int, scores: Numbers) -> tuple[Span, Span]:
        """The best of the pairs of mentions in one sentence or in neighbouring ones, or else the closest."""

        def rank(pair: tuple[int, int]) -> tuple[bool, int, float]:
            apart = abs(self._sentences[pair[0]] - self._sentences[pair[1]])
            return self._touch[pair], max(apart, 1), -scores[pair]

        below, above = (np.flatnonzero(self.owners == end).tolist() for end in (narrower, broader))
        a, b = min(product(below, above), key=rank)
        return self.spans[a], self.spans[b]

    def _both(self) -> list[tuple[Name, Span]]:
        return [
            (self.names[owner], span) for owner, span in zip(self.owners.tolist(), self.spans, strict=True)
        ]

    def _single(self) -> Numbers:
        chances, sentences, tokens = self._chances, self._sentences, self.passage.tokens
        worded = [
            [
                logit(np.clip(name.chance, 1e-3, 0.9999)),
                np.log1p(len(name.mentions)),
                np.log1p(len(name.places)),
                np.log(sum(name.places.values()) + 0.01),
                sum(name.places.values()) / max(1, len(name.places)),
                sum(n.chance for n in self.names if n is not name and n.key.endswith(name.key)) ** 0.5,
                any(map(str.isdigit, name.label)),
                name.label.isupper(),
                *(any(t.lower.startswith(cue) for t in tokens[max(0, start - 4) : start]) for cue in _CUES),
            ]
            for name, (start, _) in self._both()
        ]
        placed = [
            chances,
            logit(chances.clip(1e-3, 0.999)),
            np.diff(self.owners, prepend=-1) > 0,
            sentences == 0,
            sentences == 1,
            sentences == sentences.max(),
            np.log1p(self._ends - self._starts),
            self._starts / max(1, len(tokens)),
            np.full(len(chances), np.log1p(chances.sum())),
            (self._cosines * chances).max(axis=1),
            self._cosines @ chances / (self._foreign @ chances + 0.1),
            (self._touch * self._foreign * chances).max(axis=1),
        ]
        return np.column_stack([worded, *placed])

    def _pairs(self) -> tuple[Numbers, Numbers]:
        """The features of each pair, and the ways in which two mentions may be siblings."""
        starts, ends, tokens = self._starts, self._ends, self.passage.tokens

        def between(amounts: Numbers) -> Numbers:
            total = np.r_[0, np.cumsum(amounts)]
            forward = np.maximum(total[starts] - total[ends][:, None], 0)
            return forward + forward.T

        ahead = starts >= ends[:, None]
        apart = abs(self._sentences - self._sentences[:, None])
        crossed = between(np.bincount(starts, self._chances, len(tokens)).astype(float))
        in_names = self._chances @ self._covers > 0.27
        telling = ~in_names & np.array([token.lower not in _LIST_WORDS for token in tokens], dtype=bool)
        listed = (between(telling) == 0) & (apart == 0) & ~self._touch
        gaps = [np.log1p(between(np.ones(len(tokens)))), apart == 0, apart == 1, np.log1p(apart)]
        labels = [name.label for name in self.names]
        likeness = np.array([[_likeness(a, b) for b in labels] for a in labels], dtype=np.float32)
        of_names = np.dstack([likeness, self.overlaps, self.overlaps.T])[self.owners][:, self.owners]
        stated = self._stated()
        features = [
            *(side * gap for side in (ahead, ahead.T) for gap in (1, np.log1p(crossed), *gaps)),
            *(of_names, self._cosines, listed, stated, stated.T),
        ]
        near = np.exp(-crossed)
        kinship = [listed, apart == 0, ahead * near, ahead.T * near, np.exp(5 * self._cosines - 3)]
        return np.dstack(features), np.stack([*kinship, of_names[..., 0]]) * (self._foreign & ~self._touch)

    def _stated(self) -> Numbers:
        """The score of the pattern that links the two, if one does."""
        stated = np.zeros(self._touch.shape)
        for match in (match for match in self.passage.matches if match.relation == IS_A):
            ends = (self.passage.span_of(p.tokens[0], p.tokens[-1]) for p in (match.subject, match.object))
            narrower, broader = (self._covers[:, slice(*span)].any(axis=1) for span in ends)
            stated = np.maximum(stated, np.outer(narrower, broader) * match.score)
        return stated


def _likeness(narrower: str, broader: str) -> list[float]:
    a, b = stems(narrower) or ("",), stems(broader) or ("",)
    shared = len(set(a) & set(b))
    return [
        a[-1] == b[-1],
        a[0] == b[0],
        "".join(a).endswith("".join(b)),
        "".join(a).startswith("".join(b)),
        "".join(b) in "".join(a),
        "".join(a) in "".join(b),
        narrower.lower().startswith(f"{broader.lower()} ("),
        broader.lower().startswith(f"{narrower.lower()} ("),
        shared / len(set(a)),
        shared / len(set(b)),
        len(set(b) - set(a)),
        len(a) - len(b),
        fuzz.ratio(" ".join(a), " ".join(b)),
    ]

"""What speaks for one supplied name being a kind of another."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, permutations, product
from statistics import fmean

import numpy as np
from rapidfuzz import fuzz
from scipy.special import expit

from taxograft.taxonomy.labels import stems
from taxograft.taxonomy.triples import IS_A
from taxograft.text.lattice import Numbers
from taxograft.text.passage import Passage, Span
from taxograft.text.phrases import role_of
from taxograft.text.sentences import Token
from taxograft.text.tagging import NOMINAL, is_common

_FAR = 999
_MOST_MENTIONS = 12
_NO_WORDING = -9.0
_LIST_WORDS = frozenset({",", "and", "or", "the", "a", "an", "@"})


@dataclass
class GivenName:
    key: str
    mentions: list[Span]
    label: str


class Pairs:
    """Every ordered pair of names, as (narrower, broader)."""

    def __init__(
        self, passage: Passage, names: Sequence[GivenName], others: Sequence[GivenName] = ()
    ) -> None:
        """`others` are known names that are not to be linked."""
        self.passage, self.names = passage, names
        self.pairs = list(permutations(range(len(names)), 2))
        self._words = [_general(token) for token in passage.tokens]
        self._taken: dict[int, Span] = {}
        ranked = sorted((*names, *others), key=lambda name: -len(name.key))
        for span in (span for name in ranked for span in name.mentions):
            if not any(at in self._taken for at in range(*span)):
                self._taken.update(dict.fromkeys(range(*span), span))
                self._words[slice(*span)] = ["@", *[""] * (span[1] - span[0] - 1)]
        self._mentions = [self._standing_alone(name) for name in names]

    @cached_property
    def meetings(self) -> list[tuple[int, Span, Span]]:
        """(pair's number, mention, mention), wherever the two are in one sentence or in neighbouring ones."""
        sentence = self.passage.sentence_of
        found = []
        for number, (narrower, broader) in enumerate(self.pairs):
            near = [
                (abs(a[0] - b[0]), a, b)
                for a, b in product(self._mentions[narrower], self._mentions[broader])
                if abs(sentence[a[0]] - sentence[b[0]]) < 2 and (a[1] <= b[0] or b[1] <= a[0])
            ]
            forward = sorted(meeting for meeting in near if meeting[1] < meeting[2])[:2]
            backward = sorted(meeting for meeting in near if meeting[1] > meeting[2])[:2]
            found += [(number, a, b) for _, a, b in forward + backward]
        return found

    def clues(self) -> Iterator[list[str]]:
        sentence = self.passage.sentence_of
        for _, a, b in self.meetings:
            side = ("<" if a < b else ">") + ("" if sentence[a[0]] == sentence[b[0]] else "2")
            between = self._between(a, b)
            gist = [word for word in between if word not in _LIST_WORDS]
            clues = [
                f"names {min(between.count('@'), 4)}",
                f"words {min(len(gist).bit_length(), 6)}",
                f"gist {' '.join(gist) if len(gist) < 4 else ''}",
                f"opens {' '.join(gist[:1])}",
                f"opens {' '.join(gist[:2])}",
                f"closes {' '.join(gist[-1:])}",
                f"closes {' '.join(gist[-2:])}",
                *self._beside(a, "narrower"),
                *self._beside(b, "broader"),
            ]
            if len(gist) < 14:
                clues += {f"has {word}" for word in between} | {
                    f"has {x} {y}" for x, y in pairwise(between) if "@" in (x, y)
                }
            yield [side + clue for clue in clues] + self._beside(b, "broader")

    def features(self, wording: Numbers) -> Numbers:
        """A row for each pair. `wording` has the log-odds of each meeting."""
        count = len(self.names)
        sentence = self.passage.sentence_of
        best = np.full((2, count, count), _NO_WORDING)
        for (number, a, b), odds in zip(self.meetings, wording, strict=True):
            place = (int(sentence[a[0]] != sentence[b[0]]), *self.pairs[number])
            best[place] = max(best[place], odds)
        either = best.max(axis=0)
        stated = {
            tuple(
                "".join(token.key for token in piece.tokens) for piece in (match.subject, match.object)
            ): match.score
            for match in self.passage.matches
            if match.relation == IS_A
        }
        own = [self._about(number, either) for number in range(count)]
        rows = [
            [
                *best[:, a, b],
                either[b, a],
                either[a, b] - own[a][0],
                either[a, b] - own[b][1],
                stated.get((self.names[a].key, self.names[b].key), 0),
                *self._distances(a, b),
                *_likeness(self.names[a].label, self.names[b].label),
                *own[a],
                *own[b],
                count,
            ]
            for a, b in self.pairs
        ]
        return np.array(rows, dtype=float)

    def square(self, odds: Numbers) -> Numbers:
        """Each pair's probability, at [narrower, broader]."""
        chances = np.zeros((len(self.names), len(self.names)))
        chances[~np.eye(len(self.names), dtype=bool)] = expit(odds)
        return chances

    def rivalry(self, odds: Numbers) -> Numbers:
        """More features of each pair, from a first guess at all of them."""
        chances = self.square(odds)
        as_child, as_parent = chances.max(axis=1), chances.sum(axis=0)
        overlaps, listed, beside = self.overlaps, *self._companions()
        through = (chances[:, :, None] * chances[None, :, :]).max(axis=1)
        siblings = (chances[:, None, :] * chances[None, :, :]).max(axis=2)
        heads = np.array([[_head(a) == _head(b) and a is not b for b in self.names] for a in self.names])
        squares = [
            chances,
            chances.T,
            chances - as_child[:, None],
            chances / (chances.sum(axis=1, keepdims=True) + 1e-6),
            as_parent[None, :] - chances,
            (as_parent[None, :] - chances) / (chances.sum() + 1e-6),
            np.broadcast_to(as_parent[:, None], chances.shape),
            np.broadcast_to(as_child[None, :], chances.shape),
            np.broadcast_to(chances.max(axis=0)[None, :], chances.shape),
            through,
            siblings,
            chances - (overlaps[:, :, None] * chances[None, :, :]).max(axis=1),
            chances - (chances[:, :, None] * overlaps[None, :, :]).max(axis=1),
            np.broadcast_to(as_parent - (overlaps * as_parent).max(axis=1), chances.shape),
            *(_mean_over(group, chances) for group in (listed, beside, heads)),
            listed,
            np.full(chances.shape, as_child.sum() / len(self.passage.sentences or "1")),
        ]
        return np.stack([square[~np.eye(len(self.names), dtype=bool)] for square in squares], axis=1)

    @cached_property
    def overlaps(self) -> Numbers:
        """At [a, b], the share of a's mentions that overlap one of b's."""
        covered = [{at for span in name.mentions for at in range(*span)} for name in self.names]
        shares = np.zeros((len(self.names), len(self.names)))
        for a, b in self.pairs:
            if not covered[a].isdisjoint(covered[b]):
                shares[a, b] = np.mean(
                    [not covered[b].isdisjoint(range(*span)) for span in self._mentions[a]]
                )
        return shares

    def evidence(self, narrower: int, broader: int, wording: Numbers) -> tuple[Span, Span] | None:
        """The mentions that state the link best, or else the closest ones."""
        number = narrower * (len(self.names) - 1) + broader - (broader > narrower)
        stating = [
            (odds, a, b) for (at, a, b), odds in zip(self.meetings, wording, strict=True) if at == number
        ]
        if stating:
            return max(stating)[1:]
        both = product(self._mentions[narrower], self._mentions[broader])
        return min(both, key=lambda pair: abs(pair[0][0] - pair[1][0]), default=None)

    def _standing_alone(self, name: GivenName) -> list[Span]:
        """Its mentions that are not inside a longer name, if it has any."""
        alone = [s for s in name.mentions if all(self._taken.get(at, s) == s for at in range(*s))]
        return (alone or name.mentions)[:_MOST_MENTIONS]

    def _between(self, a: Span, b: Span) -> list[str]:
        return [word for word in self._words[min(a[1], b[1]) : max(a[0], b[0])] if word]

    def _beside(self, span: Span, role: str) -> list[str]:
        before = [w for w in self._words[max(0, span[0] - 8) : span[0]] if w and w not in ("a", "an", "the")]
        after = [word for word in self._words[span[1] : span[1] + 8] if word]
        return [
            *(f"{role} after {' '.join(before[-length:])}" for length in (1, 2)),
            *(f"{role} before {' '.join(after[:length])}" for length in (1, 2)),
        ]

    def _about(self, number: int, wording: Numbers) -> list[float]:
        name, mentions = self.names[number], self._mentions[number]
        words = stems(name.label) or ("",)
        return [
            wording[number].max(),
            wording[:, number].max(),
            expit(wording[:, number]).sum(),
            0,  # Unused, but the fitted trees know their features by position.
            len(name.mentions),
            sum(self._taken.get(span[0]) == span for span in mentions),
            len(words),
            self.passage.sentence_of[mentions[0][0]] if mentions else -1,
            sum(bool(other.mentions and mentions) and other.mentions[0] < mentions[0] for other in self.names)
            / len(self.names),
            sum(other is not name and other.key.endswith(name.key) for other in self.names),
            sum(other is not name and _head(other) == _head(name) for other in self.names),
            sum(other is not name and other.key in name.key for other in self.names),
            fmean(not is_common(word) for word in name.label.split() or [""]),
            any(map(str.isdigit, name.label)),
            name.label.endswith(")"),
            bool(role_of(words[0])) + 2 * bool(role_of(words[-1])),
            6 * (self.overlaps[number].max() <= 0.5),
        ]

    def _distances(self, a: int, b: int) -> list[float]:
        sentence = self.passage.sentence_of
        both = list(product(self._mentions[a], self._mentions[b]))
        back = min(((x[0] - y[1], x, y) for x, y in both if y[1] <= x[0]), default=None)
        ahead = min(((y[0] - x[1], x, y) for x, y in both if x[1] <= y[0]), default=None)
        row: list[float] = []
        for nearest in (back, ahead):
            if nearest is None:
                row += [_FAR] * 3
            else:
                gap, x, y = nearest
                row += [gap, abs(sentence[x[0]] - sentence[y[0]]), self._between(x, y).count("@")]
        return [
            *row,
            sum(sentence[x[0]] == sentence[y[0]] for x, y in both),
            self.overlaps[a, b],
            self.overlaps[b, a],
        ]

    def _companions(self) -> tuple[Numbers, Numbers]:
        """Which names stand in one list, and which in one sentence."""
        listed, beside = np.zeros((2, len(self.names), len(self.names)))
        sentence = self.passage.sentence_of
        for number, a, b in self.meetings:
            if sentence[a[0]] == sentence[b[0]] and self._taken.get(b[0]) == b:
                beside[self.pairs[number]] = 1
                if _LIST_WORDS.issuperset(between := self._between(a, b)) and between:
                    listed[self.pairs[number]] = 1
        return listed, beside


def _mean_over(groups: Numbers, chances: Numbers) -> Numbers:
    """For each name, the mean of its companions' rows; -1 if it has none."""
    sizes = groups.sum(axis=1, keepdims=True)
    return np.where(sizes > 0, groups @ chances / np.maximum(sizes, 1), -1)


def _general(token: Token) -> str:
    """The word, or its class where the word itself says nothing of a link."""
    role = role_of(token.lower)
    if role == "rank":
        return "kind" if token.tag in NOMINAL else ""
    if token.tag in ("adverb", "adjective") and token.lower not in ("not", "never", "especially"):
        return ""
    return "noun" if token.tag in NOMINAL else token.lower


def _head(name: GivenName) -> tuple[str, ...]:
    return stems(name.label.partition(" (")[0].partition(" of ")[0])[-1:]


def _likeness(narrower: str, broader: str) -> list[float]:
    a, b = stems(narrower) or ("",), stems(broader) or ("",)
    shared = len(set(a) & set(b))
    return [
        "".join(a).endswith("".join(b)),
        "".join(a).startswith("".join(b)),
        "".join(b) in "".join(a),
        "".join(a) in "".join(b),
        shared / len(set(a)),
        shared / len(set(b)),
        len(set(b) - set(a)),
        a[-1] == b[-1],
        a[0] == b[0],
        len(a) - len(b),
        fuzz.ratio(" ".join(a), " ".join(b)),
    ]

"""Which stretches of a passage may name a concept, and what speaks for each."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from scipy.sparse import coo_array

from taxograft.text.passage import Passage, Span
from taxograft.text.phrases import role_of, word_set
from taxograft.text.sentences import ARTICLES, Token
from taxograft.text.tagging import MODIFIERS, NOMINAL, classes, is_common

ROLES = 5
"""A word comes before a span, first in it, anywhere in it, last in it, or after it."""
_LONGEST = 20
_MOST_JOINTS = 4
_CONTENT = NOMINAL | MODIFIERS | {"verb"}
_STOPPING_TAGS = word_set("auxiliary relative pronoun . ; :")
_STOPPING_WORDS = word_set("as this these including like while")
_JOINING = word_set("of in and or (")


class Spans:
    def __init__(self, passage: Passage) -> None:
        self.passage = passage
        self.spans = list(_candidates(passage))
        self.keys = [passage.key(span) for span in self.spans]

    def roles(self) -> coo_array:
        """Turns each word's score in each role, laid end to end, into each span's score."""
        count = len(self.passage.tokens)
        cells = [
            (number, at * ROLES + role)
            for number, (start, end) in enumerate(self.spans)
            for role, places in enumerate(([start - 1], [start], range(start, end), [end - 1], [end]))
            for at in places
            if 0 <= at < count
        ]
        rows, columns = np.array(cells, dtype=int).reshape(-1, 2).T
        return coo_array((np.ones(len(cells), np.float32), (rows, columns)), (len(self.spans), count * ROLES))

    def word_clues(self) -> Iterator[list[str]]:
        """Its form, and how the passage repeats it, which its vector tells badly."""
        passage = self.passage
        keys = [token.key or token.lower for token in passage.tokens]
        counts, pairs = Counter(keys), Counter(pairwise(keys))
        endings = Counter(key[-3:] for key in counts)
        title = {key for key, sentence in zip(keys, passage.sentence_of, strict=True) if sentence == 0}
        for at, (token, key) in enumerate(zip(passage.tokens, keys, strict=True)):
            is_content = token.tag in _CONTENT
            repeats = {-1: pairs[keys[at - 1], key], 1: pairs[key, "".join(keys[at + 1 : at + 2])]}
            yield [
                "any",
                f"word {token.lower}",
                f"key {key}",
                f"ending {token.lower[-3:]}",
                f"ending {token.lower[-2:]} {token.tag}",
                f"shape {_shape(token)} {token.tag}",
                f"tag {token.tag}",
                f"classes {sorted(classes(token.lower))} {token.tag}",
                f"role {role_of(token.lower)} {token.tag}",
                f"count {_band(counts[key])} {is_content}",
                f"title {key in title} {passage.sentence_of[at] == 0} {is_content}",
                f"rhymes {_band(endings[key[-3:]])} {is_common(token.text)}",
                *(
                    f"pair {step} {_band(count)} {count == counts[key]} {is_content} "
                    f"{passage.tag(at + step, at) in _CONTENT}"
                    for step, count in repeats.items()
                ),
            ]

    def span_clues(self) -> Iterator[list[str]]:
        """A name tends to come again whole, in other company, and beside names that are built alike."""
        passage, tokens = self.passage, self.passage.tokens
        counts, phrases = Counter(self.keys), set(passage.phrases)
        starts, ends = ({span[side] for span in phrases} for side in (0, 1))
        company: dict[tuple[str, int], set[str | int]] = defaultdict(set)
        alike: dict[tuple[str, int], set[str]] = defaultdict(set)
        for (start, end), key in zip(self.spans, self.keys, strict=True):
            for side, (inner, outer) in enumerate(((start, start - 1), (end - 1, end))):
                word = passage.word(outer, start)
                runs_on = word in _JOINING or passage.tag(outer, start) in _CONTENT
                company[key, side].add(word if runs_on else outer)
                if (start, end) in phrases:
                    alike[tokens[inner].key, side].add(key)
        opening = {key for (start, _), key in zip(self.spans, self.keys, strict=True) if start in starts}
        closing = {key for (_, end), key in zip(self.spans, self.keys, strict=True) if end in ends}
        for (start, end), key in zip(self.spans, self.keys, strict=True):
            words, count, length = tokens[start:end], _band(counts[key]), min(end - start, 3)
            yield [
                f"length {min(end - start, 10)}",
                f"count {min(counts[key], 5)} {min(end - start, 5)}",
                f"phrase {start in starts} {end in ends} {(start, end) in phrases}",
                f"ever {key in opening} {key in closing} {count}",
                f"company {min(len(company[key, 0]), 3)} {min(len(company[key, 1]), 3)} {count} {length}",
                f"between {passage.word(start - 1, start)} {passage.word(end, start)}",
                f"tags {' '.join(dict.fromkeys(word.tag for word in words))}",
                f"joints {' '.join(word.lower for word in words if word.tag not in _CONTENT)} {count > 1}",
                f"opens alike {_band(len(alike[words[0].key, 0] - {key}))} {length}",
                f"ends alike {_band(len(alike[words[-1].key, 1] - {key}))} {length}",
            ]


def _candidates(passage: Passage) -> Iterator[Span]:
    tokens = passage.tokens
    for start, first in enumerate(tokens):
        if not first.key or not (first.tag in _CONTENT or first.tag == "adverb"):
            continue
        depth = joints = 0
        for at, token in enumerate(tokens[start : start + _LONGEST], start):
            depth += (token.text in "([") - (token.text in ")]")
            can_end = token.tag in _CONTENT or token.text in (")", "]", "A")
            is_joint = at > start and not depth and not can_end
            joints += is_joint and token.lower not in ARTICLES
            stops = is_joint and (token.tag in _STOPPING_TAGS or token.lower in _STOPPING_WORDS)
            if stops or depth < 0 or joints > _MOST_JOINTS or passage.word(at, start) == "|":
                break
            if can_end and not depth:
                yield start, at + 1


def _band(count: int) -> int:
    return min(count.bit_length(), 4)


def _shape(token: Token) -> str:
    shape = re.sub(r"\d+", "0", re.sub(r"[a-z]+", "a", re.sub(r"[A-Z]+", "A", token.text)))
    return shape[:4] + ("" if is_common(token.text) else "?")

"""Find the terms of a passage in any language: each word begins a term, goes on with one, or is in none."""

from collections.abc import Iterator
from functools import cache

import numpy as np
import regex
from scipy.special import softmax

from taxograft.settings import MULTILINGUAL_EMBEDDER
from taxograft.text.encoder import Encoder
from taxograft.text.lattice import Numbers
from taxograft.text.passage import Passage, Span
from taxograft.text.weights import weights

OUTSIDE, FIRST, FURTHER = range(3)
# The last three layers serve whole sentences, and told terms less well.
_ENCODER = Encoder(MULTILINGUAL_EMBEDDER, layers=9, window=128)
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}ー"
_WORD = regex.compile(rf"(?:(?![{_UNSPACED}])[\p{{L}}\p{{M}}\p{{N}}]|(?<=\w)-(?=\w))+|\S")
_LONGEST_TERM = 8
_LEAST_CHANCE = 0.25

Found = tuple[int, int, float]
"""Where a term starts and ends in the text, and the probability that it is one."""


def tagged_terms(passage: Passage) -> list[Found]:
    """They may overlap, where it is unclear how far a term goes."""
    places = words_of(passage)
    if not places:
        return []
    text, own = passage.text, _weights()
    # Without BLAS, whose threads would compete with the encoder's.
    chances = softmax(np.einsum("wf,fr->wr", features(text, places), own[:-1]) + own[-1], axis=1)
    found = ((places[first][0], places[last][1], chance) for first, last, chance in _spans(chances))
    return [(start, end, chance) for start, end, chance in found if _is_whole(passage, start, end)]


def words_of(passage: Passage) -> list[Span]:
    """Where a script sets no spaces, each character is a word."""
    return [
        word.span()
        for token in passage.tokens
        for word in _WORD.finditer(passage.text, token.start, token.end)
    ]


def features(text: str, places: list[Span]) -> Numbers:
    """Of each word, the one before it and the one after it."""
    encoded = _ENCODER.encode(text, places)
    words = [text[start:end] for start, end in places]
    forms = [
        [w[0].isalpha(), w[0].isdigit(), w.isupper() and len(w) > 1, w.istitle(), "-" in w, len(w) < 4]
        for w in words
    ]
    # The vocabulary is sorted by frequency, so a piece's id tells how rare it is in any language.
    sizes = np.log1p(np.c_[encoded.pieces, list(map(len, words))])
    own = np.pad(np.hstack([encoded.vectors, forms, sizes]), ((1, 1), (0, 0)))
    return np.hstack([own[1:-1], own[:-2], own[2:]]).astype(np.float32)


def _spans(chances: Numbers) -> Iterator[Found]:
    after_none = np.r_[1, chances[:-1, OUTSIDE]]
    begins = (chances[:, FIRST] + chances[:, FURTHER] * after_none).tolist()
    goes_on = [*chances[1:, FURTHER].tolist(), 0.0]
    for first, chance in enumerate(begins):
        for last in range(first, min(len(begins), first + _LONGEST_TERM)):
            if (ends_here := chance * (1 - goes_on[last])) >= _LEAST_CHANCE:
                yield first, last, round(ends_here, 3)
            chance *= goes_on[last]


def _is_whole(passage: Passage, start: int, end: int) -> bool:
    term = passage.text[start:end]
    is_word = (
        regex.search(r"\p{L}.*\w|\w.*\p{L}", term) and term[0].isalnum() and regex.match(r"\w", term[-1])
    )
    return bool(is_word) and not regex.search(r"[,;:()\[\]|=<>。，、]|\.\s|\n\s*\n", term)


@cache
def _weights() -> Numbers:
    return np.array(weights(file="term_weights.json")["words"], dtype=np.float32)

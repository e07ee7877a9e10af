"""A passage, read once for everything that looks for links in it."""

import re
from bisect import bisect_right
from functools import cached_property

import py3langid

from taxograft.taxonomy.triples import DEFAULT_RELATIONS
from taxograft.text.clauses import Clauses
from taxograft.text.patterns import Match, find_matches
from taxograft.text.phrases import pieces_of
from taxograft.text.sentences import Token, key_of
from taxograft.text.tagging import classes, tagged_sentences

_ENGLISH = re.compile(r"\b(?:the|are|and|that|with|it|from|by|this|which|is an?|(?:kind|type)s? of)\b", re.I)
_LEAST_ENGLISH_SHARE = 0.06
_LEAST_KNOWN_SHARE = 0.7

Span = tuple[int, int]
"""The first token and the one after the last."""


class Passage:
    def __init__(self, text: str, relations: tuple[str, ...] = DEFAULT_RELATIONS) -> None:
        self.text = text
        self._relations = relations
        self.sentences = tagged_sentences(text)
        self.tokens = [token for sentence in self.sentences for token in sentence.tokens]
        self.sentence_of = [number for number, sentence in enumerate(self.sentences) for _ in sentence.tokens]

    @property
    def is_english(self) -> bool:
        return self.language == "en"

    @cached_property
    def language(self) -> str:
        """The detector is asked last, since it misjudges short text and jargon."""
        plain = len(_ENGLISH.findall(self.text)) >= _LEAST_ENGLISH_SHARE * len(self.tokens)
        words = [token.lower for token in self.tokens if token.key]
        known = sum(bool(classes(word)) for word in words) >= _LEAST_KNOWN_SHARE * len(words)
        return "en" if plain or known else str(py3langid.classify(self.text)[0])

    @cached_property
    def matches(self) -> list[Match]:
        return find_matches(self.sentences, self._relations)

    @cached_property
    def phrases(self) -> list[Span]:
        """The noun phrases."""
        pieces = (piece for sentence in self.sentences for piece in pieces_of(sentence.tokens))
        return [self.span_of(piece.tokens[0], piece.tokens[-1]) for piece in pieces if piece.is_phrase]

    def denies(self, one: Span, other: Span) -> bool:
        """Whether two names share a sentence that negates or only supposes what it says of them."""
        number, last = self.sentence_of[one[0]], self.tokens[max(one, other)[0]]
        if number != self.sentence_of[other[0]]:
            return False
        clauses = Clauses(pieces_of(self.sentences[number].tokens), ())
        reaching = (at for at, p in enumerate(clauses.pieces) if p.tokens and p.tokens[-1].end > last.start)
        return not clauses.is_asserted(next(reaching, len(clauses.pieces) - 1) + 1)

    def span_of(self, first: Token, last: Token) -> Span:
        return self._numbers[first.start], self._numbers[last.start] + 1

    def key(self, span: Span) -> str:
        return "".join([token.key for token in self.tokens[slice(*span)]])

    def word(self, at: int, beside: int) -> str:
        """The word at one place, if it is in the same sentence as the token at another."""
        inside = 0 <= at < len(self.tokens) and self.sentence_of[at] == self.sentence_of[beside]
        return self.tokens[at].lower if inside else "|"

    def tag(self, at: int, beside: int) -> str:
        return "|" if self.word(at, beside) == "|" else self.tokens[at].tag

    def quote(self, first: int, last: int) -> str:
        """From one sentence to another."""
        return self.text[self.sentences[first].start : self.sentences[last].end]

    def find(self, key: str) -> list[Span]:
        """Everywhere that whole tokens spell this key."""
        joined, starts, ends = self._spelling
        spans, at = [], -1
        while key and (at := joined.find(key, at + 1)) >= 0:
            if at in starts and at + len(key) in ends:
                first, last = starts[at], ends[at + len(key)]
                if self.sentence_of[first] == self.sentence_of[last]:
                    unclosed = sum((t.text == "(") - (t.text == ")") for t in self.tokens[first : last + 1])
                    spans.append((first, last + 1 + (unclosed > 0 and self.word(last + 1, last) == ")")))
        return spans

    def places(self, name: str) -> list[Span]:
        """Where the name starts and ends in the text. Scripts without case may set no spaces."""
        if spans := self.find(key_of(name)):
            return [(self.tokens[first].start, self.tokens[end - 1].end) for first, end in spans]
        caseless = name.lower() == name.upper() and any(map(str.isalpha, name))
        # As after the elided article of "l'anémie".
        before = "" if caseless else r"(?<=\w['’])"
        return [found.span() for found in re.finditer(before + re.escape(name), self.text, re.I) if name]

    def sentence_at(self, place: int) -> int:
        return max(bisect_right(self.sentences, place, key=lambda sentence: sentence.start) - 1, 0)

    @cached_property
    def _numbers(self) -> dict[int, int]:
        return {token.start: number for number, token in enumerate(self.tokens)}

    @cached_property
    def _spelling(self) -> tuple[str, dict[int, int], dict[int, int]]:
        starts, ends, length = {}, {}, 0
        for number, token in enumerate(self.tokens):
            if token.key:
                starts[length] = ends[length + len(token.key)] = number
                length += len(token.key)
        return "".join(token.key for token in self.tokens), starts, ends

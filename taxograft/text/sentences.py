"""Cut text into sentences and tokens that remember where they stand."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from taxograft.taxonomy.labels import stems

ARTICLES = frozenset({"a", "an", "the"})

LINK_MARKUP = r"!?\[(?=[^\[\]\n]{1,200}\]\()|\]\([^()\s]{1,300}\)"
_NOT_PROSE = re.compile(
    rf"^[ \t]*(```|~~~).*?(?:^[ \t]*\1|\Z)|<!--.*?(?:-->|\Z)|{LINK_MARKUP}|https?://\S+|\[\d+\]",
    re.MULTILINE | re.DOTALL,
)
_BULLET = r"(?:[-*+•]|\d{1,2}[.)])[ \t]+"
# A short line without a stop, where the next begins with a capital.
_HEADING = r"^[^\n.:,]{1,30}$(?=\n[ \t]*(?:An?|The|These|This) )"
_BOUNDARY = re.compile(
    rf"\n[ \t]*\n|\n(?=[ \t]*(?:{_BULLET}|[#|]))|^[#|].*$|{_HEADING}|[。！？]"
    r"|(?<!\b[A-Z])(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)(?<!\b[DM]r)(?<!\bSt)(?<!\bFig)(?<!^\d)(?<!^\d\d)"
    r"[.!?][\"”')*]*(?=\s+[^a-z\s])",
    re.MULTILINE,
)
_ITEM = re.compile(rf"\s*{_BULLET}")
_PIECE = re.compile(r"[^\s—*`\"“”|]+|[—|]")
_CLOSERS = {"(": ")", "[": "]"}


@dataclass(slots=True)
class Token:
    text: str
    start: int
    end: int
    lower: str
    key: str
    """Equal across case and plural; empty for articles and punctuation."""
    tag: str = ""
    """The word's class, once `tagging` has seen it."""


@dataclass(slots=True)
class Sentence:
    tokens: list[Token]
    start: int
    end: int
    is_item: bool
    """It begins an item of a bulleted or numbered list."""


def key_of(name: str) -> str:
    """Equal to the joined keys of the tokens wherever a text has this name."""
    return "".join(token.key for token in _tokens(name, 0, len(name)))


def split_sentences(text: str) -> list[Sentence]:
    """Code blocks, addresses and footnote marks are skipped."""
    prose = _NOT_PROSE.sub(lambda found: " " * len(found[0]), text)
    ends = [found.end() for found in _BOUNDARY.finditer(prose)]
    sentences = []
    for start, end in zip([0, *ends], [*ends, len(prose)], strict=True):
        item = _ITEM.match(prose, start, end)
        start = item.end() if item else start
        if tokens := _tokens(prose, start, end):
            stretch = prose[start:end]
            first, last = end - len(stretch.lstrip()), start + len(stretch.rstrip())
            sentences.append(Sentence(tokens, first, last, bool(item)))
    return sentences


def _tokens(text: str, start: int, end: int) -> list[Token]:
    tokens = list(_pieces(text, start, end))
    for token in tokens[1:]:
        # The letter of "vitamin A" is no article.
        is_letter = token.text == "A" or (token.text == "a" and token is tokens[-1])
        if is_letter and text[token.start - 2].isalnum() and text[token.start - 1] == " ":
            token.key = "a"
    return tokens


def _pieces(text: str, start: int, end: int) -> Iterator[Token]:
    for piece in _PIECE.finditer(text, start, end):
        first, last = piece.span()
        tail: list[int] = []
        while last - first > 1:
            word = text[first:last]
            if word[-1] in ".,;:!?'’_" or any(
                word[-1] == closer and word.count(closer) > word.count(opener)
                for opener, closer in _CLOSERS.items()
            ):
                last -= 1
                tail.append(last)
            elif word[0] in "'‘_" or (
                word[0] in _CLOSERS and word.find(_CLOSERS[word[0]]) in (-1, len(word) - 1)
            ):
                yield from _token(text, first, first + 1)
                first += 1
            else:
                break
        yield from _token(text, first, last)
        for at in reversed(tail):
            yield from _token(text, at, at + 1)


def _token(text: str, start: int, end: int) -> Iterator[Token]:
    word = text[start:end]
    if word.strip("'‘’_#"):
        key = "" if word.lower() in ARTICLES else "".join(stems(word))
        yield Token(word, start, end, word.lower(), key)

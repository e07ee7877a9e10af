"""Find the subject before a verb, and the list of objects after it."""

import re
from collections.abc import Iterator, Sequence

from taxograft.text.phrases import Piece, word_set
from taxograft.text.tagging import FINITE

_DENIALS = word_set("not never no neither nor none nothing nobody few rarely hardly seldom cannot without")
_SUPPOSITIONS = word_set("if when unless whether assuming suppose")
_DOUBTS = re.compile(
    r"false|untrue|wrong|myths?|misconceptions?|unlikely|doubt(?:s|ed|ful)?|den(?:y|ies|ied)|fail(?:s|ed)?"
    r"|(?:refut|disprov|disput)e[sd]?|(?:wrong|false|mistaken|incorrect|erroneous)ly"
)
_NEW_CLAUSE = word_set(", ; : but while whereas although though because which who")
_JOINERS = word_set(", and or &")
_LOOSE_PREPOSITIONS = word_set("as like unlike than including to that")
_TELLING_ADVERBS = word_set("up about especially particularly notably namely e.g i.e example instance")
_OPEN_EXAMPLES = word_set("such e.g including like namely")
_LIMITS = word_set("only just")
_ASIDE_LENGTH = 14

Found = Iterator[tuple[Piece, str, Piece, float]]
"""Subject, relation, object and score."""


class Clauses:
    def __init__(self, pieces: Sequence[Piece], topic: Sequence[Piece]) -> None:
        """`topic` is the subject of the sentence before, which "it" and "they" may stand for."""
        self.pieces = _without_asides(pieces)
        self._topic = list(topic)

    def has_verb_before(self, at: int) -> bool:
        return any(piece.tag in FINITE for piece in self.pieces[:at])

    def word(self, at: int) -> str:
        return self.pieces[at].word if 0 <= at < len(self.pieces) else ""

    def tag(self, at: int) -> str:
        return self.pieces[at].tag if 0 <= at < len(self.pieces) else ""

    def is_asserted(self, at: int) -> bool:
        """Whether nothing before this place, in its clause or one that governs it, denies or supposes it."""
        while (at := at - 1) >= 0:
            piece = self.pieces[at]
            if piece.word == "," and (opening := self._aside_start(at)) is not None:
                at = opening
            elif piece.word in _NEW_CLAUSE or self._joins_clauses(at):
                return True
            elif piece.word in _SUPPOSITIONS or self._denies(at):
                return False
        return True

    def _denies(self, at: int) -> bool:
        piece = self.pieces[at]
        last = piece.tokens[-1].lower if piece.is_phrase else piece.word
        if _DOUBTS.fullmatch(last):
            return last.endswith("ly") or self.word(at + 1) in ("that", "to")
        denies = _DENIALS & {piece.word, *piece.determiner.split()[:1]} or last.endswith(("n't", "n’t"))
        return bool(denies) and self.word(at + 1) not in _LIMITS

    def _joins_clauses(self, at: int) -> bool:
        """Whether this is an "and" with a verb before it, and a clause or another verb after it."""
        follows = self.tag(at + 1) in FINITE or self.tag(at + 2) in FINITE
        return self.word(at) == "and" and follows and self.has_verb_before(at)

    def _aside_start(self, comma: int) -> int | None:
        """A denial reaches across a remark between subject and verb, and across a list's commas."""
        if self.tag(comma + 1) in FINITE:
            earlier = range(comma - 1, max(0, comma - _ASIDE_LENGTH), -1)
            return next((at for at in earlier if self.word(at) == ","), None)
        goes_on = {self.word(comma + 1), self.word(comma + 2)} & {",", "or", "nor"}
        return comma if goes_on and self.word(comma - 1) == "@" else None

    def main_subject(self) -> list[Piece]:
        verb = next((at for at, piece in enumerate(self.pieces) if piece.tag in FINITE), 0)
        return self.subjects(verb, finite=True) if self.word(verb - 1) not in ("which", "that") else []

    def subjects(self, at: int, *, finite: bool) -> list[Piece]:
        """Of the verb at this place. A participle is not `finite`."""
        at -= 1
        while self.tag(at) == "auxiliary" or self.word(at) in ("all", "both", "each"):
            finite, at = finite or self.tag(at) == "auxiliary", at - 1
        word = self.word(at)
        if word in ("it", "they"):
            subjects = self._subject_of_last_verb(at) if self.has_verb_before(at) else self._topic
            return [piece for piece in subjects if (piece.tag == "nouns") == (word == "they")][:1]
        if word in ("and", "but"):
            return self._subject_of_last_verb(at)
        if word in ("which", "that", "who") or not finite:
            at -= word in ("which", "that", "who")
            at -= self.word(at) == ","
            if self.word(at) != "@":
                return []
            # "A wok is a pan used for frying" speaks of the wok.
            if self.word(at - 1) in ("is", "are"):
                return self.subjects(at - 1, finite=True)
            return [self.pieces[at]]
        if word == ",":
            opening = (i for i in range(at - 1, max(0, at - _ASIDE_LENGTH), -1) if self.word(i) == ",")
            at = next(opening, 0) - 1
        return self._list_before(at)

    def objects(self, at: int) -> list[Piece]:
        """The noun phrases of the list that begins at this place."""
        found: list[Piece] = []
        closed = False
        at += self.word(at) == ":"
        while self.word(at) == "@" and not self._denies(at):
            # In "and the kiln is hot", a new clause begins.
            if found and self.tag(at + 1) in FINITE and self.has_verb_before(at):
                break
            found.append(self.pieces[at])
            start = at = at + 1
            while self.word(at) in _JOINERS:
                at += 1
            if at == start or closed:
                break
            closed = self.word(at - 1) != ","
        # Without "and", a second phrase is more often a remark on the first.
        return found if closed or len(found) > 2 else found[:1]

    def _subject_of_last_verb(self, at: int) -> list[Piece]:
        verb = next((i for i in range(at - 1, -1, -1) if self.tag(i) in FINITE), None)
        return [] if verb is None else self.subjects(verb, finite=True)

    def _list_before(self, at: int) -> list[Piece]:
        if self.word(at) != "@":
            return []
        # In "dust on the lens causes", the subject is the dust.
        while self.tag(at - 1) == "preposition" and self.word(at - 2) == "@":
            if self.word(at - 1) in _LOOSE_PREPOSITIONS:
                break
            at -= 2
        if self.tag(at - 1) == "preposition":
            return []
        found = [self.pieces[at]]
        if self.word(at - 1) in ("and", "or"):
            members, start = [], at - 2 - (self.word(at - 2) == ",")
            while self.word(start) == "@" and self.tag(start - 1) not in (
                *FINITE,
                "preposition",
                "participle",
            ):
                members.append(self.pieces[start])
                if self.word(start - 1) != ",":
                    break
                start -= 2
            found = [*reversed(members), *found]
        return [piece for piece in found if not _DENIALS & set(piece.determiner.split()[:1])]


def _are_examples(before: Sequence[Piece], inside: Sequence[Piece]) -> bool:
    """As in "tools (e.g. saws)" and "tools (saws, drills and files)"."""
    line = " ".join(piece.word for piece in inside)
    is_list = bool(re.fullmatch(r"@(?: , @)*(?: ,)? and @|@(?: , @){2,}", line))
    has_figures = any(re.search(r"\b\d", p.determiner) or p.tag == "number" for p in inside)
    after_plural = any(piece.tag == "nouns" for piece in before)
    # As in "(Acme Corp, Dayton, Ohio)".
    is_address = "and" not in line and any(piece.is_phrase and piece.is_proper for piece in inside)
    is_plain = is_list and after_plural and not has_figures and not is_address
    return is_plain or line.partition(" ")[0] in _OPEN_EXAMPLES


def _without_asides(pieces: Sequence[Piece]) -> list[Piece]:
    """Adverbs and short remarks in brackets go; denials and bracketed examples stay."""
    kept: list[Piece] = []
    for piece in pieces:
        if piece.word == "." and kept and kept[-1].word in ("e.g", "i.e"):
            continue
        if piece.word == ")" and "(" in (recent := [p.word for p in kept[-_ASIDE_LENGTH:]]):
            opening = len(kept) - 1 - recent[::-1].index("(")
            if not _are_examples(kept[opening - 1 : opening], kept[opening + 1 :]):
                del kept[opening:]
                continue
        matters = piece.word in _DENIALS | _TELLING_ADVERBS or _DOUBTS.fullmatch(piece.word)
        if piece.tag != "adverb" or matters or (kept and kept[-1].word == "not" and piece.word in _LIMITS):
            kept.append(piece)
    return kept

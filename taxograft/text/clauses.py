"""Find the subject before a verb, and the list of objects after it."""

from collections.abc import Sequence

from taxograft.text.phrases import Piece, word_set
from taxograft.text.tagging import FINITE

_DENIALS = word_set("not never no neither nor rarely hardly seldom cannot without")
_SUPPOSITIONS = word_set("if when unless whether assuming suppose")
_JOINERS = word_set(", and or &")
_LOOSE_PREPOSITIONS = word_set("as like unlike than including to that")
_ASIDE_LENGTH = 14


class Clauses:
    def __init__(self, pieces: Sequence[Piece], topic: Sequence[Piece]) -> None:
        """`topic` is the subject of the sentence before, which "it" and "they" may stand for."""
        self.pieces = _without_asides(pieces)
        self._topic = list(topic)

    def word(self, at: int) -> str:
        return self.pieces[at].word if 0 <= at < len(self.pieces) else ""

    def tag(self, at: int) -> str:
        return self.pieces[at].tag if 0 <= at < len(self.pieces) else ""

    def is_supposed(self, at: int) -> bool:
        """Whether this place is in a clause that "if" or the like opens."""
        start = next((i for i in range(at - 1, -1, -1) if self.word(i) in (",", ";", ":")), -1)
        return any(self.word(i) in _SUPPOSITIONS for i in range(start + 1, at))

    def main_subject(self) -> list[Piece]:
        verb = next((at for at, piece in enumerate(self.pieces) if piece.tag in FINITE), 0)
        return self.subjects(verb, finite=True) if self.word(verb - 1) not in ("which", "that") else []

    def subjects(self, at: int, *, finite: bool) -> list[Piece]:
        """Of the verb at this place; none where the clause is denied. A participle is not `finite`."""
        at -= 1
        while self.tag(at) == "auxiliary" or self.word(at) in ("all", "both", "each"):
            if self.word(at).endswith(("n't", "n’t")):
                return []
            finite, at = finite or self.tag(at) == "auxiliary", at - 1
        word = self.word(at)
        if word in ("it", "they"):
            earlier = any(piece.tag in FINITE for piece in self.pieces[:at])
            subjects = self._subject_of_last_verb(at) if earlier else self._topic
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
        while self.word(at) == "@" and not _DENIALS & set(self.pieces[at].determiner.split()):
            # In "and the kiln is hot", a new clause begins.
            if found and self.tag(at + 1) in FINITE and self._has_verb_before(at):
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

    def _has_verb_before(self, at: int) -> bool:
        return any(piece.tag in FINITE for piece in self.pieces[:at])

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
        return [piece for piece in found if not _DENIALS & set(piece.determiner.split())]


def _without_asides(pieces: Sequence[Piece]) -> list[Piece]:
    """Adverbs and short remarks in brackets go; denials and bracketed examples stay."""
    kept: list[Piece] = []
    for piece in pieces:
        if piece.word == ")" and "(" in (recent := [p.word for p in kept[-_ASIDE_LENGTH:]]):
            opening = len(kept) - 1 - recent[::-1].index("(")
            if not any(p.word in ("such", "e.g", "including", "like") for p in kept[opening : opening + 2]):
                del kept[opening:]
                continue
        if piece.tag != "adverb" or piece.word in _DENIALS or piece.word in ("up", "about", "especially"):
            kept.append(piece)
    return kept

"""Links that the wording of a sentence states outright."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from taxograft.taxonomy.triples import IS_A
from taxograft.text.clauses import Clauses, Found
from taxograft.text.definitions import definitions
from taxograft.text.phrases import Piece, pieces_of
from taxograft.text.sentences import Sentence
from taxograft.text.tagging import FINITE, singular
from taxograft.text.wordings import BE, EXAMPLE, KIND, PART, relation_named, wordings

_LONGEST_WORDING = 5
_LONGEST_SENTENCE = 200
_LONGEST_ITEM = 5
_LISTS = f"(?:{BE}|includes?|:)(?: :)?"
_FOR_EXAMPLE = r"(?:such as|e\.g|especially|particularly|notably|in particular|for instance|for example)"
_OPENERS = (
    (
        IS_A,
        re.compile(rf"(?<!\S)(?:{KIND}|{EXAMPLE}) of (@)(?: [^@,;]*?)?? (?:{_LISTS}|(?:, )?such as)(?= @|$)"),
        0.85,
    ),
    ("part-of", re.compile(rf"(?<!\S){PART} of (@) (?:{_LISTS}|(?:, )?such as)(?= @|$)"), 0.8),
    (IS_A, re.compile(rf"(@) (?:[,(—] )?{_FOR_EXAMPLE}(?: [,:])?(?= @|$)"), 0.8),
    (IS_A, re.compile(r"(@) (?:[,(—] )?(?:including|include|like)(?: :)?(?= @|$)"), 0.65),
)
_HAS_PARTS = re.compile(r"(?<!\S)(?:has|have|had) (@) :")


@dataclass(frozen=True)
class Match:
    subject: Piece
    relation: str
    object: Piece
    score: float
    first: int
    """The first sentence of the evidence."""
    last: int


def find_matches(sentences: Sequence[Sentence], relations: tuple[str, ...]) -> list[Match]:
    matches = []
    topic: list[Piece] = []
    for number, sentence in enumerate(sentences):
        if len(sentence.tokens) > _LONGEST_SENTENCE or sentence.tokens[-1].text == "?":
            topic = []
            continue
        clauses = Clauses(pieces_of(sentence.tokens), topic)
        items = _items_after(sentences, number)
        for subject, relation, other, score in (
            *_by_verbs(clauses, relations, list(items.values())),
            *_by_lists(clauses, list(items.values())),
            *definitions(clauses),
            *_by_plain_verbs(clauses),
        ):
            # A "device" is no kind of "device therapy", so one of the two has been cut badly.
            is_cut = relation == IS_A and {t.key for t in subject.tokens} <= {t.key for t in other.tokens}
            if not (subject.is_vague or other.is_vague or is_cut):
                ends = (subject, other)
                first = number - any(piece.tokens[0].start < sentence.start for piece in ends)
                last = max([number, *(at for at, item in items.items() if any(item is end for end in ends))])
                matches.append(Match(subject, relation, other, score, first, last))
        topic = [piece for piece in clauses.main_subject() if piece.tokens[0].start >= sentence.start]
    return matches


def _by_verbs(clauses: Clauses, relations: tuple[str, ...], items: list[Piece]) -> Found:
    words = [piece.word for piece in clauses.pieces]
    covered = 0
    for at, piece in enumerate(clauses.pieces):
        if at < covered or piece.tag not in (*FINITE, "participle", "gerund", "adjective"):
            continue
        end = next((i for i in range(at, len(words)) if words[i] in ("@", ":")), at)
        if not 0 < end - at <= _LONGEST_WORDING:
            continue
        between = " ".join(words[at:end])
        for wording in wordings(relations):
            if wording.words.fullmatch(between) and (piece.tag != "gerund" or clauses.word(at - 1) == "@"):
                covered = end
                finite = piece.tag in FINITE or (piece.tag == "participle" and end - at == 1)
                objects = items if words[end:] == [":"] else clauses.objects(end)
                if objects and words[end + 1 : end + 2] == [":"] and objects[0].is_vague:
                    objects = clauses.objects(end + 1) or items
                if wording.relation == IS_A and not wording.reverse:
                    objects = objects[:1]
                # "Used in a block" gives a place, and "used in baking" a purpose.
                a_place = between.endswith("used in") and any(other.determiner for other in objects)
                if not clauses.is_asserted(at) or a_place or (wording.needs_list and len(objects) < 2):
                    break
                for subject in clauses.subjects(at, finite=finite):
                    for other in objects:
                        ends = (other, subject) if wording.reverse else (subject, other)
                        yield ends[0], wording.relation, ends[1], wording.score
                break


def _by_lists(clauses: Clauses, items: list[Piece]) -> Found:
    """As in "tools such as saws", "saws and other tools" and "kinds of saw:"."""
    pieces = clauses.pieces
    line = " ".join(piece.word for piece in pieces)

    def members(offset: int) -> list[Piece]:
        at = line.count(" ", 0, offset) + 1
        return clauses.objects(at) if at < len(pieces) else items

    opened = set()
    for relation, opener, score in _OPENERS:
        for found in opener.finditer(line):
            at = line.count(" ", 0, found.start(1))
            head = pieces[at]
            # "We sell no tools such as saws" still calls a saw a tool, but "tools do not include saws" not.
            is_verb = re.search(rf" (?:{BE}|includes?)\b", found[0])
            if is_verb and not clauses.is_asserted(line.count(" ", 0, found.end())):
                continue
            # In "tools for wood, such as saws", the plural heads the list.
            if (
                head.tag != "nouns"
                and clauses.tag(at - 1) == "preposition"
                and clauses.tag(at - 2) == "nouns"
            ):
                head = pieces[at - 2]
            if at not in opened and (found.start() < found.start(1) or _can_head_list(clauses, at, score)):
                opened.add(at)
                yield from ((member, relation, head, score) for member in members(found.end()))
    for found in _HAS_PARTS.finditer(line):
        at = line.count(" ", 0, found.start(1))
        if (relation := relation_named(pieces[at].tokens[-1].lower)) and clauses.is_asserted(at + 1):
            for whole in clauses.subjects(at - 1, finite=True):
                yield from ((member, relation, whole, 0.8) for member in members(found.end()))
    if not opened and line.endswith(":") and clauses.is_asserted(len(pieces) - 1):
        counted = [
            p
            for p in pieces
            if p.tag == "nouns" and re.search("following|these|two|three|four|five", p.determiner)
        ]
        yield from ((item, IS_A, head, 0.65) for head in counted[-1:] for item in items)
    for at, piece in enumerate(pieces):
        if (
            piece.determiner.endswith("other")
            and piece.tag == "nouns"
            and clauses.word(at - 1) in ("and", "or")
        ):
            before = at - 2 - (clauses.word(at - 2) == ",")
            while clauses.word(before) == "@":
                yield pieces[before], IS_A, piece, 0.75
                if clauses.word(before - 1) != "," or clauses.tag(before - 3) == "preposition":
                    break
                before -= 2


def _can_head_list(clauses: Clauses, at: int, score: float) -> bool:
    head = clauses.pieces[at]
    plural = head.tag == "nouns" or singular(head.tokens[-1].text) != head.tokens[-1].text
    if clauses.word(at + 1) == "like" and clauses.tag(at - 1) not in ("", "preposition", "verb", ","):
        return False
    # After "of", the list may as well belong to the phrase before.
    unsure = clauses.word(at - 1) == "of" and clauses.word(at - 2) == "@"
    return (plural or score > 0.7) and not unsure


def _by_plain_verbs(clauses: Clauses) -> Found:
    """Verbs that state a relation only with a certain kind of object."""
    for at, piece in enumerate(clauses.pieces):
        objects = clauses.objects(at + 1)
        if not objects or not clauses.is_asserted(at):
            continue
        if piece.word in ("has", "have") and len(objects) > 2:
            for whole in clauses.subjects(at, finite=True):
                yield from ((part, "part-of", whole, 0.55) for part in objects)
        elif piece.word == "in" and clauses.word(at - 1) in ("is", "are") and objects[0].is_proper:
            yield from (
                (thing, "located-in", objects[0], 0.6) for thing in clauses.subjects(at - 1, finite=True)
            )
        elif piece.word in ("use", "uses", "used") and clauses.word(at + 2) == "for":
            yield from ((objects[0], "used-for", purpose, 0.6) for purpose in clauses.objects(at + 3))


def _items_after(sentences: Sequence[Sentence], number: int) -> dict[int, Piece]:
    """The name that opens each item of the list that this sentence introduces, by its sentence."""
    items: dict[int, Piece] = {}
    if sentences[number].tokens[-1].text == ":":
        for at in range(number + 1, len(sentences)):
            if not sentences[at].is_item:
                if at == number + 1 or not (
                    sentences[at - 1].is_item and at + 1 < len(sentences) and sentences[at + 1].is_item
                ):
                    break
                continue
            first, *rest = pieces_of(sentences[at].tokens)
            ends_there = not rest or rest[0].word in (":", "-", "–", "—", "(", ",", ".", ";")
            if first.is_phrase and ends_there and len(first.tokens) <= _LONGEST_ITEM:
                items[at] = first
    return items

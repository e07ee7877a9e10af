"""Links of a name to its kind, where a sentence defines it, introduces it, or sets a remark beside it."""

import re
from dataclasses import replace

from taxograft.taxonomy.triples import IS_A
from taxograft.text.clauses import Clauses, Found
from taxograft.text.phrases import NAMING, Piece, word_set
from taxograft.text.tagging import FINITE
from taxograft.text.wordings import relation_named

DESCRIBED = 0.65
"""The score where the broader end is a description, which may say more than the name of a kind."""

_POINTERS = word_set(
    "this these that those my our your his her their its each every any another first second"
)
_NAMING = re.compile(
    r"(?:[,(—] )?(?:(?:which|that) (?:is|are) )?"
    rf"(?:{'|'.join(sorted(NAMING))}|known as|referred to as|(?:which |that )?we (?:call|term|name)) @"
)
_ENUMERATING = re.compile(r"(?:(?:[,(—:] )?(?:namely|i\.e)(?: [,:])?|[:—(,]|--) @")
_COUNTS = {"two": 2, "three": 3, "four": 4, "five": 5, "six": 6}
_LONGEST_WORDING = 7


def definitions(clauses: Clauses) -> Found:
    for at, piece in enumerate(clauses.pieces):
        if piece.tag == "linking" and _is_remark(clauses, at) and (relation := relation_named(piece.word)):
            yield from ((clauses.pieces[at - 2], relation, o, 0.7) for o in clauses.objects(at + 2)[:1])
        if piece.is_phrase:
            for narrower in _described_by(clauses, at):
                if not _POINTERS & set(narrower.determiner.split()):
                    yield narrower, IS_A, piece, DESCRIBED
            yield from _introduced(clauses, at)


def _described_by(clauses: Clauses, at: int) -> list[Piece]:
    """As in "a kestrel is a falcon", "it is one of the falcons" and "the kestrel, a falcon, hovers"."""
    piece, before = clauses.pieces[at], clauses.word(at - 1)
    general = piece.tag == "nouns" and not piece.determiner.startswith("the")
    if piece.is_proper or not clauses.is_asserted(at + 1):
        return []
    if (before == "is" and _is_indefinite(piece)) or (before == "are" and general):
        return _defined(clauses, at - 1)
    if [clauses.word(at - back) for back in (3, 2, 1)] == ["is", "one", "of"] and piece.tag == "nouns":
        return _defined(clauses, at - 3)
    if _is_remark(clauses, at):
        named = clauses.pieces[at - 2]
        # A second plural is the next item of a list, unless it has the same head.
        again = general and not named.determiner and named.tokens[-1].key == piece.tokens[-1].key
        again = again and clauses.tag(at + 1) in ("participle", "relative", "preposition", "gerund")
        is_named = named.tag != "nouns" and (at == 2 or not _is_indefinite(named))
        return [named] if again or (_is_indefinite(piece) and is_named) else []
    return []


def _defined(clauses: Clauses, verb: int) -> list[Piece]:
    """Not in "the files that are links", "the name of a file is a string" or "the aim is a cure"."""
    restricts = clauses.word(verb - 1) in ("that", "which") and clauses.word(verb - 2) != ","
    return [] if restricts or clauses.tag(verb - 2) == "preposition" else clauses.subjects(verb, finite=True)


def _is_remark(clauses: Clauses, at: int) -> bool:
    """Whether this follows a phrase and a comma, and is neither a list's next item nor a clause's subject."""
    if clauses.word(at - 1) not in (",", "—") or clauses.word(at - 2) != "@" or clauses.word(at - 3) == ",":
        return False
    rest = range(at + 1, len(clauses.pieces))
    end = next((i for i in rest if clauses.word(i) in (",", "—") or clauses.tag(i) == "relative"), rest.stop)
    goes_on = clauses.word(end) == "," and {clauses.word(end + 1), clauses.word(end + 2)} & {",", "and", "or"}
    if goes_on or clauses.word(at + 1) in ("and", "or"):
        return False
    has_verb = any(clauses.tag(i) in FINITE and clauses.word(i - 1) != "to" for i in range(at + 1, end))
    opens_aside = clauses.tag(0) in ("preposition", "conjunction", "relative", "participle", "gerund")
    is_first_comma = "," not in map(clauses.word, range(at - 1))
    follows_verb = _follows_verb(clauses, at)
    # "In May we met Rex, a pug" has left its opening phrase behind, unlike "When we met Rex, a pug barked".
    has_moved_on = clauses.tag(0) == "preposition" and follows_verb
    if has_verb or (opens_aside and is_first_comma and not has_moved_on):
        return False
    return follows_verb or (clauses.word(at - 3) in ("", "that") and end < rest.stop)


def _introduced(clauses: Clauses, at: int) -> Found:
    """As in "a falcon called the kestrel", "a falcon, Falco rufus, that" and "two falcons: A and B"."""
    piece, end = clauses.pieces[at], at + 1
    count = next((_COUNTS[word] for word in piece.determiner.split() if word in _COUNTS), 0)
    if clauses.tag(at - 2) == "linking" and relation_named(clauses.word(at - 2)) == IS_A:
        piece = replace(piece, determiner=piece.determiner or clauses.pieces[at - 2].determiner)
    if not (_is_indefinite(piece) or piece.tag == "nouns"):
        return
    # In "a trap for moths, known as the Robinson", the name is the trap's.
    while (count or _is_indefinite(piece)) and clauses.tag(end) == "preposition":
        if clauses.word(end + 1) != "@" or _is_indefinite(clauses.pieces[end + 1]):
            return
        end += 2
    after = " ".join(clauses.word(i) for i in range(end, end + _LONGEST_WORDING))
    if found := _NAMING.match(after) or _ENUMERATING.match(after):
        first = end + found[0].count(" ")
        members = clauses.objects(first)
        if found.re is _NAMING:
            is_own = _is_indefinite(piece) or not _is_within_another(clauses, at)
            members = members[: len(members) if piece.tag == "nouns" else 1] * is_own
        elif _is_indefinite(piece):
            is_closed = clauses.word(first + 1) in (",", ".", "") and len(members) == 1
            members = [m for m in members if is_closed and _is_coined(m)]
        elif not _is_enumeration(clauses, at, first, members, count):
            members = []
        if clauses.is_asserted(at + 1) or found.re is _NAMING:
            yield from ((member, IS_A, piece, DESCRIBED) for member in members)


def _is_enumeration(clauses: Clauses, head: int, first: int, members: list[Piece], count: int) -> bool:
    """Not the sentence after a heading such as "RESULTS:", nor a long remark that opens with a list."""
    opener = clauses.word(first - 1)
    if opener == "(":
        rest = (clauses.word(at) for at in range(first, len(clauses.pieces) + 1))
        return next(word for word in rest if word not in ("@", ",", "and", "or")) == ")"
    is_inner_count = any(token.lower in _COUNTS for token in clauses.pieces[head].tokens)
    is_plain = (
        len(members) > 1
        and (opener != "," or clauses.word(first - 2) != "@")
        and _follows_verb(clauses, head)
        and not is_inner_count
    )
    return len(members) == count or is_plain


def _follows_verb(clauses: Clauses, at: int) -> bool:
    return any(clauses.tag(i) in (*FINITE, "participle") for i in range(at))


def _is_coined(piece: Piece) -> bool:
    return piece.is_proper and piece.determiner in ("", "the")


def _is_within_another(clauses: Clauses, at: int) -> bool:
    return clauses.tag(at - 1) == "preposition" and clauses.word(at - 2) == "@"


def _is_indefinite(piece: Piece) -> bool:
    return piece.determiner.split()[:1] in (["a"], ["an"])

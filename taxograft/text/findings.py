"""The triples that the patterns and the linker find in a passage, and what they leave to the model."""

import re
from collections.abc import Iterator, Mapping, Sequence

from taxograft.taxonomy.labels import name_key
from taxograft.taxonomy.triples import INSTANCE_OF, IS_A, Triple
from taxograft.text.choosing import Link
from taxograft.text.passage import Passage
from taxograft.text.patterns import Match
from taxograft.text.phrases import name_of
from taxograft.text.wordings import cue

_DOCUMENT_THRESHOLD = 0.4
_EXCERPT_CHARACTERS = 600
_OF_CLASSES = re.compile(
    r"\b(?:sub-?class|sub-?type|subcategor|taxonom|ontolog|hierarch(?:y|ies)|(?:fall|falls|falling) under"
    r"|(?:classifi|categori[sz])ed (?:as|under|within)|(?:broad\w*|this|the) (?:category|classification)\b"
    r"|(?:specific|speciali[sz]ed|distinct) (?:type|form|kind|variety|instance|subset))",
    re.I,
)
_MENTIONS_A_SENTENCE = 0.2
_SURE_PATTERN = 0.85
_OF_KINDS = re.compile(r"(?:class|type|kind)e?s? of\b")


def in_text(
    passage: Passage, spellings: Mapping[str, str], *, threshold: float | None = None
) -> list[Triple]:
    """`spellings` has the wanted relations by their keys.

    The linker reads only text that is, or seems to be, about classes: in any other it sees links that
    are not there. Where it reads, only the plainest patterns add to its hierarchy. A caller who knows
    that the text is about classes gives the `threshold` that a link needs.
    """
    triples = [_of_match(passage, match) for match in passage.matches]
    mentions = len(_OF_CLASSES.findall(passage.text))
    if threshold or mentions >= max(2, _MENTIONS_A_SENTENCE * len(passage.sentences)):
        # Imported here, since most documents never need PyTorch.
        from taxograft.text.linker import find_links

        linked = [
            triple_of(passage, link)
            for link in find_links(passage, threshold or _DOCUMENT_THRESHOLD)
            if not (link.evidence and passage.denies(*link.evidence))
        ]
        triples = [*linked, *(triple for triple in triples if _adds_to(linked, triple))]
    for triple in triples:
        if triple.relation == INSTANCE_OF and INSTANCE_OF not in spellings:
            triple.relation = IS_A
        triple.relation = spellings.get(triple.relation, "")
    return [triple for triple in triples if triple.relation]


def left_open(
    passage: Passage, found: Sequence[Triple], relations: Sequence[str]
) -> list[tuple[str, list[str]]]:
    """Sentences that hint at a relation and gave no triple, each with the relations that it hints at."""
    excerpts = []
    for number in range(len(passage.sentences)):
        text = passage.quote(number, number)
        hinted = [relation for relation in relations if cue(relation).search(" ".join(text.split()))]
        is_prose = len(text) <= _EXCERPT_CHARACTERS and text.endswith(".")
        if hinted and is_prose and not any(text in triple.quote for triple in found):
            excerpts.append((text, hinted))
    return excerpts


def in_pieces(passage: Passage) -> Iterator[str]:
    """The whole passage, a few sentences at a time."""
    first = 0
    for last in range(len(passage.sentences)):
        if last + 1 == len(passage.sentences) or len(passage.quote(first, last + 1)) > _EXCERPT_CHARACTERS:
            yield passage.quote(first, last)
            first = last + 1


def _adds_to(linked: list[Triple], stated: Triple) -> bool:
    name, placed = name_key(stated.subject), (name_key(triple.subject) for triple in linked)
    is_new = not any(name in other or other in name for other in placed)
    return not stated.is_hierarchical or (stated.score >= _SURE_PATTERN and is_new)


def triple_of(passage: Passage, link: Link) -> Triple:
    sentences = sorted(passage.sentence_of[start] for start, _ in link.evidence or ())
    return Triple(
        link.narrower,
        INSTANCE_OF if link.is_instance else IS_A,
        link.broader,
        quote=passage.quote(*sentences) if sentences else "",
        score=round(float(link.score), 3),
        source="linker",
    )


def _of_match(passage: Passage, match: Match) -> Triple:
    quote = passage.quote(match.first, match.last)
    is_instance = match.relation == IS_A and match.subject.is_proper and not _OF_KINDS.search(quote)
    return Triple(
        name_of(passage.text, match.subject.tokens),
        INSTANCE_OF if is_instance else match.relation,
        name_of(passage.text, match.object.tokens),
        quote=quote,
        score=match.score,
        source="pattern",
    )

"""The triples that the patterns and the linker find in a passage, and what they leave to the model."""

from collections.abc import Iterator, Mapping, Sequence

from taxograft.formats.challenge import Record
from taxograft.nodes.extraction.reading.linker import Link, find_links, link_given
from taxograft.nodes.extraction.reading.passage import Passage
from taxograft.nodes.extraction.reading.patterns import Match
from taxograft.nodes.extraction.reading.phrases import name_of
from taxograft.nodes.extraction.reading.wordings import cue
from taxograft.taxonomy.triples import INSTANCE_OF, IS_A, Triple

_EXCERPT_CHARACTERS = 600


def in_text(passage: Passage, spellings: Mapping[str, str]) -> list[Triple]:
    """`spellings` has the wanted relations by their keys."""
    matches = passage.matches
    links = find_links(passage) if IS_A in spellings or INSTANCE_OF in spellings else []
    triples = [
        *(_of_link(passage, link) for link in links),
        *(_of_match(passage, match) for match in matches if match.relation != IS_A),
    ]
    for triple in triples:
        if triple.relation == INSTANCE_OF and INSTANCE_OF not in spellings:
            triple.relation = IS_A
        triple.relation = spellings.get(triple.relation, "")
    return [triple for triple in triples if triple.relation]


def among_given(passage: Passage, record: Record) -> list[Triple]:
    triples = []
    for link in link_given(passage, record.terms, record.types, record.initial):
        triple = _of_link(passage, link)
        sentences = [passage.sentence_of[start] for start, _ in link.evidence or ()]
        if not sentences or max(sentences) - min(sentences) > 1:
            triple.quote, triple.inferred = "", True
        triples.append(triple)
    return triples


def left_open(
    passage: Passage, found: Sequence[Triple], relations: Sequence[str]
) -> list[tuple[str, list[str]]]:
    """Sentences that hint at a relation and gave no triple, each with the relations that it hints at."""
    excerpts = []
    for number in range(len(passage.sentences)):
        text = passage.quote(number, number)
        if (
            len(text) <= _EXCERPT_CHARACTERS
            and text.endswith(".")
            and not any(text in t.quote for t in found)
        ):
            if hinted := [relation for relation in relations if cue(relation).search(" ".join(text.split()))]:
                excerpts.append((text, hinted))
    return excerpts


def in_pieces(passage: Passage) -> Iterator[str]:
    """The whole passage, a few sentences at a time."""
    first = 0
    for last in range(len(passage.sentences)):
        if last + 1 == len(passage.sentences) or len(passage.quote(first, last + 1)) > _EXCERPT_CHARACTERS:
            yield passage.quote(first, last)
            first = last + 1


def _of_link(passage: Passage, link: Link) -> Triple:
    sentences = sorted(passage.sentence_of[start] for start, _ in link.evidence or ())
    return Triple(
        link.narrower.label,
        INSTANCE_OF if link.is_instance else IS_A,
        link.broader.label,
        quote=passage.quote(*sentences) if sentences else "",
        score=round(float(link.score), 3),
        source="linker",
    )


def _of_match(passage: Passage, match: Match) -> Triple:
    is_instance = match.relation == IS_A and match.subject.is_proper
    return Triple(
        name_of(passage.text, match.subject.tokens),
        INSTANCE_OF if is_instance else match.relation,
        name_of(passage.text, match.object.tokens),
        quote=passage.quote(match.first, match.last),
        score=match.score,
        source="pattern",
    )

"""pro-team's term typing: a term is an instance of the type that stands closest to it in a sentence."""

from collections.abc import Sequence

from taxograft.taxonomy.triples import INSTANCE_OF, Triple
from taxograft.text.passage import Passage
from taxograft.text.sentences import key_of

# The paper names "a high-confidence threshold" and no number.
_MOST_TOKENS_APART = 8


def type_by_proximity(passage: Passage, terms: Sequence[str], types: Sequence[str]) -> list[Triple]:
    mentions = [(name, span) for name in types for span in passage.find(key_of(name))] if terms else []
    triples = []
    for term in terms:
        near = [
            (gap, -len(name), name, passage.sentence_of[own[0]])
            for own in passage.find(key_of(term))
            for name, other in mentions
            if passage.sentence_of[own[0]] == passage.sentence_of[other[0]]
            and 0 <= (gap := max(own[0] - other[1], other[0] - own[1])) <= _MOST_TOKENS_APART
        ]
        if near:
            _, _, name, sentence = min(near)
            triples.append(
                Triple(term, INSTANCE_OF, name, quote=passage.quote(sentence, sentence), source="pattern")
            )
    return triples

"""Hold what a language model claims against the text."""

from collections.abc import Callable
from itertools import product

from taxograft.taxonomy.triples import Triple
from taxograft.text.passage import Passage, Span
from taxograft.text.phrases import Piece, name_of
from taxograft.text.sentences import key_of
from taxograft.text.tagging import FINITE, NOMINAL

_MOST_WORDS = 12
_MOST_SENTENCES_APART = 2
_LONGEST_QUOTE = 600


def quote_for(passage: Passage, triple: Triple, *, however_far: bool = False) -> str:
    """The shortest run of sentences that has both names; empty if they are far apart or absent."""
    places = product(_sentences_with(passage, triple.subject), _sentences_with(passage, triple.object))
    first, last = min(map(sorted, places), key=lambda pair: pair[1] - pair[0], default=(0, -1))
    quote = passage.quote(first, last) if first <= last else ""
    is_near = last - first <= _MOST_SENTENCES_APART or len(quote) <= _LONGEST_QUOTE
    return quote if is_near or however_far else ""


def ground(
    passage: Passage, triple: Triple, is_supplied: Callable[[str], bool], *, believed: bool = False
) -> None:
    """Give the triple its quote and the text's spelling, mark it as inferred, or drop it.

    Our grammar does not overrule a `believed` model: the text need only have both names.
    """
    names = (triple.subject, triple.object)
    if absent := [name for name in names if not _sentences_with(passage, name) and not is_supplied(name)]:
        triple.reason = f'unsupported name: the text does not have "{absent[0]}"'
        return
    triple.quote = quote_for(passage, triple, however_far=believed)
    if not triple.quote:
        triple.inferred = all(map(is_supplied, names))
        triple.reason = "" if triple.inferred else "no evidence: no passage has both names"
        return
    spans = [passage.find(key_of(name)) for name in names]
    if not passage.is_english or not all(spans):
        return
    near = (pair for pair in product(*spans) if pair[0][1] <= pair[1][0] or pair[1][1] <= pair[0][0])
    ends = min(near, key=lambda pair: abs(pair[0][0] - pair[1][0]), default=None)
    if ends is None and not believed:
        triple.reason = "no evidence: one name is only a piece of the other"
        return
    ends = ends or (spans[0][0], spans[1][0])
    for name, span in zip(names, ends, strict=True):
        if not believed and not is_supplied(name) and not _is_name(passage, span):
            triple.reason = f'not a name: "{name}"'
    if not believed and passage.denies(*ends):
        triple.reason = "denied: the sentence negates or only supposes the link"
    triple.subject, triple.object = (name_of(passage.text, passage.tokens[slice(*span)]) for span in ends)


def _sentences_with(passage: Passage, name: str) -> list[int]:
    return [passage.sentence_at(start) for start, _ in passage.places(name)]


def _is_name(passage: Passage, span: Span) -> bool:
    tokens = passage.tokens[slice(*span)]
    return (
        len(tokens) <= _MOST_WORDS
        and tokens[-1].tag in (*NOMINAL, "gerund", "number", ")")
        and not any(token.tag in (*FINITE, "pronoun", "relative") for token in tokens[1:])
        and not Piece("@", "", tokens).is_vague
    )
